from typing import Any

from django.http import FileResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request

from arenas.slugs import MAIN_SLUG
from communities.api.errors import Refusal
from communities.api.schema import operation
from communities.api.views import CommunityView
from ratings.downloads import NEEDS, SHEET_TYPES, download
from ratings.export_turns import RETRY_SECONDS, BusyError


class ExportQuery(serializers.Serializer):
    arena = serializers.SlugField(default=MAIN_SLUG)
    format = serializers.ChoiceField(list(SHEET_TYPES), default="csv")


def sheet_operation(what: str) -> Any:
    types = (content_type.partition(";")[0] for content_type in SHEET_TYPES.values())
    return operation(f"export_{what}", dict.fromkeys(types, OpenApiTypes.BINARY), query=ExportQuery)


class Export(CommunityView):
    def file(self, what: str) -> FileResponse:
        query = self.query(ExportQuery)
        arena = self.community.arenas.get(slug=query["arena"])
        try:
            return download(self.actor, what, arena, query["format"], address=self.request.META.get("REMOTE_ADDR", ""))
        except BusyError:
            message = _("Wait a minute, then try again.")
            raise Refusal(429, "throttled", message, {"Retry-After": str(RETRY_SECONDS)}) from None


class Matches(Export):
    @sheet_operation("matches")
    def get(self, request: Request) -> FileResponse:
        """A row per player per match, in rating order. For an arena other than the main one, those that it rates.

        It leaves out adjustments, rules, arenas and tournaments, so importing it can give other ratings.
        The archive has them all.
        """
        return self.file("matches")


class Board(Export):
    @sheet_operation("board")
    def get(self, request: Request) -> FileResponse:
        """An arena's whole leaderboard."""
        return self.file("board")


class Ledger(Export):
    needs = {"GET": NEEDS["ledger"]}

    @sheet_operation("ledger")
    def get(self, request: Request) -> FileResponse:
        """Each player's figures after each match or adjustment, unrounded, hidden ones included."""
        return self.file("ledger")


class Archive(Export):
    needs = {"GET": NEEDS["archive"]}

    @operation("export_archive", OpenApiTypes.OBJECT, query=ExportQuery)
    def get(self, request: Request) -> FileResponse:
        """Everything that the community owns, without accounts or credentials. It can be imported elsewhere.

        It is always whole and always JSON, whatever `arena` and `format` say.
        """
        return self.file("archive")

from typing import Any

from django.http import FileResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from arenas.slugs import MAIN_SLUG
from communities.api.errors import Refusal
from communities.api.views import CommunityView
from ratings.downloads import NEEDS, SHEET_TYPES, download
from ratings.export_turns import RETRY_SECONDS, BusyError


class ExportQuery(serializers.Serializer):
    arena = serializers.SlugField(default=MAIN_SLUG)
    format = serializers.ChoiceField(list(SHEET_TYPES), default="csv")


def sheet_operation(what: str) -> Any:
    types = (content_type.partition(";")[0] for content_type in SHEET_TYPES.values())
    responses: Any = {(200, each): OpenApiTypes.BINARY for each in types}
    return extend_schema(f"export_{what}", [ExportQuery], summary=f"Export {what}", responses=responses)


class Export(CommunityView):
    def file(self, what: str) -> FileResponse:
        query = self.query(ExportQuery)
        try:
            return download(self.actor, what, self.community.arenas.get(slug=query["arena"]), query["format"])
        except BusyError:
            message = _("Wait a minute, then try again.")
            raise Refusal(429, "throttled", message, {"Retry-After": str(RETRY_SECONDS)}) from None


class Matches(Export):
    @sheet_operation("matches")
    def get(self, request: Request) -> FileResponse:
        """A row per player per match, in rating order. For an arena other than the main one, those that it rates."""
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

    @extend_schema("export_archive", summary="Export archive", responses={200: OpenApiTypes.OBJECT})
    def get(self, request: Request) -> FileResponse:
        """Everything that the community owns, without accounts or credentials. It can be imported elsewhere."""
        return self.file("archive")

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.importing.undoing import undo_import
from arenas.models.imports import Import
from arenas.readers.limits import MAX_FILES
from arenas.readers.records import Options
from communities.api.fields import Body, Id, Moment, timestamp, validated
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.names import NAME_LENGTH
from communities.permissions import Action
from ratings import uploads

ADMINS_ONLY = {"GET": Action.ADMINISTER}


def text(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=NAME_LENGTH, help_text=help_text)


def flag(help_text: str, **options: Any) -> serializers.BooleanField:
    return serializers.BooleanField(required=False, help_text=help_text, **options)


def mapping(child: serializers.Field, help_text: str) -> serializers.DictField:
    return serializers.DictField(child=child, required=False, help_text=help_text)


class ImportOptionsSerializer(Body):
    game = text("For matches that name none.")
    date = text("For matches that have none.")
    timezone = text("Of the times that name none. By default the community's.")
    date_order = serializers.ChoiceField(["", "dmy", "mdy", "ymd"], required=False)
    decimal = serializers.ChoiceField(["", ".", ","], required=False)
    encoding = text("Such as `windows-1251`. By default it is detected.")
    roles = mapping(text(), "Each column's role, by its header or by `#3` for the third.")
    tabs = serializers.ListField(child=text(), required=False, max_length=500, help_text="The tabs to read.")
    game_from_tab = flag("Each tab of a workbook is named after its game.")
    low_wins = flag("Whether the lowest score wins, where the file does not say.", allow_null=True)
    directions = mapping(serializers.BooleanField(), "Whether the lowest score wins, by game.")
    same_players = mapping(text(), "For a name in the file, the player who is meant.")
    same_games = mapping(text(), "For a name in the file, the game that is meant.")
    split_teams = flag("Read `A & B` as a team if a part also plays apart. True by default.")
    skip_bad_rows = flag("Leave out the matches that cannot be read.")
    keep_lookalikes = flag("Add the matches that look already recorded.")
    edited_rows = serializers.ChoiceField(
        ["", "correct", "add", "skip"], required=False, help_text="For rows that are other versions of stored matches."
    )
    level_scores = serializers.ChoiceField(
        ["", "draw", "winner"], required=False, help_text="What it is when winner and loser have the same score."
    )
    absent = text("What a player's column holds when they did not play, or `none`.")
    keep_contradictions = flag("Winners outrank places, and places scores, however often they disagree.")
    forget_choices = flag("Do not use what was chosen for these headers before.")


@extend_schema_field(OpenApiTypes.BINARY)
class Upload(serializers.FileField):
    pass


class UploadSerializer(serializers.Serializer):
    file = serializers.ListField(child=Upload(allow_empty_file=True), min_length=1, max_length=MAX_FILES)
    options = serializers.JSONField(binary=True, required=False, help_text="As for *Change import*, as JSON text.")
    confirm = serializers.BooleanField(default=False, help_text="Import at once, unless there are errors.")


class ListedImportSerializer(serializers.Serializer):
    id = Id()
    title = serializers.CharField(allow_blank=True)
    state = serializers.ChoiceField(Import.State.values)
    at = Moment()
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="`added`, `rated`, `known` and so on.")


class ImportSerializer(ListedImportSerializer):
    progress = serializers.FloatField(
        allow_null=True, help_text="From 0 to 1 while a worker is at it. Poll until null."
    )
    failed = serializers.BooleanField(help_text="The worker gave up. Nothing was stored, and it may be tried again.")
    options = serializers.DictField()
    summary = serializers.DictField(help_text="The preview or report: `errors`, `files`, `games`, `remarks` and more.")


class Imports(CommunityView):
    needs = ADMINS_ONLY
    parser_classes = [MultiPartParser]

    @operation("list_imports", page_of(ListedImportSerializer), query=PageQuery)
    def get(self, request: Request) -> Response:
        """Newest first."""
        return Response(paged(request, self.community.imports.defer("details", "created"), ["-id"], _listed))

    @operation("upload_import", ImportSerializer, body=UploadSerializer, status=201)
    def post(self, request: Request) -> Response:
        """Upload sheets, logs or an archive, then poll for the preview. A file sent twice adds its matches once."""
        values = validated(UploadSerializer, request.data)
        options = Options(**validated(ImportOptionsSerializer, values.get("options") or {}))
        batch = uploads.upload(self.actor, values["file"], options, confirmed=values["confirm"])
        return Response(_described(batch), 201)


class OneImport(CommunityView):
    needs = ADMINS_ONLY

    @operation("get_import", ImportSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Its preview, progress or report."""
        return Response(_described(self.community.imports.get(pk=id)))

    @operation("change_import", ImportSerializer, body=ImportOptionsSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Preview it again with these options changed."""
        batch = self.community.imports.get(pk=id)
        options = replace(Options(**batch.options), **self.body(ImportOptionsSerializer))
        return Response(_described(uploads.preview(self.actor, batch, options)))

    @operation("undo_import")
    def delete(self, request: Request, id: int) -> Response:
        """Undo it as a whole or, if it is not yet made, drop the upload."""
        batch = self.community.imports.get(pk=id)
        (uploads.discard if batch.state in Import.PENDING else undo_import)(self.actor, batch)
        return Response(status=204)


class Confirmation(CommunityView):
    @operation("confirm_import", ImportSerializer, status=202)
    def post(self, request: Request, id: int) -> Response:
        """Have a worker import what the preview shows."""
        return Response(_described(uploads.confirm(self.actor, self.community.imports.get(pk=id))), 202)


def _listed(batches: Iterable[Import]) -> list[dict[str, Any]]:
    return [
        {"id": each.pk, "title": each.title, "state": each.state, "at": timestamp(each.at), "counts": each.counts}
        for each in batches
    ]


def _described(batch: Import) -> dict[str, Any]:
    return _listed([batch])[0] | {
        "progress": uploads.progress_of(batch),
        "failed": uploads.has_failed(batch),
        "options": batch.options,
        "summary": batch.details,
    }

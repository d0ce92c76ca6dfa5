"""Telling a client that ratings are still being recomputed."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from communities.api.fields import Body, Id
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.writing import writing
from ratings.settling import settling_progress
from ratings.staleness import settle_now


class SettlingFlag(serializers.BooleanField):
    def __init__(self) -> None:
        super().__init__(read_only=True, help_text="Ratings are still being recomputed; `settling/` says how far.")


class UnsettledSerializer(serializers.Serializer):
    settling = SettlingFlag()


class ProgressSerializer(UnsettledSerializer):
    progress = serializers.FloatField(help_text="From 0 to 1.")
    arenas = serializers.ListField(child=serializers.CharField(), help_text="The slugs of those that wait.")


class MergeSerializer(Body):
    target = Id(help_text="The one that stays.")


class Settling(CommunityView):
    @operation("get_settling", ProgressSerializer)
    def get(self, request: Request) -> Response:
        """How far a long replay has come. Until it ends, an arena shows its board from before."""
        waiting = self.community.arenas.filter(stale_marks__isnull=False).distinct().order_by("id")
        slugs = [arena.slug for arena in waiting]
        progress = settling_progress(self.community.pk) if slugs else 1.0
        return Response({"settling": bool(slugs), "progress": progress, "arenas": slugs})


def unanswered(name: str, **options: Any) -> Any:
    """Describe a handler that ends with `done`."""
    return operation(name, others={200: UnsettledSerializer, **options.pop("others", {})}, **options)


def done(view: CommunityView, write: Callable[[], object]) -> Response:
    """The answer to a write that has nothing to show: 204, unless it left a long replay."""
    with writing(view.community.pk):
        write()
        return Response({"settling": True}) if settle_now(view.community.pk) else Response(status=204)


def merged(view: CommunityView, merge: Callable[..., Any], rows: QuerySet, source_id: int) -> tuple[Any, bool]:
    """The player or game that stays, and whether a long replay is left."""
    source, target = rows.get(pk=source_id), rows.filter(pk=view.body(MergeSerializer)["target"]).first()
    if target is None:
        raise ValidationError({"target": _("Choose another one from this community to merge into.")})
    with writing(view.community.pk):
        return merge(view.actor, source, target), settle_now(view.community.pk)

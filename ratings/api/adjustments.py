from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.adjustments import add_adjustment, delete_adjustment
from arenas.models import Adjustment
from arenas.models.arenas import LARGEST_ADJUSTMENT
from communities.api.fields import Author, Body, Id, Moment, Number, author_name, timestamp
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.permissions import Actor
from communities.writing import writing
from ratings.api.settling import SettlingFlag, done, unanswered
from ratings.staleness import settle_now


class AdjustmentSerializer(Body):
    id = Id(read_only=True)
    player = Id()
    amount = Number(min_value=-LARGEST_ADJUSTMENT, max_value=LARGEST_ADJUSTMENT)
    reason = serializers.CharField()
    at = Moment(required=False, help_text="By default now, or the arena's end if that has passed.")
    author = Author()


class NewAdjustmentSerializer(AdjustmentSerializer):
    settling = SettlingFlag()


class OfPlayerQuery(PageQuery):
    player = Id(required=False)


class Adjustments(CommunityView):
    @operation("list_adjustments", page_of(AdjustmentSerializer), query=OfPlayerQuery)
    def get(self, request: Request, arena: str) -> Response:
        """Newest first."""
        rows = self.community.arenas.get(slug=arena).adjustments.select_related("author")
        if player := self.query(OfPlayerQuery).get("player"):
            rows = rows.filter(player=player)
        return Response(paged(request, rows, ["-at", "-id"], lambda page: [_describe(self.actor, row) for row in page]))

    @operation("create_adjustment", NewAdjustmentSerializer, body=AdjustmentSerializer, once=True)
    def post(self, request: Request, arena: str) -> Response:
        """A penalty or a carried-over rating. It moves hidden Elo and rating alike, and is no match."""
        values = self.body(AdjustmentSerializer)

        def add() -> dict[str, Any]:
            with writing(self.community.pk):
                found = self.community.arenas.get(slug=arena)
                adjustment = add_adjustment(self.actor, found, values.pop("player"), **values)
                return _describe(self.actor, adjustment) | {"settling": settle_now(self.community.pk)}

        return self.created(add)


class OneAdjustment(CommunityView):
    @unanswered("delete_adjustment")
    def delete(self, request: Request, arena: str, id: int) -> Response:
        adjustment = self.community.arenas.get(slug=arena).adjustments.get(pk=id)
        return done(self, lambda: delete_adjustment(self.actor, adjustment))


def _describe(actor: Actor, adjustment: Adjustment) -> dict[str, Any]:
    return {
        "id": adjustment.pk,
        "player": adjustment.player_id,
        "amount": adjustment.amount,
        "reason": adjustment.reason,
        "at": timestamp(adjustment.at),
        "author": author_name(actor, adjustment.author),
    }

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from communities.api.fields import Id, Moment, NamedSerializer, timestamp
from communities.api.paging import page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView
from ratings.api.adjustments import OfPlayerQuery
from ratings.models import LeagueChange
from ratings.statistics.timelines import league_changes
from ratings.systems.leagues import TIERS


class LeagueChangeSerializer(serializers.Serializer):
    player = NamedSerializer()
    at = Moment()
    before = serializers.ChoiceField(TIERS)
    after = serializers.ChoiceField(TIERS)
    match = Id(allow_null=True, help_text="Null if a place lapsed, or the rules changed.")


class LeagueChanges(CommunityView):
    @operation("list_league_changes", page_of(LeagueChangeSerializer), query=OfPlayerQuery)
    def get(self, request: Request, arena: str) -> Response:
        """Promotions and demotions, newest first."""
        rows = league_changes(self.community.arenas.get(slug=arena)).select_related("player")
        if player := self.query(OfPlayerQuery).get("player"):
            rows = rows.filter(player=player)
        # By player first, since a replay between two pages renews the ids.
        return Response(paged(request, rows, ["-at", "player_id", "-id"], lambda page: list(map(_describe, page))))


def _describe(change: LeagueChange) -> dict[str, Any]:
    return {
        "player": {"id": change.player_id, "name": change.player.name},
        "at": timestamp(change.moment),
        "before": TIERS[change.before],
        "after": TIERS[change.after],
        "match": change.match_id,
    }

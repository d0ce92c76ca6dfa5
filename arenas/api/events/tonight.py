from collections.abc import Iterable
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.sheets import as_id
from communities.api.fields import Id, NamedSerializer
from communities.api.schema import operation
from communities.api.views import CommunityView
from ratings.tonight import LARGEST_TEAM, MOST_SIDES, Evening


class TonightQuery(serializers.Serializer):
    players = serializers.RegexField(r"^[0-9]+(,[0-9]+)+$", help_text="The ids of those present, joined by commas.")
    game = Id(required=False, help_text="Use this game's ratings, if at least half of those present have one.")
    sides = serializers.IntegerField(default=2, min_value=2, max_value=MOST_SIDES, help_text="At a table.")
    team_size = serializers.IntegerField(default=1, min_value=1, max_value=LARGEST_TEAM)
    shuffle = Id(default=0, min_value=0, help_text="Another number gives another suggestion.")


class SuggestedSideSerializer(serializers.Serializer):
    players = NamedSerializer(many=True)
    win_chance = serializers.FloatField(help_text="Of coming first. A table's add up to 1.")


class SuggestedTableSerializer(serializers.Serializer):
    sides = SuggestedSideSerializer(many=True)


class TonightSerializer(serializers.Serializer):
    arena = serializers.SlugField(help_text="Whose ratings were used.")
    tables = SuggestedTableSerializer(many=True)
    resting = NamedSerializer(many=True)


class Tonight(CommunityView):
    @operation("suggest_tables", TonightSerializer, query=TonightQuery)
    def get(self, request: Request) -> Response:
        """Even tables or teams for those present, avoiding recent repeats. Nothing is stored."""
        query = self.query(TonightQuery)
        evening = Evening(self.community, [as_id(each) or 0 for each in query["players"].split(",")], query.get("game"))
        seating = evening.suggest(query["sides"], query["team_size"], query["shuffle"])

        def named(player_ids: Iterable[int]) -> list[dict[str, Any]]:
            return [{"id": each, "name": evening.names[each]} for each in player_ids]

        tables = [
            {
                "sides": [
                    {"players": named(side), "win_chance": chance}
                    for side, chance in zip(sides, evening.strengths.chances(sides), strict=True)
                ]
            }
            for sides in seating.tables
        ]
        return Response({"arena": evening.strengths.arena.slug, "tables": tables, "resting": named(seating.resting)})

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.pairing.standings import Standing
from arenas.tournaments.progress import Progress
from communities.api.fields import NamedSerializer
from communities.api.paging import PageQuery, page_of, sliced
from communities.api.schema import operation
from communities.api.views import CommunityView
from ratings.medals import MedalRow, medal_table
from ratings.tournaments import read_progress, winners


class TieBreakSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="`head_to_head`, `buchholz`, `sonneborn_berger` or `wins`.")
    value = serializers.FloatField()


class TournamentStandingSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    player = NamedSerializer()
    points = serializers.FloatField()
    tie_breaks = TieBreakSerializer(many=True, help_text="In the order in which they apply.")
    played = serializers.IntegerField()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField(help_text="Shared first places.")
    losses = serializers.IntegerField()
    byes = serializers.IntegerField()
    reached = serializers.IntegerField(allow_null=True, help_text="The round of a knockout, which ranks by it.")
    withdrawn = serializers.BooleanField()
    winner = serializers.BooleanField(help_text="First, with nothing left to play.")


class MedalsSerializer(serializers.Serializer):
    rank = serializers.IntegerField(
        allow_null=True, help_text="That of the standings. With no rounds, null while short of `min_matches`."
    )
    player = NamedSerializer()
    firsts = serializers.IntegerField()
    seconds = serializers.IntegerField()
    thirds = serializers.IntegerField()
    matches = serializers.IntegerField()
    winner = serializers.BooleanField(help_text="First, with nothing left to play.")


class Standings(CommunityView):
    @operation("list_tournament_standings", page_of(TournamentStandingSerializer), query=PageQuery)
    def get(self, request: Request, tournament: str) -> Response:
        """From the results of its rounds. Empty until one is paired."""
        progress = read_progress(self.community, tournament)
        won = _winner_ids(progress)
        return Response(
            sliced(request, progress.standings, lambda page: [_standing(progress, each, won) for each in page])
        )


class Medals(CommunityView):
    @operation("list_medals", page_of(MedalsSerializer), query=PageQuery)
    def get(self, request: Request, tournament: str) -> Response:
        """Over all its rated matches: in the order of the standings, or, with no rounds, by medals and matches."""
        progress = read_progress(self.community, tournament)
        won = _winner_ids(progress)
        return Response(sliced(request, medal_table(progress), lambda page: [_medals(row, won) for row in page]))


def _winner_ids(progress: Progress) -> set[int]:
    return {place.player_id for place in winners(progress)}


def _standing(progress: Progress, standing: Standing, winner_ids: set[int]) -> dict[str, Any]:
    figures = "rank", "points", "played", "wins", "draws", "losses", "byes", "reached"
    return {name: getattr(standing, name) for name in figures} | {
        "player": {"id": standing.player_id, "name": progress.names[standing.player_id]},
        "tie_breaks": [{"name": name, "value": value} for name, value in standing.tie_breaks.items()],
        "withdrawn": standing.player_id in progress.withdrawn,
        "winner": standing.player_id in winner_ids,
    }


def _medals(row: MedalRow, winner_ids: set[int]) -> dict[str, Any]:
    player = {"id": row.player_id, "name": row.name}
    return {"rank": row.rank, "player": player, **row.counts, "winner": row.player_id in winner_ids}

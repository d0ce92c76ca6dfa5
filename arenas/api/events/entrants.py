from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.models import Tournament
from arenas.models.tournaments import MOST_ENTRANTS
from arenas.tournaments.access import tournament_at
from arenas.tournaments.entrants import enter_players, seed_players, withdraw_player
from communities.api.fields import Body, Id, NamedSerializer
from communities.api.paging import PageQuery, page_of, sliced
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.permissions import Action
from ratings.seeding import seeding


class EntrantSerializer(serializers.Serializer):
    player = NamedSerializer()
    seed = serializers.IntegerField(help_text="From 1. Seeds by rating can change until the first round is paired.")
    withdrawn = serializers.BooleanField()


class EntrantIdsSerializer(Body):
    players = serializers.ListField(child=Id(), min_length=1, max_length=MOST_ENTRANTS)


class AllEntrantsSerializer(serializers.Serializer):
    entrants = EntrantSerializer(many=True)


class Entrants(CommunityView):
    needs = {"POST": Action.SCORE}

    @operation("list_entrants", page_of(EntrantSerializer), query=PageQuery)
    def get(self, request: Request, tournament: str) -> Response:
        """In order of seed."""
        return Response(sliced(request, _describe(tournament_at(self.community, tournament))))

    @operation("enter_players", AllEntrantsSerializer, body=EntrantIdsSerializer, once=True)
    def post(self, request: Request, tournament: str) -> Response:
        """Late arrivals are paired from the next round on. Whoever had withdrawn is back in."""
        found, player_ids = tournament_at(self.community, tournament), self.body(EntrantIdsSerializer)["players"]

        def enter() -> dict[str, Any]:
            enter_players(self.actor, found, player_ids)
            return {"entrants": _describe(found)}

        return self.created(enter)


class OneEntrant(CommunityView):
    needs = {"DELETE": Action.SCORE}

    @operation("withdraw_player")
    def delete(self, request: Request, tournament: str, player: int) -> Response:
        """Someone who has been in a round keeps their results, as withdrawn. Anyone else is taken off the list."""
        found = tournament_at(self.community, tournament)
        withdraw_player(self.actor, found, self.community.players.get(id=player, entries__tournament=found).pk)
        return Response(status=204)


class Seeds(CommunityView):
    needs = {"POST": Action.SCORE}

    @operation("seed_players", AllEntrantsSerializer, body=EntrantIdsSerializer)
    def post(self, request: Request, tournament: str) -> Response:
        """Seed by hand before the first round, favourite first. Entrants left out follow."""
        found = tournament_at(self.community, tournament)
        seed_players(self.actor, found, self.body(EntrantIdsSerializer)["players"])
        return Response({"entrants": _describe(tournament_at(self.community, tournament))})


def _describe(tournament: Tournament) -> list[dict[str, Any]]:
    entrants = {row[0]: row for row in tournament.entrants.values_list("player", "player__name", "withdrawn")}
    in_order = [entrants[player_id] for player_id in seeding(tournament) if player_id in entrants]
    return [
        {"player": {"id": player_id, "name": name}, "seed": seed, "withdrawn": withdrawn}
        for seed, (player_id, name, withdrawn) in enumerate(in_order, 1)
    ]

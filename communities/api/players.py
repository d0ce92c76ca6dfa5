from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from communities.api.fields import Body, Id
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.models import Player
from communities.names import NAME_LENGTH
from communities.permissions import Action
from communities.players import create_player


class PlayerSerializer(Body):
    id = Id(read_only=True)
    name = serializers.CharField(max_length=NAME_LENGTH)


def describe_players(players: list[Player]) -> list[dict[str, Any]]:
    return [{"id": player.pk, "name": player.name, "external_id": None} for player in players]


class Players(CommunityView):
    needs = {"POST": Action.RECORD}

    @operation("list_players", page_of(PlayerSerializer), query=PageQuery)
    def get(self, request: Request) -> Response:
        """In order of name."""
        return Response(paged(request, self.community.players.all(), ["name_key"], describe_players))

    @operation("create_player", PlayerSerializer, body=PlayerSerializer, once=True)
    def post(self, request: Request) -> Response:
        name = self.body(PlayerSerializer)["name"]
        return self.created(lambda: describe_players([create_player(self.actor, name)])[0])

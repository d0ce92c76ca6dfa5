from collections.abc import Iterable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from communities.api.fields import Body, Id
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.models import Player
from communities.models.players import EXTERNAL_ID_LENGTH
from communities.names import NAME_LENGTH, name_key
from communities.permissions import NO_ROLE, Action, Actor
from communities.players import create_player, player_named, player_with_external_id


class ExternalId(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_null=True, allow_blank=True, max_length=EXTERNAL_ID_LENGTH, **options)


class NewPlayerSerializer(Body):
    name = serializers.CharField(max_length=NAME_LENGTH)
    external_id = ExternalId(help_text="Your own id for the player. Only the community's own tokens see it.")


class PlayerSerializer(NewPlayerSerializer):
    id = Id(read_only=True)
    retired = serializers.BooleanField(required=False, help_text="Still rated, but on no board.")
    anonymised = serializers.BooleanField(read_only=True)
    claimed = serializers.BooleanField(read_only=True, help_text="Whether an account plays as them.")


class NameQuery(PageQuery):
    name = serializers.CharField(required=False, help_text="A whole name or a former one, in any case.")
    search = serializers.CharField(required=False, max_length=NAME_LENGTH, help_text="Part of a name.")


class PlayerQuery(NameQuery):
    external_id = serializers.CharField(required=False, max_length=EXTERNAL_ID_LENGTH)
    retired = serializers.BooleanField(required=False)


class Players(CommunityView):
    needs = {"POST": Action.RECORD}

    @operation("list_players", page_of(PlayerSerializer), query=PlayerQuery)
    def get(self, request: Request) -> Response:
        """In order of name."""
        query, players = self.query(PlayerQuery), self.community.players.all()
        if "external_id" in query:
            require_external_ids(self.actor)
        for name, find in ("name", player_named), ("external_id", player_with_external_id):
            if name in query:
                found = find(self.community, query[name])
                players = players.filter(pk=found.pk) if found else players.none()
        if "search" in query:
            players = players.filter(name_key__contains=name_key(query["search"]))
        if "retired" in query:
            players = players.filter(retired=query["retired"])
        return Response(paged(request, players, ["sort_key", "id"], lambda page: describe_players(self.actor, page)))

    @operation("create_player", PlayerSerializer, body=NewPlayerSerializer, once=True)
    def post(self, request: Request) -> Response:
        """A taken name is refused, unless different outside ids show the two to be namesakes."""
        values = self.body(NewPlayerSerializer)
        name, external_id = values["name"], values.get("external_id") or ""
        return self.created(lambda: describe_player(self.actor, create_player(self.actor, name, external_id)))


def sees_external_ids(actor: Actor) -> bool:
    """They may be chat handles or e-mail addresses, which a public board does not publish."""
    return actor.role > NO_ROLE


def require_external_ids(actor: Actor) -> None:
    if not sees_external_ids(actor):
        raise PermissionDenied(_("Only the community's own tokens can use outside ids."))


def describe_player(actor: Actor, player: Player) -> dict[str, Any]:
    return {
        "id": player.pk,
        "name": player.name,
        "external_id": (sees_external_ids(actor) and player.external_id) or None,
        "retired": player.retired,
        "anonymised": player.anonymised,
        "claimed": player.user_id is not None,
    }


def describe_players(actor: Actor, players: Iterable[Player]) -> list[dict[str, Any]]:
    return [describe_player(actor, player) for player in players]

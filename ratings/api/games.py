from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.games import create_game, game_named, update_game
from arenas.merging import merge_games
from arenas.models import Game
from communities.api.fields import Body, Id
from communities.api.paging import page_of, paged
from communities.api.players import NameQuery
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.names import NAME_LENGTH, name_key
from communities.permissions import Action
from communities.writing import writing
from ratings.api.settling import MergeSerializer, SettlingFlag, merged
from ratings.staleness import settle_now


class GameSerializer(Body):
    id = Id(read_only=True)
    name = serializers.CharField(max_length=NAME_LENGTH)
    slug = serializers.SlugField(read_only=True, help_text="Also its arena's.")
    low_wins = serializers.BooleanField(required=False, help_text="The lowest score wins.")


class ChangedGameSerializer(GameSerializer):
    settling = SettlingFlag()


class Games(CommunityView):
    needs = {"POST": Action.RECORD}

    @operation("list_games", page_of(GameSerializer), query=NameQuery)
    def get(self, request: Request) -> Response:
        """In order of name."""
        query, games = self.query(NameQuery), self.community.games.all()
        if "name" in query:
            found = game_named(self.community, query["name"])
            games = games.filter(pk=found.pk) if found else games.none()
        if "search" in query:
            games = games.filter(name_key__contains=name_key(query["search"]))
        return Response(paged(request, games, ["sort_key", "id"], lambda page: list(map(_describe, page))))

    @operation("create_game", GameSerializer, body=GameSerializer, once=True)
    def post(self, request: Request) -> Response:
        """It comes with an arena of its own."""
        values = self.body(GameSerializer)
        return self.created(lambda: _describe(create_game(self.actor, **values)))


class OneGame(CommunityView):
    @operation("get_game", GameSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(_describe(self.community.games.get(pk=id)))

    @operation("update_game", ChangedGameSerializer, body=ChangedGameSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """A new name keeps the slug. Changing `low_wins` rates the game's matches again."""
        values = self.body(ChangedGameSerializer)
        with writing(self.community.pk):
            game = update_game(self.actor, self.community.games.get(pk=id), **values)
            return Response(_describe(game) | {"settling": settle_now(self.community.pk)})


class MergeGame(CommunityView):
    @operation("merge_game", ChangedGameSerializer, body=MergeSerializer)
    def post(self, request: Request, id: int) -> Response:
        """This game and its arena go, and its matches pass to `target`, which is the answer."""
        target, settling = merged(self, merge_games, self.community.games.all(), id)
        return Response(_describe(target) | {"settling": settling})


def _describe(game: Game) -> dict[str, Any]:
    return {"id": game.pk, "name": game.name, "slug": game.slug, "low_wins": game.low_wins}

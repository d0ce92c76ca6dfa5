"""Anonymising a player, and the texts that it can rewrite."""

from dataclasses import asdict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from communities.api.fields import Body
from communities.api.paging import PageQuery, page_of, sliced
from communities.api.players import PlayerSerializer, describe_player
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.names import NAME_LENGTH
from communities.permissions import Action
from ratings.anonymising import anonymise_player, mentions_of

MAX_KEYS = 10_000


def _also() -> serializers.CharField:
    return serializers.CharField(default="", max_length=NAME_LENGTH, help_text="Another name to look for.")


class MentionSerializer(serializers.Serializer):
    key = serializers.CharField(help_text="Send it in `erase`.")
    text = serializers.CharField()
    erased = serializers.CharField(help_text="What the text would become.")
    is_own = serializers.BooleanField(help_text="Whether it is the player's, and so erased by default.")
    places = serializers.ListField(child=serializers.CharField(), help_text="Where it stands, in words.")


class MentionQuery(PageQuery):
    also = _also()


class ErasingSerializer(Body):
    erase = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=MAX_KEYS,
        help_text="The keys of the texts to rewrite. By default, the player's own.",
    )
    also = _also()


class AnonymisedPlayerSerializer(PlayerSerializer):
    mentions_left = serializers.IntegerField(read_only=True, help_text="How many texts still hold a part of the name.")


class AnonymisePlayer(CommunityView):
    needs = {"GET": Action.ADMINISTER}

    @operation("list_player_mentions", page_of(MentionSerializer), query=MentionQuery)
    def get(self, request: Request, id: int) -> Response:
        """Every text with any part of the player's names, the player's own first. It works after anonymising too."""
        mentions = mentions_of(self.community.players.get(pk=id), self.query(MentionQuery)["also"])
        return Response(sliced(request, mentions, lambda page: list(map(asdict, page))))

    @operation("anonymise_player", AnonymisedPlayerSerializer, body=ErasingSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Erase the name for good. The matches stay, and no rating changes. Repeat it to erase more texts."""
        player = anonymise_player(self.actor, self.community.players.get(pk=id), **self.body(ErasingSerializer))
        return Response(describe_player(self.actor, player) | {"mentions_left": len(mentions_of(player))})

"""One player: profile, history, statistics, and what admins do to the record."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.merging import merge_players
from arenas.slugs import MAIN_SLUG
from communities.api.fields import Id, Moment, NamedSerializer, timestamp
from communities.api.paging import PageQuery, next_url, page_of, read_cursor
from communities.api.players import PlayerSerializer, describe_player
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.models import Player
from communities.permissions import Action
from communities.players import update_player
from ratings.api.boards import RowDetailSerializer, StandingSerializer, describe_detail
from ratings.api.match_answers import RatingChangeSerializer, describe_change
from ratings.api.settling import MergeSerializer, SettlingFlag, merged
from ratings.engine.instants import to_moment
from ratings.statistics.profiles import ArenaCareer, profile, statistics
from ratings.statistics.rivalries import MOST_MEETINGS, RIVAL_MATCHES, head_to_head
from ratings.statistics.timelines import history

TOTALS = ("matches", "wins", "draws", "losses", "firsts", "seconds", "thirds", "streak", "best_streak")


class CareerSerializer(StandingSerializer, RowDetailSerializer):
    arena = serializers.CharField(help_text="Its slug.")


class ProfileSerializer(PlayerSerializer):
    arenas = CareerSerializer(many=True, read_only=True, help_text="The main one, then the most played first.")


class HistoryEntrySerializer(RatingChangeSerializer):
    at = Moment()
    match = Id(allow_null=True)
    adjustment = Id(allow_null=True)
    place = serializers.IntegerField(allow_null=True, help_text="Ties read 1, 1, 3.")


class TotalsSerializer(serializers.Serializer):
    matches = serializers.IntegerField(help_text="Rated ones.")
    wins = serializers.IntegerField(help_text="Alone in first place.")
    draws = serializers.IntegerField(help_text="Sharing first place.")
    losses = serializers.IntegerField()
    firsts = serializers.IntegerField()
    seconds = serializers.IntegerField()
    thirds = serializers.IntegerField()
    streak = serializers.IntegerField()
    best_streak = serializers.IntegerField()
    rating = serializers.FloatField()
    peak_rating = serializers.FloatField()


class GameTotalsSerializer(TotalsSerializer):
    game = NamedSerializer()


class TallySerializer(serializers.Serializer):
    ahead = serializers.IntegerField()
    tied = serializers.IntegerField()
    behind = serializers.IntegerField()
    together = serializers.IntegerField(help_text="On one team.")


class RivalSerializer(TallySerializer):
    player = NamedSerializer()


class GameTallySerializer(TallySerializer):
    game = NamedSerializer()


class StatisticsSerializer(serializers.Serializer):
    overall = TotalsSerializer(allow_null=True, help_text="In the main arena. Null before the first rated match.")
    games = GameTotalsSerializer(many=True, help_text="The most played first.")
    best_games = NamedSerializer(many=True)
    worst_games = NamedSerializer(many=True)
    rivals = RivalSerializer(many=True, help_text=f"Those met most often in the latest {RIVAL_MATCHES} matches.")


class HeadToHeadSerializer(TallySerializer):
    games = GameTallySerializer(many=True)
    complete = serializers.BooleanField(help_text=f"False if only the latest {MOST_MEETINGS} matches were counted.")


class MergedPlayerSerializer(PlayerSerializer):
    settling = SettlingFlag()


class InArenaQuery(serializers.Serializer):
    arena = serializers.SlugField(default=MAIN_SLUG)


class HistoryQuery(InArenaQuery, PageQuery):
    pass


class OnePlayer(CommunityView):
    @operation("get_player", ProfileSerializer)
    def get(self, request: Request, id: int) -> Response:
        """With their standing in every arena. For a rank, read a leaderboard with `?player=`."""
        return self._profile(self.community.players.get(pk=id))

    @operation("update_player", ProfileSerializer, body=ProfileSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Rename, retire, or set the outside id; null removes it."""
        values: dict[str, Any] = {
            name: "" if value is None else value for name, value in self.body(ProfileSerializer).items()
        }
        return self._profile(update_player(self.actor, self.community.players.get(pk=id), **values))

    def _profile(self, player: Player) -> Response:
        see_hidden = self.actor.can(Action.SEE_HIDDEN)
        arenas = [_describe_career(career, see_hidden) for career in profile(player)]
        return Response(describe_player(self.actor, player) | {"arenas": arenas})


class History(CommunityView):
    @operation("list_player_history", page_of(HistoryEntrySerializer), query=HistoryQuery)
    def get(self, request: Request, id: int) -> Response:
        """The rating after each match and adjustment, oldest first."""
        query = self.query(HistoryQuery)
        player, arena = self.community.players.get(pk=id), self.community.arenas.get(slug=query["arena"])
        cursor = read_cursor(request, query["cursor"]) if "cursor" in query else None
        page, see_hidden = history(player, arena, cursor, query["limit"]), self.actor.can(Action.SEE_HIDDEN)
        results = [
            {
                "at": timestamp(to_moment(change.entry.at)),
                "match": change.entry.match_id,
                "adjustment": change.entry.adjustment_id,
                "place": change.entry.place or None,
                **describe_change(change, arena.slug, see_hidden),
            }
            for change in page.items
        ]
        return Response({"results": results, "next": page.next and next_url(request, page.next)})


class Statistics(CommunityView):
    @operation("get_player_statistics", StatisticsSerializer)
    def get(self, request: Request, id: int) -> Response:
        found = statistics(self.community.players.get(pk=id))
        return Response(
            {
                "overall": found.overall and _totals(found.overall),
                "games": [{"game": _game(each), **_totals(each)} for each in found.games],
                "best_games": list(map(_game, found.best_games)),
                "worst_games": list(map(_game, found.worst_games)),
                "rivals": [
                    {"player": {"id": rival.player_id, "name": rival.name}, **vars(rival.tally)}
                    for rival in found.rivals
                ],
            }
        )


class HeadToHead(CommunityView):
    @operation("get_head_to_head", HeadToHeadSerializer, query=InArenaQuery)
    def get(self, request: Request, id: int, other: int) -> Response:
        """How the player has fared against another, in rated matches."""
        if id == other:
            raise ValidationError({"other": _("Choose two different players.")})
        players, arena = self.community.players, self.community.arenas.get(slug=self.query(InArenaQuery)["arena"])
        total, by_game, is_complete = head_to_head(players.get(pk=id), players.get(pk=other), arena)
        games = [{"game": {"id": game.pk, "name": game.name}, **vars(tally)} for game, tally in by_game]
        return Response({**vars(total), "games": games, "complete": is_complete})


class MergePlayer(CommunityView):
    @operation("merge_player", MergedPlayerSerializer, body=MergeSerializer)
    def post(self, request: Request, id: int) -> Response:
        """This player becomes `target`, who is the answer, as if `target` had played all their matches."""
        target, settling = merged(self, merge_players, self.community.players.all(), id)
        return Response(describe_player(self.actor, target) | {"settling": settling})


def _describe_career(career: ArenaCareer, see_hidden: bool) -> dict[str, Any]:
    row = career.row
    standing = {name: value for name, value in row.as_json().items() if name not in ("rank", "player")}
    return {"arena": career.arena.slug, **standing, **describe_detail(row, see_hidden)}


def _totals(each: ArenaCareer) -> dict[str, Any]:
    career = each.career
    ratings = {"rating": career.rating, "peak_rating": max(career.peak, career.rating)}
    return {name: getattr(career, name) for name in TOTALS} | ratings


def _game(each: ArenaCareer) -> dict[str, Any]:
    return {"id": each.arena.game_id, "name": each.arena.name}

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.configuring import delete_arena
from arenas.models import Tournament
from arenas.models.tournaments import LARGEST_TABLE, MOST_ROUNDS
from arenas.tournaments.access import tournament_at, tournaments_of
from arenas.tournaments.organising import create_tournament, finish_tournament, starts_level, update_tournament
from arenas.tournaments.progress import Progress
from communities.api.fields import Body, Id, Moment, timestamp
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.models import Community
from communities.names import NAME_LENGTH
from ratings.api.arenas import LARGEST_COUNT
from ratings.systems import SYSTEMS


class TournamentSerializer(Body):
    id = Id(read_only=True, help_text="What a match names as its `tournament`.")
    slug = serializers.SlugField(read_only=True, help_text="Its arena has the same.")
    name = serializers.CharField(max_length=NAME_LENGTH)
    starts_at = Moment()
    ends_at = Moment(is_end=True, help_text="A date includes its whole day.")
    closes_at = Moment(read_only=True, help_text="Later than `ends_at` while play goes on, unless it is finished.")
    state = serializers.ChoiceField(["upcoming", "running", "finished"], read_only=True)
    game = Id(required=False, allow_null=True, help_text="Seeds by rating and quick results use it.")
    format = serializers.ChoiceField(Tournament.Format.values, required=False)
    table_size = serializers.IntegerField(required=False, min_value=2, max_value=LARGEST_TABLE)
    planned_rounds = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MOST_ROUNDS)
    seed_by_rating = serializers.BooleanField(required=False)
    system = serializers.ChoiceField(list(SYSTEMS), required=False, help_text="To change it later, patch the arena.")
    start_level = serializers.BooleanField(required=False, help_text="Under `catch_up_elo`: start at 1000, not 0.")
    min_matches = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_COUNT)
    rounds = serializers.IntegerField(read_only=True, help_text="How many are paired.")


class FinishedTournamentSerializer(TournamentSerializer):
    open_tables = serializers.IntegerField(read_only=True, help_text="Tables with no result, which score nothing.")


class Tournaments(CommunityView):
    @operation("list_tournaments", page_of(TournamentSerializer), query=PageQuery)
    def get(self, request: Request) -> Response:
        """Newest first."""
        return Response(paged(request, _loaded(self.community), ["-id"], _describe_all))

    @operation("create_tournament", TournamentSerializer, body=TournamentSerializer, once=True)
    def post(self, request: Request) -> Response:
        details = _details(self.body(TournamentSerializer))
        return self.created(lambda: _afresh(create_tournament(self.actor, **details)))


class OneTournament(CommunityView):
    @operation("get_tournament", TournamentSerializer)
    def get(self, request: Request, tournament: str) -> Response:
        return Response(_describe(_loaded(self.community).get(arena__slug=tournament)))

    @operation("update_tournament", TournamentSerializer, body=TournamentSerializer)
    def patch(self, request: Request, tournament: str) -> Response:
        """`format` and `table_size` are fixed once a round is paired."""
        found, details = tournament_at(self.community, tournament), _details(self.body(TournamentSerializer))
        if details.pop("system", found.arena.system) != found.arena.system:
            raise ValidationError({"system": _("Change the rating system through the tournament’s arena.")})
        return Response(_afresh(update_tournament(self.actor, found, **details)))

    @operation("delete_tournament")
    def delete(self, request: Request, tournament: str) -> Response:
        """With its arena, entrants and rounds. Its matches stay."""
        delete_arena(self.actor, tournament_at(self.community, tournament).arena)
        return Response(status=204)


class Finish(CommunityView):
    @operation("finish_tournament", FinishedTournamentSerializer)
    def post(self, request: Request, tournament: str) -> Response:
        """End it now. From then on, only admins can change it or its matches."""
        finished = finish_tournament(self.actor, tournament_at(self.community, tournament))
        return Response(_afresh(finished) | {"open_tables": Progress(finished).open_tables})


def _loaded(community: Community) -> QuerySet[Tournament]:
    return tournaments_of(community).annotate(paired=Count("rounds")).prefetch_related("arena__versions__leagues")


def _details(values: dict[str, Any]) -> dict[str, Any]:
    return {"game_id" if name == "game" else name: value for name, value in values.items()}


def _afresh(tournament: Tournament) -> dict[str, Any]:
    return _describe(_loaded(tournament.community).get(pk=tournament.pk))


def _describe_all(tournaments: Iterable[Tournament]) -> list[dict[str, Any]]:
    return [_describe(tournament) for tournament in tournaments]


def _describe(tournament: Any) -> dict[str, Any]:
    arena = tournament.arena
    own = "id", "state", "format", "table_size", "planned_rounds", "seed_by_rating"
    return {
        **{name: getattr(arena, name) for name in ("slug", "name", "system", "min_matches")},
        **{name: getattr(tournament, name) for name in own},
        "starts_at": timestamp(arena.starts_at),
        "ends_at": timestamp(arena.ends_at),
        "closes_at": timestamp(arena.closes_at),
        "game": tournament.game_id,
        "start_level": starts_level(arena),
        "rounds": tournament.paired,
    }

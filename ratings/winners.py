"""Tournaments' winners, stored by the write that changes them, so that a list need not read every round of each."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from arenas.models import Arena, Tournament
from arenas.models.arenas import closed_before
from arenas.signals import tournaments_changed
from arenas.tournaments.progress import Progress, has_waiting_table
from communities.database import snapshot
from communities.models import Player
from communities.writing import writing
from ratings import jobs
from ratings.models import TournamentWinners
from ratings.tournaments import Place, winners

# A write works out the winners of this many tournaments before it answers. An import or a merge can change all.
MAX_TOURNAMENTS_AT_ONCE = 2
STORE_WINNERS = "ratings.winners.store_winners"


def read_winners(arenas: Collection[Arena]) -> dict[int, list[Place]]:
    """By arena, for those whose tournament is over. In two queries at most."""
    if not (asked := [arena.pk for arena in arenas if arena.kind == Arena.Kind.TOURNAMENT]):
        return {}
    is_over = closed_before(timezone.now()) | Q(tournament__winners__all_played=True)
    over = Arena.objects.filter(is_over, id__in=asked, tournament__winners__isnull=False)
    with snapshot():
        won = dict(over.values_list("id", "tournament__winners__player_ids"))
        names = dict(Player.objects.filter(id__in=set().union(*won.values())).values_list("id", "name"))
    return {arena_id: [Place(1, pk, names[pk]) for pk in ids if pk in names] for arena_id, ids in won.items()}


@receiver(tournaments_changed)
def forget_winners(tournament_ids: Collection[int], **_: Any) -> None:
    if community_id := Tournament.objects.filter(id__in=tournament_ids).values_list("community", flat=True).first():
        with writing(community_id) as write:
            TournamentWinners.objects.filter(tournament__in=tournament_ids).delete()
            write.finisher(MissingWinners)


@dataclass
class MissingWinners:
    community_id: int

    def __call__(self) -> None:
        with writing(self.community_id) as write:
            write.finish()  # Tables are linked and medals counted first.
        missing = _without_winners(self.community_id)[: MAX_TOURNAMENTS_AT_ONCE + 1]
        if len(missing) > MAX_TOURNAMENTS_AT_ONCE:
            jobs.run_or_enqueue(self.community_id, STORE_WINNERS)
        else:
            for tournament in missing:
                _store(tournament)


def store_winners(community_id: int, report: jobs.Report = jobs.ignore_progress) -> None:
    """One tournament to a write, so that others can record in between."""
    while True:
        with writing(community_id):
            if (tournament := _without_winners(community_id).first()) is None:
                return
            _store(tournament)


def _without_winners(community_id: int) -> QuerySet[Tournament]:
    """The latest first, as they are listed."""
    missing = Tournament.objects.filter(community=community_id, winners=None)
    return missing.select_related("arena").order_by("-arena__ends_at")


def _store(tournament: Tournament) -> None:
    player_ids, all_played = [], False
    # One that closes by itself with a table open has no winner.
    if not (tournament.arena.overtime_until and has_waiting_table(tournament)):
        progress = Progress(tournament, as_closed=True)
        player_ids, all_played = [place.player_id for place in winners(progress)], progress.all_played
    TournamentWinners.objects.create(tournament=tournament, player_ids=player_ids, all_played=all_played)

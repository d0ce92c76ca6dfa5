"""Tournaments for readers, remembered until the community changes: how they stand, and who has won."""

from typing import NamedTuple

from arenas.models import Tournament
from arenas.tournaments.access import tournament_at
from arenas.tournaments.progress import Progress
from communities.models import Community
from ratings.boards import remembered
from ratings.engine.instants import to_instant
from ratings.medals import medal_table
from ratings.systems.leagues import FOREVER


class Place(NamedTuple):
    rank: int | None
    player_id: int
    name: str


def read_progress(community: Community, slug: str) -> Progress:
    """Not for writers, who need it as it stands under the lock."""
    tournament = tournament_at(community, slug)
    return remembered(community, f"progress:{tournament.pk}", lambda: (Progress(tournament), _closing(tournament)))


def final_order(progress: Progress) -> list[Place]:
    """By the standings where rounds were paired, and otherwise by medals. Empty while anything is left to play."""
    if not progress.is_over:
        return []
    if not progress.rounds:
        return [Place(row.rank, row.player_id, row.name) for row in medal_table(progress)]
    if not any(paired.has_results for paired in progress.rounds):
        return []
    return [Place(each.rank, each.player_id, progress.names[each.player_id]) for each in progress.standings]


def winners(progress: Progress) -> list[Place]:
    return [place for place in final_order(progress) if place.rank == 1]


def _closing(tournament: Tournament) -> int:
    arena = tournament.arena
    return to_instant(arena.closes_at) if arena.closes_at and not arena.is_finished else FOREVER

"""A tournament's medal table."""

from typing import NamedTuple

from arenas.tournaments.progress import Progress
from communities.models import Player
from ratings.strengths import current_careers

COUNTS = "firsts", "seconds", "thirds", "matches"


class MedalRow(NamedTuple):
    rank: int | None  # None while short of the arena's minimum of matches, or for a guest at the rounds
    player_id: int
    name: str
    counts: dict[str, int]  # by the names in `COUNTS`


def medal_table(progress: Progress) -> list[MedalRow]:
    """In the order of the standings where rounds are paired, and otherwise by firsts, seconds, thirds and matches.

    It keeps retired players even while the tournament runs.
    """
    arena = progress.tournament.arena
    counts = {
        player_id: {name: getattr(career, name) for name in COUNTS}
        for player_id, career in current_careers(arena)[1].items()
        if career.matches
    }
    merit = {player_id: (own["matches"] >= arena.min_matches, *own.values()) for player_id, own in counts.items()}
    by_name = sorted(Player.objects.filter(id__in=counts).values_list("sort_key", "id", "name"))
    ranks: dict[tuple, int] = {}
    rows = []
    for position, (_, player_id, name) in enumerate(sorted(by_name, key=lambda row: merit[row[1]], reverse=True), 1):
        rank = ranks.setdefault(merit[player_id], position)
        rows.append(MedalRow(rank if merit[player_id][0] else None, player_id, name, counts[player_id]))
    if progress.rounds:
        by_player = {row.player_id: row._replace(rank=None) for row in rows}
        placed = [
            by_player.pop(each.player_id)._replace(rank=each.rank)
            for each in progress.standings
            if each.player_id in counts
        ]
        return placed + list(by_player.values())
    return rows

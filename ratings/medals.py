"""A tournament's medal table."""

from typing import NamedTuple

from arenas.models import Arena
from communities.models import Player
from ratings.engine.careers import Career
from ratings.strengths import current_careers


class MedalRow(NamedTuple):
    rank: int | None  # None while short of the arena's minimum of matches
    player_id: int
    name: str
    career: Career


def medal_table(arena: Arena) -> list[MedalRow]:
    """By firsts, then seconds, thirds and matches. Unlike a board it keeps retired players: they won their medals."""
    careers = {player_id: career for player_id, career in current_careers(arena)[1].items() if career.matches}

    def merit(player_id: int) -> tuple[bool, int, int, int, int]:
        career = careers[player_id]
        return career.matches >= arena.min_matches, career.firsts, career.seconds, career.thirds, career.matches

    players = Player.objects.filter(id__in=careers).values_list("name_key", "id", "name")
    ranks: dict[tuple, int] = {}
    rows = []
    for position, (_, player_id, name) in enumerate(
        sorted(sorted(players), key=lambda p: merit(p[1]), reverse=True), 1
    ):
        rank = ranks.setdefault(merit(player_id), position)
        rows.append(MedalRow(rank if merit(player_id)[0] else None, player_id, name, careers[player_id]))
    return rows

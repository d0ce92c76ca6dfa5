"""Where a player stands in each arena, and what their running totals say."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils import timezone

from arenas.models import Arena
from communities.database import snapshot
from communities.models import Player
from communities.times import CLOCK_DRIFT
from ratings.boards import read_board, remembered
from ratings.careers import rewind
from ratings.definitions import published
from ratings.engine.careers import Career
from ratings.engine.instants import to_instant
from ratings.engine.ranking import Placing, Row, row_for
from ratings.statistics.rivalries import Rival, rivals
from ratings.systems.leagues import league_at
from ratings.systems.rules import Rules

MATCHES_TO_JUDGE_A_GAME = 5
GAMES_NAMED = 3


@dataclass
class ArenaCareer:
    arena: Arena
    rules: Rules
    career: Career
    league: int
    at: int  # now, or the arena's end
    player: Player

    @property
    def row(self) -> Row:
        """With league and promotion hint, but no rank: that takes the whole board, so `rank_of` is apart."""
        return row_for(Placing(None, self.player.pk, self.player.name, self.league), self.career, self.rules, self.at)

    @property
    def league_name(self) -> str | None:
        return self.rules.league_name(self.league)

    @property
    def win_rate(self) -> float:
        return self.career.wins / (self.career.matches or 1)

    @property
    def draw_rate(self) -> float:
        return self.career.draws / (self.career.matches or 1)


class Statistics(NamedTuple):
    overall: ArenaCareer | None  # in the main arena; None before the first rated match
    games: list[ArenaCareer]  # the most played first
    best_games: list[ArenaCareer]
    worst_games: list[ArenaCareer]
    rivals: list[Rival]


def profile(player: Player) -> list[ArenaCareer]:
    """Every arena that has rated the player: the main one, then the most played first."""
    now = timezone.now()
    with snapshot():
        arenas = Arena.objects.filter(standing_set__player=player).in_bulk()
        stored = published(f"a.id IN (SELECT arena_id FROM ratings_standing WHERE player_id = {player.pk:d})")
        definitions = {arena_id: each.definition for arena_id, each in stored.items() if each.definition}
        # As on a board, a match from a phone whose clock runs ahead counts at once.
        rewound = rewind(definitions, to_instant(now + CLOCK_DRIFT), [player.pk])
    careers = []
    for arena_id, definition in definitions.items():
        if career := rewound[arena_id].careers.get(player.pk):
            at = min(to_instant(now), definition.scope.ends)
            league = league_at(career.league, career.top_until, at)
            careers.append(ArenaCareer(arenas[arena_id], definition.rules_at(at), career, league, at, player))
    return sorted(careers, key=lambda each: (each.arena.kind != Arena.Kind.MAIN, -each.career.matches, each.arena.pk))


def statistics(player: Player, careers: list[ArenaCareer] | None = None) -> Statistics:
    """`careers` is the player's `profile`, for a caller who has it already."""
    careers = profile(player) if careers is None else careers
    overall = next((each for each in careers if each.arena.kind == Arena.Kind.MAIN), None)
    games = [each for each in careers if each.arena.kind == Arena.Kind.GAME and each.career.matches]
    judged = [each for each in games if each.career.matches >= MATCHES_TO_JUDGE_A_GAME]
    judged.sort(key=lambda each: -each.win_rate)
    best = [each for each in judged[: min(GAMES_NAMED, (len(judged) + 1) // 2)] if each.career.wins]
    worst = [each for each in reversed(judged) if best and each.win_rate < best[-1].win_rate][:GAMES_NAMED]
    return Statistics(overall, games, best, worst, rivals(player, overall.arena) if overall else [])


def rank_of(player: Player, arena: Arena) -> int | None:
    """None for someone who is off the board, or short of its minimum of matches."""

    def look() -> tuple[int | None, int]:
        board = read_board(arena, keep=lambda placing: placing.player_id == player.pk)
        return board.rows[0].rank if board.rows else None, board.valid_until

    return remembered(player.community, f"rank:{arena.pk}:{player.pk}", look)

"""From careers to the rows of a leaderboard."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ratings.engine.careers import Career
from ratings.systems.base import System, round_half_up
from ratings.systems.leagues import AMATEUR, DAY, FOREVER, NOVICE, league_at
from ratings.systems.parameters import Phrase
from ratings.systems.rules import Rules

# Player id, name, sort key, points, matches, recorded league, top until.
Contender = tuple[int, str, str, float, int, int, int]


class Placing(NamedTuple):
    rank: int | None  # None while short of the arena's minimum of matches
    player_id: int
    name: str
    league: int


@dataclass(slots=True)
class Row:
    rank: int | None
    player_id: int
    name: str
    league: str | None
    career: Career
    system: System
    wins_needed: tuple[int, int] | None = None
    matches_to_top: int | None = None
    valid_until: int = FOREVER

    @property
    def rating(self) -> float:
        return self.career.rating

    @property
    def shown_rating(self) -> int:
        return round_half_up(self.career.rating)

    @property
    def note(self) -> Phrase | None:
        return self.system.note(self.career.state)

    @property
    def progress(self) -> float | None:
        return self.system.progress(self.career.state)

    def as_json(self) -> dict[str, Any]:
        fewest, most = self.wins_needed or (None, None)
        return {
            "rank": self.rank,
            "player": {"id": self.player_id, "name": self.name},
            "league": self.league,
            "rating": self.career.rating,
            "matches": self.career.matches,
            "wins_needed_min": fewest,
            "wins_needed_max": most,
            "matches_to_top": self.matches_to_top,
        }


def rank(contenders: Iterable[Contender], at: int, min_matches: int = 0) -> Iterator[Placing]:
    """Top, amateur, then novice, each by points and name. Ranks run on, and equals share one."""
    ordered = sorted(
        (matches < min_matches, -league_at(league, top_until, at), -points, key, player_id, name)
        for player_id, name, key, points, matches, league, top_until in contenders
    )
    shared_rank, previous = 0, None
    for position, (unranked, league, points, _, player_id, name) in enumerate(ordered, 1):
        if (league, points) != previous:
            shared_rank, previous = position, (league, points)
        yield Placing(None if unranked else shared_rank, player_id, name, -league)


def row_for(placing: Placing, career: Career, rules: Rules, at: int) -> Row:
    """The placing with its promotion hint, as of a moment."""
    row = Row(placing.rank, placing.player_id, placing.name, rules.league_name(placing.league), career, rules.system)
    if placing.league == NOVICE:
        row.wins_needed = rules.system.wins_to_close(career.state, rules.thresholds.goal_gap)
    elif placing.league == AMATEUR and rules.has_top:
        row.matches_to_top, row.valid_until = rules.thresholds.matches_missing(career.played, at)
    if (aged := rules.system.as_of(career.state, at)) is not career.state:
        row.career = replace(career, state=aged)
        row.valid_until = min(row.valid_until, at - at % DAY + DAY - 1)
    return row


def visible_figures(system: System, state: Any, *, see_hidden: bool) -> dict[str, float]:
    """What is particular to the system, by name, less what this reader may not see."""
    return {
        name: value
        for name, value in zip(state._fields[1:], state[1:], strict=True)
        if see_hidden or name not in system.hidden_figures
    }

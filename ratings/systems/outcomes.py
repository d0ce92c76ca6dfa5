"""From a match's seats to who beat whom. The same for every rating system."""

from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

# Player (None if anonymous), team ("" if none), score, place.
Seat = tuple[int | None, str, float | None, int | None]
Side = tuple[int | None, ...]


class Outcome(NamedTuple):
    """A rated result. The lists have one item per side."""

    sides: Sequence[Sequence[int | None]]
    ranks: list[int]  # 1 + the sides ahead, so ties read 1, 1, 3
    scores: list[float] | None  # high wins; None if one is missing or the places overrule them
    forfeit: bool = False
    at: int = 0  # microseconds since 1970


class Unrated(Enum):
    FRIENDLY = "friendly"
    SINGLE_SIDE = "single_side"
    SELF_PLAY = "self_play"
    NO_RESULT = "no_result"
    INCOMPLETE = "incomplete"  # some sides lack a result
    TEAM_DISAGREES = "team_disagrees"


def judge(
    seats: Sequence[Seat], low_wins: bool = False, friendly: bool = False, forfeit: bool = False, at: int = 0
) -> Outcome | Unrated:
    sides: list[Side] = []
    scores: list = []
    places: list = []
    teams: dict[str, int] = {}
    side_of: dict[int | None, int] = {}
    self_play = False
    for player, team, score, place in seats:
        index = teams.setdefault(team, len(sides)) if team else len(sides)
        if index == len(sides):
            sides.append(_alone(player))
            scores.append(score)
            places.append(place)
        else:
            if not (_fill(scores, index, score) and _fill(places, index, place)):
                return Unrated.TEAM_DISAGREES
            if player is None or player not in sides[index]:
                sides[index] += (player,)
        if side_of.setdefault(player, index) != index and player is not None:
            self_play = True

    if len(sides) < 2:
        return Unrated.SINGLE_SIDE
    if low_wins:
        scores = [None if score is None else -score for score in scores]
    by_score = None if None in scores else _ranks(scores, descending=True)
    ranks = _ranks_by_places(places, scores) if any(places) else by_score
    if ranks is None:
        partial = any(places) or scores.count(None) < len(scores)
        return Unrated.INCOMPLETE if partial else Unrated.NO_RESULT
    if self_play:
        return Unrated.SELF_PLAY
    if friendly:
        return Unrated.FRIENDLY
    return Outcome(sides, ranks, scores if ranks == by_score else None, forfeit, at)


@lru_cache(maxsize=65_536)
def _alone(player: int | None) -> Side:
    """Shared between matches, which halves the memory that a long history takes."""
    return (player,)


def _fill(values: list, index: int, value: float | None) -> bool:
    """Take a team-mate's value for the side; False if it contradicts an earlier one."""
    if values[index] is None:
        values[index] = value
    return value is None or values[index] == value


def _ranks(values: list, descending: bool = False) -> list[int]:
    position = sorted(values, reverse=descending).index
    return [position(value) + 1 for value in values]


def _ranks_by_places(places: list, scores: list) -> list[int] | None:
    if None not in places:
        return _ranks(places)
    if any(place not in (1, None) for place in places):
        return None
    # Only the winners are known.
    others_scored = all(place or score is not None for place, score in zip(places, scores, strict=True))
    return _ranks(
        [(0, 0) if place else (1, -score if others_scored else 0) for place, score in zip(places, scores, strict=True)]
    )

"""What the fold reads."""

from typing import NamedTuple

from ratings.systems.outcomes import Outcome


class Contest(NamedTuple):
    """A rated match."""

    at: int
    match_id: int
    game_id: int
    tournament_id: int | None
    outcome: Outcome


class Grant(NamedTuple):
    """An adjustment."""

    at: int
    adjustment_id: int
    player_id: int
    amount: float

"""The Elo curve, 1 / (1 + 10^(-lead / d)). It is written with tanh, which no lead overflows."""

from collections.abc import Sequence
from math import log, tanh
from typing import Any

from ratings.systems.parameters import gettext_noop, number

HALF_LN_10 = log(10) / 2
SCALE_HELP = gettext_noop("A lead of this many points means winning ten times as often as losing.")


def expected_wins(strength: float, rivals: Sequence[float], d: float) -> float:
    """The sum of the expected results of a duel with each rival."""
    scale = HALF_LN_10 / d
    total = 0.0
    for rival in rivals:
        total += tanh((strength - rival) * scale)
    return (len(rivals) + total) / 2


def logistic(lead: float, d: float) -> float:
    """The expected result of a duel for the one who leads by `lead` points."""
    return expected_wins(lead, (0.0,), d)


def rivals_of(strength: float, strengths: Sequence[float]) -> list[float]:
    """The other sides' strengths, sorted so that not even float error depends on how sides were listed."""
    rivals = sorted(strengths)
    rivals.remove(strength)
    return rivals


def duel_result(rank: int, their_rank: int) -> float:
    return 1.0 if rank < their_rank else 0.5 if rank == their_rank else 0.0


def wins_by_places(ranks: list[int]) -> list[float]:
    """For each side, the sides that it beat and half of those that it tied with."""
    count = len(ranks)
    return [count - rank - (ranks.count(rank) - 1) / 2 for rank in ranks]


def scale_parameter(help: str = SCALE_HELP) -> Any:
    return number(400, 0.01, 100_000, gettext_noop("Rating scale"), help)


def stake_parameter(default: float) -> Any:
    return number(
        default,
        0.01,
        10_000,
        gettext_noop("Points at stake"),
        gettext_noop("The pot of one match. More makes ratings react faster and wobble more."),
    )

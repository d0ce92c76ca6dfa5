"""What the whole-number systems share: a side duels every other side, and takes the mean of the changes."""

import math
from abc import ABC
from collections.abc import Sequence
from dataclasses import dataclass

from ratings.systems.base import Rule, StateT, System, round_half_up, typed_figure
from ratings.systems.curve import expected_wins, logistic, rivals_of, scale_parameter, wins_by_places
from ratings.systems.parameters import Phrase, gettext_noop

# More than float error, so that what is whole or half on paper rounds as it does there.
SLACK = 1e-9
# No result is certain on paper, however floats saturate; rounding down would notice.
DOUBT = 1e-8

STAKES_WORTH_TRYING = (8, 12, 16, 24, 32, 40, 48, 64, 96, 128)
EXPECTATION = Rule(
    gettext_noop(
        "Before a match, your rating R and your opponent's R′ give the result E that is expected of you, "
        "from 0 to 1. The real result S is 1 for a win, ½ for a draw and 0 for a loss."
    ),
    ("E = 1 / (1 + 10^{(R′ − R) / %(d)s})",),
)
SEVERAL_SIDES = Rule(
    gettext_noop(
        "With more than two sides, you duel each of the others by places, and take the mean of the changes. "
        "A team plays at the mean of its ratings, and each member takes the team's change."
    )
)


def nearest(value: float) -> int:
    return round_half_up(value + SLACK)


def rounded_down(value: float) -> int:
    return math.floor(value + SLACK)


def explain_surprise(change: float, place: int, expected: float) -> Phrase:
    if place == 1 and change < 0:
        text = gettext_noop("Tied, yet down: a result of %(expected)s%% was expected.")
    elif place > 1 and change > 0:
        text = gettext_noop("Beaten, yet up: the place was better than the %(expected)s%% that was expected.")
    elif change > 0:
        text = gettext_noop("Gained for doing better than the %(expected)s%% that was expected.")
    elif change < 0:
        text = gettext_noop("Lost for falling short of the %(expected)s%% that was expected.")
    else:
        text = gettext_noop("No change: the result was about the %(expected)s%% that was expected.")
    return Phrase(text, {"expected": round_half_up(100 * expected)})


@dataclass(frozen=True)
class DuelSystem(System[StateT], ABC):
    typed_figures = {"rating": typed_figure(gettext_noop("Rating"), whole=True)}

    d: float = scale_parameter()

    def adjust(self, state: StateT, amount: float) -> StateT:
        return self.state_type._replace(state, rating=state[0] + round_half_up(amount))

    def strength(self, side: Sequence[StateT], at: int) -> float:
        return side[0][0] if len(side) == 1 else sum([state[0] for state in side]) / len(side)

    def chance(self, mine: float, theirs: float) -> float:
        return logistic(mine - theirs, self.d)

    def duel(self, sides: Sequence[Sequence[StateT]], ranks: list[int]) -> list[tuple[float, float]]:
        """Each side's real and expected result, as means over its duels."""
        strengths = [self.strength(side, 0) for side in sides]
        duels, results = len(sides) - 1, []
        for strength, wins in zip(strengths, wins_by_places(ranks), strict=True):
            expected = expected_wins(strength, rivals_of(strength, strengths), self.d) / duels
            results.append((wins / duels, min(max(expected, DOUBT), 1 - DOUBT)))
        return results

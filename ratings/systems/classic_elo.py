"""Elo in whole numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ratings.systems import duels
from ratings.systems.base import Rule, start_parameter
from ratings.systems.curve import stake_parameter
from ratings.systems.outcomes import Outcome
from ratings.systems.parameters import Phrase, gettext_noop


class State(NamedTuple):
    rating: int
    expected: float = 0.0


@dataclass(frozen=True)
class ClassicElo(duels.DuelSystem[State]):
    key = "classic_elo"
    title = gettext_noop("Classic Elo")
    summary = gettext_noop("The winner takes points from the loser, and more of them for an upset.")
    state_type = State
    worth_trying = {"k": duels.STAKES_WORTH_TRYING}

    start_rating: int = start_parameter(1400, whole=True)
    k: float = stake_parameter(40)

    def start(self) -> State:
        return State(self.start_rating)

    def step(self, sides: Sequence[Sequence[State]], outcome: Outcome) -> list[State]:
        return [
            State(state.rating + duels.nearest(self.k * (result - expected)), expected)
            for side, (result, expected) in zip(sides, self.duel(sides, outcome.ranks), strict=True)
            for state in side
        ]

    def explain(self, state: State, change: float, place: int = 0) -> Phrase:
        return duels.explain_surprise(change, place, state.expected)

    def describe(self) -> list[Rule]:
        return [
            Rule(gettext_noop("Everyone starts at %(start_rating)s.")),
            duels.EXPECTATION,
            Rule(
                gettext_noop("Your rating moves by up to %(k)s points, rounded to the nearest whole number."),
                ("ΔR = %(k)s × (S − E)",),
            ),
            duels.SEVERAL_SIDES,
        ]

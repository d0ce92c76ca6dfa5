"""Experience for wins, and nothing lost in defeat."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ratings.systems.base import Rule, System, Table, round_half_up, typed_figure
from ratings.systems.outcomes import Outcome
from ratings.systems.parameters import Phrase, gettext_noop

TABULATED_LEVELS = range(1, 16)


class State(NamedTuple):
    rating: int  # the level
    experience: int
    gained: int = 0


def experience_to_leave(level: int) -> int:
    return level * level + level


def _gaining(state: State, gained: int) -> State:
    experience = state.experience + gained
    # The inverse of `experience_to_leave`.
    return State((math.isqrt(4 * max(experience, 0) + 1) + 1) // 2, experience, gained)


@dataclass(frozen=True)
class Levels(System[State]):
    key = "levels"
    title = gettext_noop("Levels")
    summary = gettext_noop("Wins bring experience and levels. Losing costs nothing.")
    state_type = State
    typed_figures = {"experience": typed_figure(gettext_noop("Experience"), 0, whole=True)}

    def start(self) -> State:
        return State(1, 0)

    def step(self, sides: Sequence[Sequence[State]], outcome: Outcome) -> list[State]:
        seated = [(state, rank) for side, rank in zip(sides, outcome.ranks, strict=True) for state in side]
        prize = max([state.rating for state, rank in seated if rank > 1], default=0)
        return [_gaining(state, prize if rank == 1 else 0) for state, rank in seated]

    def adjust(self, state: State, amount: float) -> State:
        return _gaining(state, round_half_up(amount))

    def strength(self, side: Sequence[State], at: int) -> float:
        return sum([state.rating for state in side]) / len(side)

    def chance(self, mine: float, theirs: float) -> float:
        """Levels were not made to predict. In proportion to them is a fair guess."""
        return mine / (mine + theirs)

    def suppose(self, figures: Mapping[str, float]) -> State:
        return self.adjust(self.start(), figures.get("experience", 0))

    def points(self, state: State) -> float:
        return state.experience

    def note(self, state: State) -> Phrase:
        figures = {"experience": state.experience, "needed": experience_to_leave(state.rating)}
        return Phrase(gettext_noop("%(experience)s of %(needed)s experience"), figures)

    def progress(self, state: State) -> float:
        entered, leaves = experience_to_leave(state.rating - 1), experience_to_leave(state.rating)
        return max(state.experience - entered, 0) / (leaves - entered)

    def explain(self, state: State, change: float, place: int = 0) -> Phrase:
        if change:
            text = gettext_noop("Gained %(gained)s experience, the highest level beaten, and reached level %(level)s.")
        elif state.gained:
            text = gettext_noop("Gained %(gained)s experience, the highest level beaten.")
        elif place == 1:
            text = gettext_noop("Everyone tied, so nobody gained experience.")
        else:
            text = gettext_noop("Only first place gains experience, and losing costs nothing.")
        return Phrase(text, {"gained": state.gained, "level": state.rating})

    def describe(self) -> list[Rule]:
        return [
            Rule(
                gettext_noop(
                    "You start at level 1, with no experience. Beating a player of level n is worth n experience, "
                    "and losing costs nothing. The board is ordered by experience."
                )
            ),
            Rule(
                gettext_noop(
                    "With more than two sides, everyone in first place gains the highest level among the players "
                    "below them. If all tie, nobody gains."
                )
            ),
            Rule(
                gettext_noop("You leave level n on reaching this much experience in all. One win may gain several."),
                ("n^{2} + n",),
            ),
        ]

    def table(self) -> Table:
        headings = gettext_noop("Level"), gettext_noop("Experience to leave it")
        return Table(headings, [(level, experience_to_leave(level)) for level in TABULATED_LEVELS])

"""What every rating system provides."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from ratings.systems.outcomes import Outcome
from ratings.systems.parameters import Parameters, Phrase

StateT = TypeVar("StateT", bound=tuple)


def round_half_up(value: float) -> int:
    return math.floor(value + 0.5)


def logistic(lead: float, d: float) -> float:
    """The Elo curve: the expected result of a duel for the one who leads by `lead` points."""
    exponent = -lead / d
    return 1 / (1 + 10.0**exponent) if exponent < 300 else 0.0


@dataclass(frozen=True)
class System(Parameters, ABC, Generic[StateT]):
    """A rating system with its parameters set.

    A player's state is a NamedTuple of numbers that begins with `rating`. It holds all that the next
    step needs, and all that explains the last one; the ledger stores it whole.
    """

    key: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    state_type: ClassVar[Any]
    hidden_figures: ClassVar[frozenset[str]] = frozenset()  # state fields that only admins see
    has_hidden_elo: ClassVar[bool] = False  # and therefore novices

    @abstractmethod
    def start(self) -> StateT: ...

    @abstractmethod
    def step(self, sides: Sequence[Sequence[StateT]], outcome: Outcome) -> list[StateT]:
        """Everyone's state after a match, side by side in one flat list."""

    @abstractmethod
    def adjust(self, state: StateT, amount: float) -> StateT: ...

    @abstractmethod
    def win_chance(self, side: Sequence[StateT], other: Sequence[StateT], at: int) -> float:
        """The chance that `side` finishes ahead of `other`."""

    @abstractmethod
    def explain(self, state: StateT, change: float) -> Phrase:
        """One plain sentence on the match that led to `state`. It gives away no hidden figure."""

    def points(self, state: StateT) -> float:
        """What orders a board; equal points share a rank."""
        return round_half_up(state[0])

    def note(self, state: StateT) -> Phrase | None:
        """A few words to show beside the rating."""
        return None

    def progress(self, state: StateT) -> float | None:
        """From 0 to 1, in a system whose rating climbs in steps."""
        return None

    def gap(self, state: StateT) -> float:
        """Hidden Elo minus visible rating."""
        return 0.0

    def wins_to_close(self, state: StateT, goal_gap: float) -> tuple[int, int] | None:
        """The fewest and most two-player wins that bring the gap down to `goal_gap`."""
        return None

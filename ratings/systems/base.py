"""What every rating system provides."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from ratings.systems.outcomes import Outcome
from ratings.systems.parameters import Parameter, Parameters, Phrase, Value, gettext_noop, number

StateT = TypeVar("StateT", bound=tuple)


def round_half_up(value: float) -> int:
    return math.floor(value + 0.5)


def typed_figure(label: str, minimum: float = -1e6, maximum: float = 1e6, *, whole: bool = False) -> Parameter:
    return Parameter(label, "", 0, minimum, maximum, whole)


def start_parameter(default: float, *, whole: bool = False) -> Any:
    label, help = gettext_noop("Starting rating"), gettext_noop("The rating of a newcomer.")
    return number(default, -100_000, 100_000, label, help, whole=whole)


class Rule(NamedTuple):
    """A paragraph of the help page. `%(name)s` stands for a parameter's value, and `^{…}` for a power."""

    text: str
    formulas: tuple[str, ...] = ()


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[int]]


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
    minds_forfeits: ClassVar[bool] = False
    # What the what-if calculator asks about a player, by state field.
    typed_figures: ClassVar[Mapping[str, Parameter]] = {"rating": typed_figure(gettext_noop("Rating"))}
    # The values that "Suggest better rules" tries, in order. With none, the system is no candidate.
    worth_trying: ClassVar[Mapping[str, Sequence[Value]]] = {}

    @abstractmethod
    def start(self) -> StateT: ...

    @abstractmethod
    def step(self, sides: Sequence[Sequence[StateT]], outcome: Outcome) -> list[StateT]:
        """Everyone's state after a match, side by side in one flat list."""

    @abstractmethod
    def adjust(self, state: StateT, amount: float) -> StateT: ...

    @abstractmethod
    def strength(self, side: Sequence[StateT], at: int) -> Any:
        """All that `chance` needs to know of a side."""

    @abstractmethod
    def chance(self, mine: Any, theirs: Any) -> float:
        """The chance that a side of one strength finishes ahead of a side of another."""

    @abstractmethod
    def explain(self, state: StateT, change: float, place: int = 0) -> Phrase:
        """One plain sentence on the match that led to `state`. It gives away no hidden figure."""

    @abstractmethod
    def describe(self) -> list[Rule]:
        """How the system works, for players."""

    def table(self) -> Table | None:
        """Figures that follow the description."""
        return None

    def suppose(self, figures: Mapping[str, float]) -> StateT:
        """A player with some of the `typed_figures`, and otherwise a newcomer."""
        return self.state_type._replace(self.start(), **figures)

    def tuned(self, name: str, value: Value) -> Self:
        """With one of `worth_trying`, and whatever has to move along with it."""
        return replace(self, **{name: value})

    def win_chance(self, side: Sequence[StateT], other: Sequence[StateT], at: int) -> float:
        return self.chance(self.strength(side, at), self.strength(other, at))

    def as_of(self, state: StateT, at: int) -> StateT:
        """The state as it stands at a later moment, where time alone changes it. The rating must stay."""
        return state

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

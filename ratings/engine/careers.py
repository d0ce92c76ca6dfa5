"""One player's whole state in one arena, and its packed form in a ledger entry."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cache
from struct import Struct, unpack_from
from typing import Any, NamedTuple, get_type_hints

from ratings.systems.leagues import BEGINNING

LOST, DREW, WON = 1, 2, 3  # "won" is alone in first place; "drew" is sharing it
FORM_LENGTH = 5
FORM_MASK = 4**FORM_LENGTH - 1
TOTALS = 9  # values packed ahead of the system's state
TOTALS_FORMAT = "<B6IHd"


class Entry(NamedTuple):
    """The columns of a ledger entry. The fold writes plain tuples in this order, which is quicker."""

    arena_id: int
    player_id: int
    at: int
    match_id: int | None
    adjustment_id: int | None
    place: int
    rating: float
    change: float
    matches: int
    league: int
    top_until: int
    packed: bytes


@dataclass(slots=True)
class Career:
    state: Any  # the system's
    league: int
    top_until: int = BEGINNING
    matches: int = 0
    at: int = BEGINNING  # of the latest entry
    league_before: int = 0  # going into the latest entry
    # Running totals, so that statistics cost the same however much someone has played.
    wins: int = 0
    firsts: int = 0
    seconds: int = 0
    thirds: int = 0
    streak: int = 0
    best_streak: int = 0
    form_digits: int = 0  # the latest results in base 4
    peak: float = -float("inf")
    played: list[int] = field(default_factory=list)  # the latest match times, ascending

    def count(self, place: int, alone: bool) -> None:
        self.matches += 1
        if place > 1:
            result, self.streak = LOST, 0
            if place == 2:
                self.seconds += 1
            elif place == 3:
                self.thirds += 1
        elif alone:
            result = WON
            self.firsts += 1
            self.wins += 1
            self.streak += 1
            if self.streak > self.best_streak:
                self.best_streak = self.streak
        else:
            result, self.streak = DREW, 0
            self.firsts += 1
        self.form_digits = (self.form_digits * 4 + result) & FORM_MASK

    def copy(self) -> "Career":
        return replace(self, played=list(self.played))

    @property
    def rating(self) -> float:
        return self.state[0]

    @property
    def draws(self) -> int:
        return self.firsts - self.wins

    @property
    def losses(self) -> int:
        return self.matches - self.firsts

    @property
    def form(self) -> list[str]:
        """The latest results, oldest first."""
        digits = (self.form_digits // 4**n % 4 for n in reversed(range(FORM_LENGTH)))
        return [("lost", "drew", "won")[digit - 1] for digit in digits if digit]

    def as_json(self) -> tuple:
        return astuple(self)

    @classmethod
    def from_json(cls, state_type: Any, stored: Sequence[Any]) -> "Career":
        return cls(state_type._make(stored[0]), *stored[1:])

    def pack(self, layout: Struct) -> bytes:
        return layout.pack(
            self.league_before, self.wins, self.firsts, self.seconds, self.thirds,
            self.streak, self.best_streak, self.form_digits, self.peak, *self.state,
        )  # fmt: skip

    @classmethod
    def unpack(cls, state_type: Any, league: int, top_until: int, matches: int, at: int, packed: bytes) -> "Career":
        values: Sequence[Any] = layout_of(state_type).unpack(packed)
        return cls(state_type._make(values[TOTALS:]), league, top_until, matches, at, *values[:TOTALS])

    @staticmethod
    def unpack_wins(packed: bytes) -> int:
        """The totals are packed alike under every system."""
        return unpack_from(TOTALS_FORMAT, packed)[1]

    @staticmethod
    def unpack_state(state_type: Any, packed: bytes) -> Any:
        return tuple.__new__(state_type, layout_of(state_type).unpack(packed)[TOTALS:])


@cache
def layout_of(state_type: type) -> Struct:
    codes = {float: "d", int: "q", bool: "?"}
    return Struct(TOTALS_FORMAT + "".join(codes[kind] for kind in get_type_hints(state_type).values()))

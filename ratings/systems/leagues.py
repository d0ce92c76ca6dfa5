"""The novice, amateur and top leagues. Times are microseconds since 1970."""

from collections.abc import Sequence
from dataclasses import dataclass

from ratings.systems.parameters import Parameters, gettext_noop, number

NOVICE, AMATEUR, TOP = range(3)
TIERS = ("novice", "amateur", "top")

DAY = 86_400_000_000
BEGINNING = -(2**62)
FOREVER = 2**62


@dataclass(frozen=True)
class Thresholds(Parameters):
    goal_gap: float = number(
        16,
        0,
        100_000,
        gettext_noop("Goal gap"),
        gettext_noop("A novice is promoted once their rating is this close to their hidden Elo."),
    )
    long_matches: int = number(
        20,
        1,
        1000,
        gettext_noop("Matches in the long window"),
        gettext_noop("The top league needs at least this many matches in the long window."),
        whole=True,
    )
    long_days: int = number(
        180,
        1,
        36_500,
        gettext_noop("Long window, in days"),
        gettext_noop("How far back regular play is counted."),
        whole=True,
    )
    short_matches: int = number(
        3,
        0,
        1000,
        gettext_noop("Matches in the short window"),
        gettext_noop("The top league also needs this many matches in the short window."),
        whole=True,
    )
    short_days: int = number(
        60,
        1,
        36_500,
        gettext_noop("Short window, in days"),
        gettext_noop("How far back recent play is counted."),
        whole=True,
    )

    @property
    def depth(self) -> int:
        """How many of a player's latest match times these rules look at."""
        return max(self.long_matches, self.short_matches)

    def top_until(self, played: Sequence[int]) -> int:
        """The last moment at which matches at these ascending times are enough for the top league."""
        if len(played) < self.long_matches or len(played) < self.short_matches:
            return BEGINNING
        until = played[-self.long_matches] + self.long_days * DAY
        if self.short_matches:
            return min(until, played[-self.short_matches] + self.short_days * DAY)
        return until

    def matches_missing(self, played: Sequence[int], at: int) -> tuple[int, int]:
        """The larger of the two shortfalls at a moment, and a moment until which it surely stands."""
        missing, until = 0, FOREVER
        for needed, days in (self.long_matches, self.long_days), (self.short_matches, self.short_days):
            counting = [time for time in played if time >= at - days * DAY]
            missing = max(missing, needed - len(counting))
            if counting:
                until = min(until, counting[0] + days * DAY)
        return missing, until


def league_at(league: int, top_until: int, at: int) -> int:
    """A player's league at a moment after their latest ledger entry, whether or not a lapse is on record."""
    if league == NOVICE:
        return NOVICE
    return TOP if at <= top_until else AMATEUR

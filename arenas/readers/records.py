"""What every reader takes and gives: options in, plain match records out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from itertools import pairwise
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from arenas.readers import limits
from communities.names import name_key

File = tuple[str, bytes]  # name and content

SHEET = "sheet"
ANONYMOUS_NAMES = {
    *("anonymous", "anonymous player", "anon", "nn", "n.n.", "n. n.", "n.n", "unknown", "unknown player", "guest"),
    *("?", "??", "???", "anonym", "anonymer spieler", "joueur anonyme", "jugador anónimo", "giocatore anonimo"),
    *("аноним", "анонимный игрок", "неизвестный", "неизвестный игрок", "гость"),
}


@dataclass(frozen=True)
class Options:
    """The user's answers to what a file leaves open. Plain JSON values, so that they can be stored."""

    game: str = ""
    date: str = ""
    timezone: str = ""
    date_order: str = ""  # "dmy", "mdy" or "ymd"
    decimal: str = ""  # "." or ","
    encoding: str = ""
    roles: dict[str, str] = field(default_factory=dict)  # by header, or by "#3" for the third column
    tabs: list[str] = field(default_factory=list)
    game_from_tab: bool = False
    low_wins: bool | None = None
    directions: dict[str, bool] = field(default_factory=dict)  # whether the low score wins, by game
    same_players: dict[str, str] = field(default_factory=dict)  # a name in the file, and who is meant
    same_games: dict[str, str] = field(default_factory=dict)
    split_teams: bool = True
    skip_bad_rows: bool = False
    keep_lookalikes: bool = False
    level_scores: str = ""  # under "Winner" and "Loser": a "draw", or the "winner" has won all the same
    absent: str = ""  # what a player's column holds when they did not play
    keep_contradictions: bool = False
    edited_rows: str = ""  # "correct", "add" or "skip"
    forget_choices: bool = False


class Entry(NamedTuple):
    """A seat, as the file has it."""

    name: str  # empty: anonymous
    team: str = ""
    score: float | None = None
    place: int | None = None
    outside_id: str = ""


class Record(NamedTuple):
    """A match, as the file has it."""

    lines: Sequence[int]  # one for the match, or one for each entry
    when: datetime  # naive: on the clock of the import's time zone
    game: str
    entries: Sequence[Entry]
    reference: str = ""
    forfeit: bool = False
    friendly: bool = False
    low_wins: bool | None = None  # how this match was scored, if the file says
    outside_id: str = ""
    revised: str = ""  # when the source last changed it, in a form that sorts


class Problem(NamedTuple):
    message: str
    line: int = 0
    column: str = ""
    value: str = ""
    option: str = ""  # the field of `Options` that settles it


class UnreadableError(Exception):
    """Stops a whole file or, where a reader catches it, one match."""

    def __init__(self, message: str, line: int = 0, column: str = "", value: str = "", option: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(message, line, column, value, option)


class Column(NamedTuple):
    number: int
    header: str
    role: str
    samples: list[str]


@dataclass
class Reading:
    """What was made of one file, or of one tab of a workbook."""

    file: str
    kind: str = "sheet"
    source: str = SHEET  # two matches with different ids from one source are two matches
    tab: str = ""
    encoding: str = ""
    layout: str = ""
    counts_plays: bool = False  # its "lines" are plays: JSON and XML are often one long line
    may_join_names: bool = False  # "A & B" in a cell may be a team
    is_used: bool = True
    columns: list[Column] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    low_wins: dict[str, bool] = field(default_factory=dict)  # by game
    likely_low_wins: set[str] = field(default_factory=set)  # counts only for a game that is new
    archive: Any = None
    deleted: list[str] = field(default_factory=list)  # the outside ids of matches that the source has deleted
    encodings: dict[str, str] = field(default_factory=dict)  # when it could be in several: a name, as each reads it
    options: Options | None = None  # of a sheet: the import's, and the choices remembered for it
    choices: dict[str, Any] = field(default_factory=dict)  # what to remember of a sheet
    earlier_rows: int = 0  # how many rows show a sheet to be one that was imported before
    earlier_matches: int = 0  # and how many matches it had then
    earlier_imports: set[int] = field(default_factory=set)  # the ids of all that had it
    has_new_direction: bool = False  # it was imported before, without the `low_wins` that is given now
    may_reorder_dates: bool = False  # the order of dates is only remembered from another sheet
    seats: int = 0
    refusal: Problem | None = None
    problems: list[Problem] = field(default_factory=list)  # each costs one match, and may be skipped
    left_out: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.file} [{self.tab}]" if self.tab else self.file

    def add(self, record: Record) -> None:
        self.records.append(record)
        self.seats += len(record.entries)
        if len(self.records) > limits.MAX_MATCHES or self.seats > limits.MAX_SEATS:
            raise too_many_matches()

    def reject(self, problem: Problem) -> None:
        self.problems.append(problem)
        if len(self.problems) == limits.MAX_PROBLEMS:
            raise UnreadableError(_("Too many rows cannot be read. The rest of the file was not looked at."))

    def note(self, message: str, line: int = 0, value: str = "", option: str = "") -> None:
        self.notes.append(Problem(message, line, value=value, option=option))


class Memo(dict):
    """`memo[value]` is `function(value)`, worked out once. A file has few distinct values and many cells."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self.function(key)
        return value


def seat_name(name: str) -> str:
    """Empty for a name that stands for nobody in particular."""
    return "" if name_key(name) in ANONYMOUS_NAMES else name


def runs_backwards(records: Sequence[Record], zone: tzinfo) -> bool:
    """Whether a file's dates fall and never rise."""
    falls = False
    for earlier, later in pairwise(each.when.replace(tzinfo=each.when.tzinfo or zone) for each in records):
        if later > earlier:
            return False
        falls |= later < earlier
    return falls


def too_many_matches() -> UnreadableError:
    message = _("A file has at most %(matches)d matches, and %(seats)d players’ results in all. Split it.")
    return UnreadableError(message % {"matches": limits.MAX_MATCHES, "seats": limits.MAX_SEATS})


def too_large() -> UnreadableError:
    message = _("A file has at most %(limit)d MB, counted after unpacking. Split it.")
    return UnreadableError(message % {"limit": limits.MAX_BYTES // 1_000_000})

"""A sheet whose columns are understood, with its cells read on demand."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from arenas.readers.columns import Columns
from arenas.readers.dates import date_order, default_date, parse_date, parse_time
from arenas.readers.headers import IGNORE, guess_role, header_word, name_halves
from arenas.readers.numbers import decimal_mark, is_nothing, parse_flag, parse_place, parse_score
from arenas.readers.pitfalls import find_pitfall
from arenas.readers.records import Entry, Memo, Options, Problem, Reading, Record, UnreadableError, seat_name
from arenas.readers.tables import Row, Table, header_index, is_data
from communities.names import name_key

RULER = re.compile(r"[-=_+:*#~─—| ]*")
TOTALS = {"total", "totals", "grandtotal", "sum", "average", "итого", "всего", "сумма", "среднее", "summe", "gesamt"}

Cell = Callable[[Row], Any]


class Sheet:
    """`sheet.score(column)(row)` is a score. A cell that cannot be read is noted in `faults`, and gives None."""

    def __init__(self, table: Table, options: Options, reading: Reading) -> None:
        if not table.rows:
            raise UnreadableError(_("There is nothing in it."))
        self.options, self.reading, self.damaged = options, reading, table.damaged
        self.faults: dict[tuple[str, str], Problem] = {}  # by column and value
        self.overruled: list[int] = []  # the lines whose named winner is not the one with first place
        self._usual_decimal = table.usual_decimal
        self._take_rows(table)
        self._join_names()
        self.columns = Columns(self.headers, self.rows, options)
        reading.columns, reading.layout = self.columns.described(), self.columns.layout
        self.columns.check()
        # An export marks anonymous seats itself, so a player may really be called "NN" or "-".
        self.is_literal = "anonymous" in self.columns.roles

    def prepare(self) -> None:
        """Settle what holds for whole columns."""
        columns, options = self.columns, self.options
        self._drop_totals()
        if pitfall := find_pitfall(columns, self.rows):
            self.ask_about(*pitfall)
        if not self.rows:
            raise UnreadableError(_("There are no matches below the header."))
        self._game = options.game or (self.reading.tab if options.game_from_tab else "")
        if not self._game and not any(map(self.text(columns.one("game")), self.rows)):
            raise UnreadableError(_("No column names the game."), option="game")
        if not options.date and columns.one("date") is None:
            self.columns.refuse(_("No column gives the date."), "date")
        order = self._date_order()
        self._date = self.cell(columns.one("date"), lambda text: parse_date(text, order) or default_date(options))
        self._time = self.cell(columns.one("time"), parse_time) if "time" in columns.roles else None
        self._game_of = self.cell(columns.one("game"), self._game_named)
        self._flags = [self.cell(columns.one(role), parse_flag) for role in ("forfeit", "friendly", "low_wins")]
        self.has_flags = any(role in columns.roles for role in ("forfeit", "friendly", "low_wins"))
        scores = [index for index, role in enumerate(columns.roles) if "score" in role]
        self._decimal = options.decimal or decimal_mark({row[n] for n in scores for row in self.rows})

    def ask_about(self, reason: str, index: int) -> None:
        """Refuse, and leave a column's role open, so that the preview takes any role given to it as a choice."""
        shown = self.reading.columns
        shown[:] = [each._replace(role="") if each.number == index + 1 else each for each in shown]
        self.columns.refuse(reason)

    def numbered(self) -> Iterator[tuple[int, Row]]:
        return zip(self.lines, self.rows, strict=True)

    def text(self, index: int | None) -> Cell:
        return (lambda row: "") if index is None else (lambda row: row[index])

    def cell(self, index: int | None, parse: Callable[[str], Any]) -> Cell:
        if index is None:
            absent = parse("")
            return lambda row: absent
        values = Memo(parse)

        def read(row: Row) -> Any:
            try:
                return values[row[index]]
            except UnreadableError as error:
                self.fault(error.problem.message, index, row, error.problem.option)
                return None

        return read

    def score(self, index: int | None) -> Cell:
        def parse(text: str) -> float | None:
            return parse_score(text, self._decimal or ("" if "," in text else self._usual_decimal))

        return self.cell(index, parse)

    def place(self, index: int | None) -> Cell:
        return self.cell(index, parse_place)

    def name(self, index: int | None) -> Cell:
        """None where nobody sits, and empty for an anonymous seat."""
        if self.is_literal:
            return self.cell(index, lambda text: text or None)
        return self.cell(index, _name)

    def reference(self) -> Cell:
        indexes = self.columns.all("match")
        if len(indexes) > 1:
            return lambda row: "/".join(row[index] for index in indexes if row[index])
        return self.text(self.columns.one("match"))

    def when(self, row: Row) -> datetime:
        day = self._date(row)
        if self._time and (clock := self._time(row)) is not None and day:
            return datetime.combine(day, clock, clock.tzinfo or day.tzinfo)
        return day

    def game(self, row: Row) -> str:
        return self._game_of(row)

    def flags(self, row: Row) -> list[bool]:
        return [flag(row) for flag in self._flags] if self.has_flags else [False, False, False]

    def fault(self, message: str, index: int | None, row: Row, option: str = "") -> None:
        """The first fault of a cell explains any other."""
        column, value = ("", "") if index is None else (self.columns.title(index), row[index])
        self.faults.setdefault((column, value), Problem(message, 0, column, value, option))

    def is_sound(self, line: int) -> bool:
        """Report the faults met since the last call as this line's."""
        if not self.faults and line not in self.damaged:
            return True
        for problem in [self.damaged[line]] if line in self.damaged else self.faults.values():
            self.reading.reject(problem._replace(line=line))
        self.faults.clear()
        return False

    def leave_out(self, line: int, reason: str) -> None:
        self.faults.clear()
        self.reading.left_out.append(Problem(reason, line))

    def add(
        self, lines: list[int], when: datetime, game: str, entries: list[Entry], reference: str, flags: list[bool]
    ) -> None:
        for entry in entries:
            if type(entry.place) is float:
                places = sorted(each.place for each in entries if each.place)
                entries = [each._replace(place=each.place and places.index(each.place) + 1) for each in entries]
                break
        forfeit, friendly, low_wins = flags
        self.reading.add(Record(lines, when, game, entries, reference, forfeit, friendly, low_wins or None))

    def _take_rows(self, table: Table) -> None:
        start = header_index(table.rows, self.options)
        width = max(map(len, table.rows[start:]))
        self.headers = table.rows[start] + ("",) * (width - len(table.rows[start]))
        first = next(index for index, key in enumerate(self.headers) if key)
        if is_data(self.headers):
            width = max(map(len, table.rows))
            self.headers, start = ("",) * width, -1
        self.start = start  # the header's index among the table's rows
        keys = [name_key(header) for header in self.headers]
        title = self.headers[first].casefold()
        is_suspect = Memo(lambda cell: not cell[:1].isalnum() or cell.casefold() == title)
        self.rows: list[Row] = []
        self.lines: list[int] = []
        for line, row in zip(table.lines[start + 1 :], table.rows[start + 1 :], strict=True):
            if len(row) < width:
                row += ("",) * (width - len(row))
            if row == self.headers:
                continue
            if is_suspect[row[first]] and (changed := _changed_header(row, keys)):
                message = _("The header is repeated here with other columns. Make each part a file or tab of its own.")
                raise UnreadableError(message, line, value=changed)
            if not (is_suspect[row[first]] and _is_clutter(row, keys)):
                self.rows.append(row)
                self.lines.append(line)

    def _join_names(self) -> None:
        """By the first name alone, two people would be one."""

        def joined(row: Row) -> Row:
            cells = list(row)
            for index in halves:
                cells[index : index + 2] = " ".join(row[index : index + 2]).strip(), ""
            return tuple(cells)

        if halves := name_halves(self.headers):
            self.headers, self.rows = joined(self.headers), list(map(joined, self.rows))

    def _drop_totals(self) -> None:
        date = self.text(self.columns.one("date"))
        is_total = Memo(lambda cell: cell[0].isalpha() and len(cell) < 20 and header_word(cell) in TOTALS)
        totals = {
            line
            for line, row in self.numbered()
            if (is_total[date(row)] if date(row) else is_total[next(filter(None, row))])
        }
        for line in sorted(totals):
            self.reading.left_out.append(Problem(_("It is a row of totals."), line))
        if totals:
            self.rows = [row for line, row in self.numbered() if line not in totals]
            self.lines = [line for line in self.lines if line not in totals]

    def _date_order(self) -> str:
        index = self.columns.one("date")
        if index is None:
            return "dmy"
        lines: dict[str, int] = {}
        for line, row in self.numbered():
            lines.setdefault(row[index], line)
        if self.reading.may_reorder_dates:
            with suppress(UnreadableError):
                return date_order(lines, self.columns.title(index), replace(self.options, date_order=""), self.reading)
        return date_order(lines, self.columns.title(index), self.options, self.reading)

    def _game_named(self, text: str) -> str:
        if not (text or self._game):
            raise UnreadableError(_("The game is missing."), option="game")
        return text or self._game


def _name(text: str) -> str | None:
    if re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", text):
        raise UnreadableError(_("This is a spreadsheet's error, not a name."))
    # "Na" and "None" can be names.
    return None if is_nothing(text) and not text.isalpha() else seat_name(text)


def _changed_header(row: Row, header_keys: list[str]) -> str:
    """What a second header has anew, such as another player in a column, who would else be taken for the first."""
    filled = [(cell, key) for cell, key in zip(row, header_keys, strict=True) if not RULER.fullmatch(cell)]
    others = [(cell, key) for cell, key in filled if header_word(cell) != header_word(key)]
    if len(filled) - len(others) < 2 or any(cell[0].isdigit() for cell, _key in others):
        return ""
    for cell, key in others:
        role = guess_role(key)
        if not role or (role[0] != IGNORE and role != guess_role(cell)):
            return cell
    return ""


def _is_clutter(row: Row, header_keys: list[str]) -> bool:
    """A ruler, a comment or the header again."""
    filled = [(cell, key) for cell, key in zip(row, header_keys, strict=True) if cell]
    if all(RULER.fullmatch(cell) for cell, _key in filled) or (len(filled) == 1 and filled[0][0].startswith("#")):
        return True
    alike = sum(name_key(cell) == key or bool(len(cell) > 2 and RULER.fullmatch(cell)) for cell, key in filled)
    return alike > len(filled) * 0.7

"""What the layouts with a row per match share, and the simpler two: winner and loser, and a column per player."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.readers import limits
from arenas.readers.columns import SAMPLE
from arenas.readers.headers import SIDES, header_word, owner_of
from arenas.readers.numbers import DRAW, is_nothing, is_number, parse_flag, parse_score
from arenas.readers.pitfalls import filler
from arenas.readers.records import Entry, Memo, UnreadableError, seat_name, too_many_matches
from arenas.readers.sheets import Cell, Sheet
from arenas.readers.tables import Row
from communities.names import name_key

NAME_SEPARATOR = re.compile(r"\s*(?:[&+,/;]| and | и )\s*")

HALF_POINTS = {"0.5", "0,5", "½", "½-½", "½:½", "1/2", "1/2-1/2", "0.5-0.5"}


class Side(NamedTuple):
    names: list[str]
    score: float | None = None
    place: int | None = None
    number: int = 0


class MatchRows(ABC):
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.columns = sheet, sheet.columns
        self.key = Memo(name_key)
        self.words = Memo(lambda name: set(re.findall(r"\w+", self.key[name])))
        self.names_by_word = Memo(self._names_by_word)
        self.line = 0  # of the row being read
        self.is_walkover: Cell = lambda row: False
        self.is_draw = sheet.cell(self.columns.one("draw"), lambda text: name_key(text) in DRAW or parse_flag(text))

    @abstractmethod
    def sides(self, row: Row) -> list[Side]:
        """Those that took part."""

    def read(self) -> None:
        sheet, reference = self.sheet, self.sheet.reference()
        # Rows with no players, as in a prepared sheet, are no matches: hence the margin.
        if len(sheet.rows) > 2 * limits.MAX_MATCHES:
            raise too_many_matches()
        for line, row in sheet.numbered():
            self.line = line
            sides = self.sides(row)
            if not sides and not sheet.faults and line not in sheet.damaged:
                sheet.leave_out(line, _("It has no players."))
                continue
            when, game, flags = sheet.when(row), sheet.game(row), sheet.flags(row)
            flags[0] = flags[0] or self.is_walkover(row)
            if not sheet.is_sound(line):
                continue
            if all(side.score is None and side.place is None for side in sides) and _is_ahead(when):
                sheet.leave_out(line, _("It has not been played yet."))
                continue
            entries = [
                Entry(name, str(number) if len(side.names) > 1 else "", side.score, side.place)
                for number, side in enumerate(sides, 1)
                for name in side.names
            ]
            sheet.add([line], when, game, entries, reference(row), flags)

    def members(self, role: str) -> Cell:
        """A name twice on one side is a single player."""
        cells = [self.sheet.name(index) for index in self.columns.all(role)]
        if len(cells) == 1:
            return lambda row: [] if (name := cells[0](row)) is None else [name]

        def names(row: Row) -> list[str]:
            seated = [name for cell in cells if (name := cell(row)) is not None]
            return list({self.key[name] or number: name for number, name in enumerate(seated)}.values())

        return names

    def with_named_winners(self, sides: list[Side], row: Row, indexes: list[int]) -> list[Side]:
        """A named winner outranks the scores."""
        winners: set[int] = set()
        for index in indexes:
            if not is_nothing(row[index]) or self._sides_named(sides, row[index]):
                named = self._winners(sides, row[index], index)
                if not named:
                    self.sheet.fault(_("This does not say who won."), index, row)
                winners |= named
        firsts = {n for n, side in enumerate(sides) if side.place == 1}
        if not winners or firsts == winners:
            return sides
        if firsts and firsts.isdisjoint(winners):
            self.sheet.overruled.append(self.line)
        return [side._replace(place=1 if number in winners else None) for number, side in enumerate(sides)]

    def _winners(self, sides: list[Side], text: str, index: int) -> set[int]:
        if named := self._sides_named(sides, text):
            return named
        if self.key[text] in DRAW | {"x"}:
            # Among more than two sides, a tie is between those whom the scores put first.
            return set(range(2)) if len(sides) == 2 else set()
        word, number = self._side_meant(text)
        by_number = {position for position, side in enumerate(sides) if side.number == number}
        is_by_word, may_be_by_side = self.names_by_word[index]
        if is_by_word and not NAME_SEPARATOR.search(text):
            by_word = {n for n, side in enumerate(sides) if any(self.key[text] in self.words[e] for e in side.names)}
            return by_word if len(by_word) == 1 and (by_word == by_number or not may_be_by_side) else set()
        # Of four players, "2" may be the second player or the second pair.
        may_be_pair = len(self.columns.sides) == 4 and number in (1, 2) and word.isdigit()
        if by_number and (not may_be_pair or header_word(text) in map(header_word, self.columns.headers)):
            return by_number
        parts = [self._sides_named(sides, part) for part in NAME_SEPARATOR.split(text)]
        return set().union(*parts) if all(parts) else set()

    def _side_meant(self, text: str) -> tuple[str, int | None]:
        """What is left of "Team B wins", and the number of that side."""
        word = re.sub(r"^(player|team|side|p|игрок|команда)|(wins?|won|team)$", "", header_word(text))
        if word in ("h", "a") and any("home" in header_word(header) for header in self.columns.headers):
            return word, 1 if word == "h" else 2
        return word, int(word) if re.fullmatch(r"[0-9]{1,3}", word) else SIDES.get(word)

    def _names_by_word(self, index: int) -> tuple[bool, bool]:
        """Whether a winner is given by a word of their name, as "B" for "B 1", and whether it could be by side."""
        seats = [n for n, role in enumerate(self.columns.roles) if role.startswith("player")]
        rows = [row for row in self.sheet.rows[:SAMPLE] if row[index] and self.key[row[index]] not in DRAW]
        rows = [row for row in rows if all(self.key[row[index]] != self.key[row[n]] for n in seats)]
        by_word = sum(any(self.key[row[index]] in self.words[row[n]] for n in seats) for row in rows)
        by_side = sum(self._side_meant(row[index])[1] in self.columns.sides for row in rows)
        return by_word > 0.9 * len(rows), by_side >= by_word

    def _sides_named(self, sides: list[Side], text: str) -> set[int]:
        key = self.key[text]
        return {n for n, side in enumerate(sides) if key and any(self.key[name] == key for name in side.names)}


class WinnerLoser(MatchRows):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.cells = [
            (role, self.members(role), sheet.score(self.columns.one(f"{role}_score"))) for role in ("winner", "loser")
        ]
        self.is_level = sheet.cell(
            self.columns.one("result"), lambda text: name_key(text) in DRAW or text in HALF_POINTS
        )

    def sides(self, row: Row) -> list[Side]:
        places = (1, 1) if self.is_draw(row) or self.is_level(row) else (1, 2)
        sides = [
            Side(names(row), score(row), place) for (_r, names, score), place in zip(self.cells, places, strict=True)
        ]
        if not any(side.names for side in sides):
            return []
        if sides[0].score is not None and sides[0].score == sides[1].score and self._is_level_a_draw(row):
            sides = [side._replace(place=1) for side in sides]
        for (role, *_cells), side in zip(self.cells, sides, strict=True):
            if not side.names or any(len(name) > 2 and self.key[name] in DRAW for name in side.names):
                self.sheet.fault(_("The player is missing."), self.columns.one(role), row)
        return sides

    def _is_level_a_draw(self, row: Row) -> bool:
        """With no column for draws, someone has to stand under "Winner" even in one."""
        sheet = self.sheet
        if {"draw", "result"} & set(self.columns.roles) or sheet.flags(row)[0]:
            return False
        if not sheet.options.level_scores:
            message = _("The winner and the loser have the same score. Is that a draw, or a win on a tie-break?")
            raise UnreadableError(message, self.line, option="level_scores")
        return sheet.options.level_scores == "draw"


class PlayerColumns(MatchRows):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.winners = self.columns.all("winner")
        code = sheet.options.absent
        self.is_absent = Memo(lambda text: bool(code) and _as_code(text) == _as_code(code))
        self.cells = [
            (
                index,
                [seat_name(owner_of(self.columns.title(index)))],
                role == "own_place",
                getattr(sheet, role[4:])(index),
            )
            for index, role in enumerate(self.columns.roles)
            if role in ("own_score", "own_place")
        ]

    def read(self) -> None:
        options, records = self.sheet.options, self.sheet.reading.records
        if not options.absent and (code := filler(self.sheet.rows, [index for index, *_rest in self.cells])):
            message = _("One value fills most of every row. Does it mean that a player was absent?")
            raise UnreadableError(message, value=code, option="absent")
        super().read()
        is_said = options.low_wins is not None or options.directions or "own_score" in options.roles.values()
        # Not all: now and then a guest, who has no column, takes a place.
        alike = sum(_looks_like_places(record.entries) for record in records)
        if len(records) > 1 and not is_said and alike >= 0.75 * len(records):
            raise UnreadableError(_("The numbers read both as places and as points."), option="low_wins")

    def sides(self, row: Row) -> list[Side]:
        sides = [
            Side(names, place=value) if is_place else Side(names, value)
            for index, names, is_place, cell in self.cells
            if row[index] and not self.is_absent[row[index]] and (value := cell(row)) is not None
        ]
        return self.with_named_winners(sides, row, self.winners) if self.winners and not self.sheet.faults else sides


def _as_code(text: str) -> float | str | None:
    """Equal for "2" and "2.0", and for "x" and "X"."""
    with suppress(UnreadableError):
        return parse_score(text, ".") if is_number(text) else name_key(text)
    return text


def _looks_like_places(entries: Sequence[Entry]) -> bool:
    scores = [entry.score for entry in entries]
    return 1 in scores and all(score in range(1, len(scores) + 1) for score in scores) and not entries[0].place


def _is_ahead(when: datetime) -> bool:
    return when.date() > timezone.now().date()

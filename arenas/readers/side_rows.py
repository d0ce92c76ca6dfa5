"""The layout with a row per match and two or more numbered sides."""

import re
from collections import Counter

from django.utils.translation import gettext as _

from arenas.readers.headers import header_word, is_opponent
from arenas.readers.match_rows import HALF_POINTS, MatchRows, Side
from arenas.readers.numbers import LOST, NO, WON, YES, is_nothing, parse_score_line
from arenas.readers.records import Memo, Record
from arenas.readers.sheets import Sheet
from arenas.readers.tables import Row

BYES = {"bye", "свободен", "spielfrei"}
WALKOVER = re.compile(r"\+ ?[-:/] ?-|- ?[-:/] ?\+")


class Sides(MatchRows):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        one = self.columns.one
        self.cells = [
            (n, self.members(f"player{n}"), sheet.score(one(f"score{n}")), sheet.place(one(f"place{n}")))
            for n in self.columns.sides
        ]
        self.winners, self.result = self.columns.all("winner"), one("result")
        self.has_draws = "draw" in self.columns.roles
        self.headers = [self.columns.headers[one(f"player{n}") or 0] for n in self.columns.sides]
        self.has_opponent = is_opponent(self.headers[1])
        self.is_walkover = sheet.cell(self.result, lambda text: bool(WALKOVER.fullmatch(text)))
        self.score_line = Memo(parse_score_line)
        lines = [] if self.result is None else [self.score_line[row[self.result]] for row in sheet.rows]
        self.is_highest_first = all(first >= second for first, second in filter(None, lines))
        # "3:1" follows the columns, as in "Away, Home", unless the user has numbered the sides.
        self.is_reversed = (
            (one("player1") or 0) > (one("player2") or 0)
            and not self.has_opponent
            and not self.columns.has_chosen("player1", "player2")
        )
        if self.is_reversed and header_word(self.headers[0]) in ("white", "белые") and {(1, 0), (0, 1)} & set(lines):
            message = _("Black stands before White, so “1-0” reads both ways. Choose which is the first side.")
            sheet.ask_about(message, one("player1") or 0)

    def read(self) -> None:
        super().read()
        if self.has_opponent:
            self._drop_mirror_images()

    def sides(self, row: Row) -> list[Side]:
        sides = [Side(names(row), score(row), place(row), number) for number, names, score, place in self.cells]
        present = [side for side in sides if side.names]
        if len(present) < len(sides):
            for side in sides:
                if not side.names and (side.score or side.place or (len(sides) == 2 and present)):
                    self.sheet.fault(_("The player is missing."), self.columns.one(f"player{side.number}"), row)
        if len(present) == 2 and any(self.key[side.names[0]] in BYES for side in present):
            return [side for side in present if self.key[side.names[0]] not in BYES]
        if self.result is not None and len(present) == 2:
            present = self._with_result(present, row, self.result)
        if self.has_draws and self.is_draw(row) and len(present) == 2:
            return [side._replace(place=1) for side in present]
        if not (self.winners and present):
            return present
        present = self.with_named_winners(present, row, self.winners)
        if self.result is not None and self.is_highest_first and "score1" not in self.columns.roles:
            # Beside a named winner, "11-7" is often written winner first.
            scores = self.score_line[row[self.result]]
            if scores and Counter(side.place for side in present) == {1: 1, None: 1}:
                return [side._replace(score=scores[side.place != 1]) for side in present]
        return present

    def _drop_mirror_images(self) -> None:
        """A ladder may log every match twice, once from each player's side."""
        records = self.sheet.reading.records
        firsts: list[Record] = []
        seconds: list[Record] = []
        awaited: Counter[tuple] = Counter()
        for record in records:
            seats = [(self.key[each.name], each.score, each.place) for each in record.entries]
            match = record.when, record.game, frozenset(seats)
            is_second = awaited[match, seats[0]] > 0
            awaited[match, seats[0] if is_second else seats[-1]] += -1 if is_second else 1
            (seconds if is_second else firsts).append(record)
        if len(seconds) >= 0.9 * len(firsts):
            records[:] = firsts
            for record in seconds:
                self.sheet.leave_out(record.lines[0], _("It repeats an earlier row from the opponent's side."))

    def _with_result(self, sides: list[Side], row: Row, index: int) -> list[Side]:
        """One cell for both: "3:1", "1-0", the first side's "win", or the winner."""
        text = self.key[row[index]]
        if is_nothing(text) or text == "*":
            return sides
        if scores := self.score_line[row[index]]:
            scores = scores[::-1] if self.is_reversed else scores
            if all(side.score is None for side in sides):
                return [side._replace(score=score) for side, score in zip(sides, scores, strict=True)]
            return [side._replace(place=1 + (score < max(scores))) for side, score in zip(sides, scores, strict=True)]
        if row[index] in HALF_POINTS:
            return [side._replace(place=1) for side in sides]
        first_won = self._first_won(text)
        if first_won is None or self._sides_named(sides, text):
            return self.with_named_winners(sides, row, [index])
        return [sides[0]._replace(place=2 - first_won), sides[1]._replace(place=1 + first_won)]

    def _first_won(self, text: str) -> bool | None:
        if WALKOVER.fullmatch(text):
            return text.startswith("+") != self.is_reversed
        if text in WON | LOST:
            return text in WON
        # Only beside "Opponent" are 1 and 0 surely the player's points, and not the number of a side.
        return text in YES if self.has_opponent and text in (YES | NO) - {"x"} else None

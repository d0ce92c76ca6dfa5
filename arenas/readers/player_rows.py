"""The layout with a row per player, whose rows must first be gathered into matches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise

from django.utils.translation import gettext as _

from arenas.drafts import MOST_SEATS
from arenas.readers import limits
from arenas.readers.numbers import DRAW, LOST, NO, WON, YES, is_nothing, parse_flag
from arenas.readers.records import Entry, Memo, Problem, too_many_matches
from arenas.readers.sheets import Sheet
from arenas.readers.tables import Row
from communities.names import name_key

Group = list[int]  # indexes of the sheet's rows


class PlayerRows:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.rows, one = sheet, sheet.rows, sheet.columns.one
        self.key = Memo(name_key)
        self.reference, self.name = sheet.reference(), sheet.name(one("player"))
        self.score, self.place = sheet.score(one("score")), sheet.place(one("place"))
        self.team = sheet.cell(one("team"), lambda text: "" if is_nothing(text) and not sheet.is_literal else text)
        self.is_anonymous = sheet.cell(one("anonymous"), parse_flag)
        self.verdicts = [*sheet.columns.all("winner"), *sheet.columns.all("result")]
        self.shared = [index for role in ("date", "time", "game") if (index := one(role)) is not None]
        self.player = sheet.text(one("player"))

    def read(self) -> None:
        groups = self._by_reference() if "match" in self.sheet.columns.roles else self._by_occasion()
        if len(groups) > limits.MAX_MATCHES:
            raise too_many_matches()
        for group in groups:
            self._read_match(group)

    def _by_reference(self) -> list[Group]:
        references = list(map(self.reference, self.rows))
        if "" in references and self._is_written_once(references):
            return _runs(range(len(references)), references.__getitem__)
        groups = defaultdict(list)
        for index, reference in enumerate(references):
            groups[reference].append(index)
        for index in groups.pop("", ()):
            if self._entry(self.rows[index]):
                self.sheet.fault(_("The match is missing."), self.sheet.columns.one("match"), self.rows[index])
                self.sheet.is_sound(self.sheet.lines[index])
            else:
                self.sheet.leave_out(self.sheet.lines[index], _("It has no players."))
        parts = [part for group in groups.values() for part in self._reused(group)]
        if len(parts) > len(groups):
            self.sheet.reading.note(_("Match numbers repeat, so matches are also told apart by date and game."))
        return sorted(parts)

    @staticmethod
    def _is_written_once(references: list[str]) -> bool:
        """Whether a match's number stands only on its first row."""
        pairs = pairwise(references)
        return bool(references[0]) and not any(this and this == following for this, following in pairs)

    def _reused(self, group: Group) -> list[Group]:
        """Numbers may start again each evening. A mistyped date must not pass for that."""
        first, last = self.rows[group[0]], self.rows[group[-1]]
        if len(group) < 4 or all(first[column] == last[column] for column in self.shared):
            return [group]
        parts = self._same_occasions(group)
        is_apart = group[-1] - group[0] >= len(group) or self._repeats_a_player(group)
        return parts if is_apart and all(len(part) > 1 for part in parts) else [group]

    def _by_occasion(self) -> list[Group]:
        self.sheet.reading.note(_("No column numbers the matches, so rows with one date and game are one match."))
        everything = list(range(len(self.rows)))
        for column in reversed(self.shared):
            cells = [row[column] for row in self.rows]
            if "" in cells and self._is_written_once(cells):
                return [part for run in _runs(everything, cells.__getitem__) for part in self._rematches(run)]
        groups = self._same_occasions(everything)
        return sorted(part for group in self._blocks(groups) or groups for part in self._rematches(group))

    def _blocks(self, occasions: list[Group]) -> list[Group]:
        """The runs between empty rows, if these part every occasion from the next, and so part matches too."""
        lines = self.sheet.lines
        blocks = _runs(range(len(lines)), lambda index: lines[index] - lines[index - 1] > 1)
        occasion = {index: group[0] for group in occasions for index in group}
        are_matches = all(len({occasion[index] for index in block}) == 1 for block in blocks)
        return blocks if are_matches and len(occasions) > 1 and all(len(block) > 1 for block in blocks) else []

    def _same_occasions(self, group: Group) -> list[Group]:
        parts, occasion = defaultdict(list), None
        for index in group:
            cells = tuple(self.key[self.rows[index][column]] for column in self.shared)
            occasion = cells if any(cells) else occasion
            parts[occasion].append(index)
        return list(parts.values())

    def _rematches(self, group: Group) -> list[Group]:
        """Rows with one date and game hold several matches if a player, or the first two places, come twice."""
        rows = [self.rows[index] for index in group]
        places = [self.place(row) for row in rows]
        self.sheet.faults.clear()
        counts = Counter(places)
        has_many_podiums = counts[1] > 1 and counts[2] > 1 and not any(map(self.team, rows))
        if not (has_many_podiums or self._repeats_a_player(group)):
            return [group]
        size = len({self.key[self.player(row)] for row in rows})
        by_table = [group[start : start + size] for start in range(0, len(group), size)]
        is_first = dict(zip(group, (place == 1 for place in places), strict=True))
        by_winner = _runs(group, is_first.__getitem__)
        for parts, fits in (by_table, len(group) % size == 0), (by_winner, places[0] == 1):
            if fits and self._repeats_a_player(group) and all(map(self._is_one_match, parts)):
                return parts
        message = _("Several matches seem to share this date and game. Add a column that numbers the matches.")
        self.sheet.reading.reject(Problem(message, self.sheet.lines[group[0]]))
        return []

    def _is_one_match(self, group: Group) -> bool:
        return len(group) > 1 and not self._repeats_a_player(group)

    def _repeats_a_player(self, group: Group) -> bool:
        names = [self.key[name] for index in group if (name := self.name(self.rows[index]))]
        self.sheet.faults.clear()
        return len(set(names)) < len(names)

    def _read_match(self, group: Group) -> None:
        sheet, first = self.sheet, self.rows[group[0]]
        if not any(self.player(self.rows[index]) or self._entry(self.rows[index]) for index in group):
            sheet.leave_out(sheet.lines[group[0]], _("It has no players."))
            return
        if len(group) > MOST_SEATS:
            message = _("More than %(limit)d rows fall into one match. Check which column numbers the matches.")
            sheet.faults.clear()
            sheet.reading.reject(Problem(message % {"limit": MOST_SEATS}, sheet.lines[group[0]]))
            return
        when, game, flags = sheet.when(first), sheet.game(first), sheet.flags(first)
        lines, entries, is_sound = [], [], True
        for index in group:
            row, line = self.rows[index], sheet.lines[index]
            if row is not first:
                for column in self.shared:
                    if row[column] != first[column] and row[column]:
                        self._check_agreement(row, column, when, game)
                if sheet.has_flags:
                    flags = [ours or theirs for ours, theirs in zip(flags, sheet.flags(row), strict=True)]
            if entry := self._entry(row):
                lines.append(line)
                entries.append(entry)
            if sheet.faults or sheet.damaged:
                is_sound &= sheet.is_sound(line)
        if is_sound and self.verdicts:
            is_sound = self._mark_winners(group, lines, entries)
        if is_sound:
            sheet.add(lines, when, game, entries, self.reference(first), flags)

    def _check_agreement(self, row: Row, column: int, when: object, game: str | None) -> None:
        is_game = column == self.sheet.columns.one("game")
        agrees = self.key[row[column]] == self.key[game or ""] if is_game else self.sheet.when(row) == when
        if not agrees and not self.sheet.faults and when and game:
            self.sheet.fault(_("This differs from the first row of the same match."), column, row)

    def _entry(self, row: Row) -> Entry | None:
        name, score, place = self.name(row), self.score(row), self.place(row)
        if self.sheet.is_literal and self.is_anonymous(row):
            name = ""
        elif name is None:
            if score is None and place is None:
                return None
            if not self.sheet.faults:
                self.sheet.fault(_("The player is missing."), self.sheet.columns.one("player"), row)
        return Entry(name, self.team(row), score, place)

    def _mark_winners(self, group: Group, lines: list[int], entries: list[Entry]) -> bool:
        """A winner column holds a yes or no for the row's player, or the winner's name."""
        names = {self.key[entry.name]: number for number, entry in enumerate(entries)}
        winners: set[int | None] = set()
        seats = {line: number for number, line in enumerate(lines)}
        for index in group:
            row, line = self.rows[index], self.sheet.lines[index]
            for column in self.verdicts:
                verdict = self.key[row[column]]
                if verdict and verdict in names:
                    winners.add(names[verdict])
                elif verdict in YES | WON | DRAW or row[column] in ("0.5", "0,5", "½"):
                    winners.add(seats.get(line))
                elif verdict not in NO | LOST:
                    self.sheet.fault(_("This does not say who won."), column, row)
            if not self.sheet.is_sound(line):
                return False
        best = min((entry.place for entry in entries if entry.place), default=None)
        firsts = {n for n, entry in enumerate(entries) if best and entry.place == best}
        sides = {entries[n].team or n for n in winners if n is not None}
        if sides and sides.isdisjoint(entries[n].team or n for n in firsts):
            self.sheet.overruled += lines[:1] if firsts else []
            entries[:] = [entry._replace(place=1 if n in winners else None) for n, entry in enumerate(entries)]
        return True


def _runs(indexes: Iterable[int], starts_one: Callable[[int], object]) -> list[Group]:
    runs: list[Group] = []
    for index in indexes:
        if starts_one(index) or not runs:
            runs.append([])
        runs[-1].append(index)
    return runs

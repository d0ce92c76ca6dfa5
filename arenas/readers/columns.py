"""Which role each column of a sheet has, and so which layout the sheet is in."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from arenas.readers.dates import parse_date, parse_time
from arenas.readers.headers import (
    IGNORE,
    ROW_COUNTERS,
    SIDE_ROLE,
    SUBDIVISIONS,
    guess_role,
    header_word,
    is_opponent,
    is_shared,
    is_statistic,
)
from arenas.readers.numbers import NO, YES, is_nothing, is_number, parse_place, parse_score_line
from arenas.readers.records import Column, Memo, Options, UnreadableError
from arenas.readers.sides import with_numbered_sides
from arenas.readers.tables import Row
from communities.names import name_key

PLAYER_ROWS, SIDES, WINNER_LOSER, PLAYER_COLUMNS = "player_rows", "sides", "winner_loser", "player_columns"
UNKNOWN = ""
SAMPLE = 500  # filled cells, on which a column's content is judged

COMMON = {"match", "date", "time", "game", "forfeit", "friendly", "low_wins"}
USED = {
    PLAYER_ROWS: COMMON | {"player", "score", "place", "team", "winner", "result", "anonymous"},
    SIDES: COMMON | {"winner", "result", "draw"},
    WINNER_LOSER: COMMON | {"winner", "loser", "winner_score", "loser_score", "draw", "result"},
    PLAYER_COLUMNS: COMMON | {"own_score", "own_place", "winner"},
}


class Columns:
    """Roles come from the user's choices first, then from the headers, checked against what the cells hold."""

    def __init__(self, headers: Row, rows: Sequence[Row], options: Options) -> None:
        self.headers, self._rows = headers, rows
        self._sample = Memo(lambda index: list(islice((row[index] for row in rows if row[index]), SAMPLE))).__getitem__
        chosen = {name_key(header): role for header, role in options.roles.items()}
        self._chosen = {
            index: role
            for index, header in enumerate(headers)
            if (role := chosen.get(f"#{index + 1}") or chosen.get(name_key(header)))
        }
        guesses = [guess_role(header) or (UNKNOWN if header else IGNORE, 0) for header in headers]
        self._ranks = [-1 if index in self._chosen else rank for index, (_role, rank) in enumerate(guesses)]
        self.roles = [self._chosen.get(index, role) for index, (role, _rank) in enumerate(guesses)]
        self._correct_by_content()
        self.roles = with_numbered_sides(headers, self.roles, self._ranks)
        self._correct_first_sides_results()
        self._keep_strongest()
        self.layout = self._layout()
        if self.layout:
            self._fit_to_layout()

    def all(self, role: str) -> list[int]:
        return [index for index, each in enumerate(self.roles) if each == role]

    def one(self, role: str) -> int | None:
        return self.roles.index(role) if role in self.roles else None

    def has_chosen(self, *roles: str) -> bool:
        return any(role in roles for role in self._chosen.values())

    def title(self, index: int) -> str:
        return self.headers[index] or f"#{index + 1}"

    @cached_property
    def sides(self) -> list[int]:
        return sorted({int(role[6:]) for role in self.roles if re.fullmatch(r"player\d+", role)})

    def described(self) -> list[Column]:
        return [
            Column(index + 1, self.title(index), role or IGNORE, list(dict.fromkeys(self._sample(index)))[:3])
            for index, role in enumerate(self.roles)
            if self.headers[index] or self._sample(index)
        ]

    def check(self) -> None:
        """Refuse a sheet in which who played, or who won, would be a guess."""
        roles = Counter(self.roles)
        if not self.layout:
            self.refuse(_("The columns are not understood: it is not clear who played."))
        for role, count in roles.items():
            if count > 1 and not is_shared(role):
                self.refuse(_("More than one column has the role “%(role)s”.") % {"role": role})
        if self.layout == PLAYER_ROWS and not roles.keys() & {"score", "place", "winner", "result"}:
            self.refuse(_("The columns are not understood: none gives a score, a place or a winner."))
        if self.layout == SIDES:
            scored = {int(side[2]) for role in roles if (side := SIDE_ROLE.fullmatch(role)) and side[1] != "player"}
            if scored != set(self.sides) and (scored or not roles.keys() & {"winner", "result"}):
                self.refuse(_("The columns are not understood: each side needs its players and its score or place."))
            if "result" in roles and len(self.sides) > 2:
                self.refuse(_("The columns are not understood: one result cannot rank more than two sides."))

    def refuse(self, reason: str, option: str = "roles") -> None:
        found = ", ".join(
            f"“{each.header[:40]}”" + (f" ({each.role})" if each.role != IGNORE else "")
            for each in self.described()[:50]
        )
        raise UnreadableError(f"{reason} {_('Found: %(columns)s.') % {'columns': found}}", option=option)

    def share(self, index: int, fits: Callable[[str], Any]) -> float:
        """How much of a column's content fits; 0 for an empty one."""
        cells, fitting = Counter(self._sample(index)), 0
        cells = Counter({cell: count for cell, count in cells.items() if not is_nothing(cell)})
        for cell, count in cells.items():
            try:
                fitting += count * bool(fits(cell))
            except UnreadableError:
                continue
        return fitting / max(cells.total(), 1)

    def guessed(self, *roles: str) -> list[int]:
        return [index for index, role in enumerate(self.roles) if role in roles and index not in self._chosen]

    def _correct_by_content(self) -> None:
        """Time may be a duration, Place a pub, Game a number, and Players a count."""
        for index in self.guessed("time"):
            if "date" not in self.roles and self.share(index, lambda cell: len(cell) > 7 and parse_date(cell)):
                self.roles[index] = "date"
            elif not self.share(index, parse_time):
                self.roles[index] = IGNORE
        for index in self.guessed("place"):
            if self._sample(index) and not self.share(index, lambda cell: is_number(cell) or parse_place(cell)):
                self.roles[index] = IGNORE
        for index in self.guessed("game"):
            if "match" not in self.roles and self.share(index, lambda cell: re.fullmatch(r"\d{1,3}", cell)):
                self.roles[index] = "match" if self.share(index, str.isdigit) == 1 else "game"
        for index in self.guessed("player"):
            if header_word(self.headers[index]) in ("players", "игроки") and self.share(index, is_number) == 1:
                self.roles[index] = IGNORE
        if not any(re.match("score|place|result|winner", role) for role in self.roles):
            # With no other result, the numbers under "White" or "Player 1" are that player's.
            for index in self.guessed(*(role for role in self.roles if role.startswith("player"))):
                if self.share(index, is_number) == 1:
                    self.roles[index] = UNKNOWN
        for index in self.guessed("match"):
            is_counter = header_word(self.headers[index]) in ROW_COUNTERS
            if not self._sample(index) or (is_counter and "player" in self.roles and self._counts_rows(index)):
                self.roles[index] = IGNORE

    def _correct_first_sides_results(self) -> None:
        """Beside "Opponent", "Won" and "Lost" are about the player: a yes or no, or counts of sets."""
        if any(map(is_opponent, self.headers)) and "result" not in self.roles:
            won, lost = self.guessed("winner"), self.guessed("loser")
            if len(won) == len(lost) == 1 and self.share(won[0], is_number) == self.share(lost[0], is_number) == 1:
                self.roles[won[0]], self.roles[lost[0]] = "score1", "score2"
            elif len(won) == 1 and self.share(won[0], lambda cell: name_key(cell) in YES | NO) == 1:
                self.roles[won[0]] = "result"

    def _counts_rows(self, index: int) -> bool:
        return len({row[index] for row in self._rows}) == len(self._rows)

    def _divides(self, index: int, match: int) -> bool:
        pairs = {(row[match], row[index]) for row in self._rows}
        return all(map(all, pairs)) and len(pairs) > len(dict(pairs))

    def _keep_strongest(self) -> None:
        claims = defaultdict(list)
        for index, role in enumerate(self.roles):
            claims[role].append(index)
        for role, indexes in claims.items():
            strongest = min(self._ranks[index] for index in indexes)
            if strongest < 0 and is_shared(role) and role != "match":
                strongest = 0  # A column chosen as a team-mate joins those that were recognised.
            for index in indexes:
                if self._ranks[index] > strongest and role != UNKNOWN:
                    self.roles[index] = IGNORE

    def _layout(self) -> str:
        chosen = set(self._chosen.values())
        if chosen & {"own_score", "own_place"} and "player" not in chosen:
            return PLAYER_COLUMNS
        has_duel = {"winner", "loser"} <= set(self.roles)
        if len(self.sides) > 1 and "player" not in chosen and not (has_duel and len(self.all("winner")) > 1):
            return SIDES
        if has_duel and "player" not in chosen:
            return WINNER_LOSER
        if "player" in self.roles:
            return PLAYER_ROWS
        # Beside a column of unknown text, which may hold the players, "Punkte" is no player.
        unknown = [index for index in self.guessed(UNKNOWN) if not is_statistic(self.headers[index])]
        texts = [index for index in unknown if self.share(index, lambda cell: not is_number(cell)) > 0.5]
        if self.sides or any(len(self._sample(index)) > min(len(self._rows), SAMPLE) / 2 for index in texts):
            return ""
        return PLAYER_COLUMNS if sum(self.share(index, is_number) >= 0.5 for index in unknown) > 1 else ""

    def _fit_to_layout(self) -> None:
        if self.layout == PLAYER_COLUMNS:
            own = "own_place" if "own_place" in self.roles else "own_score"
            for index in self.guessed(UNKNOWN):
                # A column of "60*" is a player's too, and is then reported rather than passed over.
                has_numbers = self.share(index, lambda cell: is_number(cell) or re.fullmatch(r"\d+ ?\W{1,3}", cell))
                self.roles[index] = own if has_numbers and not is_statistic(self.headers[index]) else IGNORE
        if self.layout == SIDES:
            self._fit_sides()
        if self.layout == PLAYER_ROWS:
            self._fit_player_rows()
        for index, role in enumerate(self.roles):
            if role not in USED[self.layout] and not (self.layout == SIDES and SIDE_ROLE.fullmatch(role)):
                self.roles[index] = IGNORE

    def _fit_sides(self) -> None:
        if "result" not in self.roles and "score1" not in self.roles:
            for index in self.guessed("score"):
                self.roles[index] = "result" if self.share(index, parse_score_line) else IGNORE
        if (result := self.one("result")) is not None and self.share(result, parse_score_line):
            # In a list of pairings, each side's "Pts" and "Rank" are its standing before the match.
            for index in self.guessed("score1", "score2", "place1", "place2"):
                if self.headers.count(self.headers[index]) > 1:
                    self.roles[index] = IGNORE

    def _fit_player_rows(self) -> None:
        match = self.one("match")
        for index in self.guessed(IGNORE):
            is_subdivision = header_word(self.headers[index]) in SUBDIVISIONS and self._sample(index)
            # "Round, Match" may count each round's matches from 1, but "Match, Round" are one match's rounds.
            if is_subdivision and (match is None or (index < match and self._divides(index, match))):
                self.roles[index] = "match"
        for index in self.guessed("result"):
            # A number there could be points or a place.
            if self.share(index, lambda cell: is_number(cell) and cell not in ("0", "1", "0.5", "0,5", "½")):
                self.roles[index] = IGNORE

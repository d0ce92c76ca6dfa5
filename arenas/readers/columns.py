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
    is_shared,
)
from arenas.readers.numbers import is_nothing, is_number, parse_place, parse_score_line
from arenas.readers.records import Column, Memo, Options, UnreadableError
from arenas.readers.tables import Row
from communities.names import name_key

PLAYER_ROWS, SIDES, WINNER_LOSER, PLAYER_COLUMNS = "player_rows", "sides", "winner_loser", "player_columns"
UNKNOWN = ""
SAMPLE = 500  # filled cells, on which a column's content is judged

COMMON = {"match", "date", "time", "game", "forfeit", "friendly", "low_wins"}
USED = {
    PLAYER_ROWS: COMMON | {"player", "score", "place", "team", "winner", "result", "anonymous"},
    SIDES: COMMON | {"winner", "result", "draw"},
    WINNER_LOSER: COMMON | {"winner", "loser", "winner_score", "loser_score", "draw"},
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
        self._number_sides()
        self._keep_strongest()
        self.layout = self._layout()
        if self.layout:
            self._fit_to_layout()

    def all(self, role: str) -> list[int]:
        return [index for index, each in enumerate(self.roles) if each == role]

    def one(self, role: str) -> int | None:
        return self.roles.index(role) if role in self.roles else None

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

    def _share(self, index: int, fits: Callable[[str], Any]) -> float:
        """How much of a column's content fits; 0 for an empty one."""
        cells, fitting = Counter(self._sample(index)), 0
        cells = Counter({cell: count for cell, count in cells.items() if not is_nothing(cell)})
        for cell, count in cells.items():
            try:
                fitting += count * bool(fits(cell))
            except UnreadableError:
                continue
        return fitting / max(cells.total(), 1)

    def _guessed(self, *roles: str) -> list[int]:
        return [index for index, role in enumerate(self.roles) if role in roles and index not in self._chosen]

    def _correct_by_content(self) -> None:
        """Time may be a duration, Place a pub, Game a number, and Players a count."""
        for index in self._guessed("time"):
            if "date" not in self.roles and self._share(index, lambda cell: len(cell) > 7 and parse_date(cell)):
                self.roles[index] = "date"
            elif not self._share(index, parse_time):
                self.roles[index] = IGNORE
        for index in self._guessed("place"):
            if self._sample(index) and not self._share(index, lambda cell: is_number(cell) or parse_place(cell)):
                self.roles[index] = IGNORE
        for index in self._guessed("game"):
            if "match" not in self.roles and self._share(index, lambda cell: re.fullmatch(r"\d{1,3}", cell)):
                self.roles[index] = "match" if self._share(index, str.isdigit) == 1 else "game"
        for index in self._guessed("player"):
            if header_word(self.headers[index]) in ("players", "игроки") and self._share(index, is_number) == 1:
                self.roles[index] = IGNORE
        if not any(re.match("score|place|result|winner", role) for role in self.roles):
            # With no other result, the numbers under "White" or "Player 1" are that player's.
            for index in self._guessed(*(role for role in self.roles if role.startswith("player"))):
                if self._share(index, is_number) == 1:
                    self.roles[index] = UNKNOWN
        for index in self._guessed("match"):
            is_counter = header_word(self.headers[index]) in ROW_COUNTERS
            if not self._sample(index) or (is_counter and "player" in self.roles and self._counts_rows(index)):
                self.roles[index] = IGNORE

    def _counts_rows(self, index: int) -> bool:
        return len({row[index] for row in self._rows}) == len(self._rows)

    def _number_sides(self) -> None:
        """For "Player, Score, Player, Score", "Player, Opponent" and "Winner, Score, Loser, Score"."""
        players = self._same_headers("player")
        if len(players) > 1 or ("player2" in self.roles and "player1" not in self.roles):
            self._reassign(players, [f"player{number + 1}" for number in range(len(players))])
        sides = list(dict.fromkeys(role for role in self.roles if re.fullmatch(r"player\d+", role)))
        duel = list(dict.fromkeys(role for role in self.roles if role in ("winner", "loser")))
        for kind in "score", "place":
            repeated = self._same_headers(kind)
            if len(repeated) == len(sides) > 1:
                self._reassign(repeated, [side.replace("player", kind) for side in sides])
            elif f"{kind}2" in self.roles and f"{kind}1" not in self.roles and len(repeated) == 1:
                self._reassign(repeated, [f"{kind}1"])
            elif kind == "score" and len(repeated) == len(duel) == 2:
                self._reassign(repeated, [f"{side}_score" for side in duel])

    def _same_headers(self, role: str) -> list[int]:
        guessed = self._guessed(role)
        return [index for index in guessed if self._ranks[index] == min(self._ranks[each] for each in guessed)]

    def _reassign(self, indexes: list[int], roles: list[str]) -> None:
        for index, role in zip(indexes, roles, strict=True):
            self.roles[index] = role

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
        unknown = self._guessed(UNKNOWN)
        texts = [index for index in unknown if self._share(index, lambda cell: not is_number(cell)) > 0.5]
        if self.sides or any(len(self._sample(index)) > min(len(self._rows), SAMPLE) / 2 for index in texts):
            return ""
        return PLAYER_COLUMNS if sum(self._share(index, is_number) >= 0.5 for index in unknown) > 1 else ""

    def _fit_to_layout(self) -> None:
        if self.layout == PLAYER_COLUMNS:
            own = "own_place" if "own_place" in self.roles else "own_score"
            for index in self._guessed(UNKNOWN):
                self.roles[index] = own if self._share(index, is_number) else IGNORE
        if self.layout == SIDES and "result" not in self.roles and "score1" not in self.roles:
            for index in self._guessed("score"):
                self.roles[index] = "result" if self._share(index, parse_score_line) else IGNORE
        if self.layout == PLAYER_ROWS:
            self._fit_player_rows()
        for index, role in enumerate(self.roles):
            if role not in USED[self.layout] and not (self.layout == SIDES and SIDE_ROLE.fullmatch(role)):
                self.roles[index] = IGNORE

    def _fit_player_rows(self) -> None:
        if "match" not in self.roles:
            for index in self._guessed(IGNORE):
                if header_word(self.headers[index]) in SUBDIVISIONS and self._sample(index):
                    self.roles[index] = "match"
        for index in self._guessed("result"):
            # A number there could be points or a place.
            if self._share(index, lambda cell: is_number(cell) and cell not in ("0", "1", "0.5", "0,5", "½")):
                self.roles[index] = IGNORE

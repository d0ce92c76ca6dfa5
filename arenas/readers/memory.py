"""What a community's earlier imports tell the readers: the choices made for its sheets, and its names.

Headers and rows may hold names, so they are kept only as digests.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from operator import eq
from typing import Any, NotRequired, TypedDict

from django.utils.translation import gettext as _

from arenas.readers.headers import is_shared
from arenas.readers.records import Options, Reading
from arenas.readers.tables import HEADER_WITHIN, Row, Table
from communities.names import name_key, spelling_key

# These hold for any sheet with the same headers.
BY_HEADERS = ("date_order",)
# These too, unless it is given another game, in which 0 may be a score.
BY_GAME = "level_scores", "absent"
# These hold only when its rows show it to be the same sheet: two games' sheets may well have the same headers.
BY_ROWS = "game", "game_from_tab", "low_wins", "timezone", "decimal", "split_teams", "keep_contradictions"
END_ROWS = 10  # a sheet grows at one end, and is known by the other
UNSET = Options()


class Choices(TypedDict):
    columns: list[str]
    roles: dict[str, str]  # by column
    options: dict[str, Any]
    first_rows: list[str]
    last_rows: list[str]  # from the bottom up
    skipped_tabs: list[str]
    matches: int
    batch: NotRequired[int]  # the import that made them


@dataclass(frozen=True)
class Memory:
    sheets: Sequence[Choices] = ()  # newest first
    words: frozenset[str] = field(default_factory=frozenset)  # of its names, where they are not ASCII


def recall(table: Table, options: Options, memory: Memory, reading: Reading) -> Options:
    """The options for this sheet: those given, and where none is, what was chosen before."""
    candidates = [_columns(row) for row in table.rows[:HEADER_WITHIN]] if memory.sheets else []
    found = []
    for choices in memory.sheets:
        wanted = set(choices["columns"])
        if (start := next((n for n, columns in enumerate(candidates) if wanted <= columns.keys()), None)) is not None:
            found.append((_rows_in_common(choices, table.rows[start + 1 :], candidates[start]), start, choices))
    if not found:
        return options
    reading.earlier_rows, start, choices = next((each for each in found if each[0]), found[0])
    reading.earlier_matches = choices["matches"]
    reading.earlier_imports = {each["batch"] for common, _start, each in found if common}
    if options.forget_choices:
        return options
    names = list(BY_HEADERS)
    if reading.earlier_rows:
        names += *BY_GAME, *BY_ROWS
        reading.has_new_direction = options.low_wins not in (None, choices["options"].get("low_wins"))
    elif not options.game or name_key(options.game) == name_key(choices["options"].get("game", options.game)):
        names += BY_GAME
    recalled = {
        name: value
        for name, value in choices["options"].items()
        if name in names and getattr(options, name) == getattr(UNSET, name)
    }
    reading.may_reorder_dates = "date_order" in recalled and not reading.earlier_rows
    roles = _recalled_roles(choices, table.rows[start], candidates[start], options)
    if reading.earlier_rows:
        reading.choices["skipped_tabs"] = choices["skipped_tabs"]
    if shown := "; ".join(f"{name}={value}" for name, value in [*roles.items(), *recalled.items()]):
        message = _("What was chosen for these headers before is used again: %(choices)s.")
        reading.note(message % {"choices": shown[:500]}, option="forget_choices")
    return replace(options, roles=roles | options.roles, **recalled)


def choices_of(header: Row, rows: Sequence[Row], options: Options, matches: int) -> Choices:
    columns = _columns(header)
    first, last = _ends(rows, list(columns.values()))
    return {
        "columns": list(columns),
        "roles": {key: role for key, index in columns.items() if (role := _chosen(header, index, options))},
        "options": {
            name: value
            for name in (*BY_HEADERS, *BY_GAME, *BY_ROWS)
            if (value := getattr(options, name)) != getattr(UNSET, name)
        },
        "first_rows": first,
        "last_rows": last,
        "skipped_tabs": [],
        "matches": matches,
    }


def digest(text: str) -> str:
    return blake2b(spelling_key(text).encode(errors="replace"), digest_size=6).hexdigest()


def _columns(header: Row) -> dict[str, int]:
    """Each column's index, by the digest of its header. Equal headers are counted off."""
    seen: Counter[str] = Counter()
    columns = {}
    for index in range(max((n + 1 for n, cell in enumerate(header) if cell), default=0)):
        key = digest(header[index])
        seen[key] += 1
        columns[f"{key}.{seen[key]}"] = index
    return columns


def _chosen(header: Row, index: int, options: Options) -> str:
    key = name_key(header[index])
    by_header = (role for title, role in options.roles.items() if name_key(title) == key)
    return options.roles.get(f"#{index + 1}") or next(by_header, "")


def _recalled_roles(choices: Choices, header: Row, columns: dict[str, int], options: Options) -> dict[str, str]:
    taken = {role for role in options.roles.values() if not is_shared(role)}
    repeats = Counter(map(name_key, header))
    roles = {}
    for key, role in choices["roles"].items():
        index = columns[key]
        if role not in taken and not _chosen(header, index, options):
            is_unique = header[index] and repeats[name_key(header[index])] == 1
            roles[header[index] if is_unique else f"#{index + 1}"] = role
    return roles


def _ends(rows: Sequence[Row], indexes: list[int]) -> tuple[list[str], list[str]]:
    def digests(some: Sequence[Row]) -> list[str]:
        return [digest("|".join(row[index] if index < len(row) else "" for index in indexes)) for row in some]

    return digests(rows[:END_ROWS]), digests(rows[: -END_ROWS - 1 : -1])


def _rows_in_common(choices: Choices, rows: Sequence[Row], columns: dict[str, int]) -> int:
    """At one end of the sheet, and 0 unless they are at least half of that end."""
    first, last = _ends(rows, [columns[key] for key in choices["columns"]])
    common = max(sum(map(eq, first, choices["first_rows"])), sum(map(eq, last, choices["last_rows"])))
    return common if common * 2 >= len(choices["first_rows"]) else 0

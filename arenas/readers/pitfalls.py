"""Sheets whose headers fit a layout, but which would be misread in it. Choosing a role overrules each doubt."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from django.utils.translation import gettext as _

from arenas.readers.columns import PLAYER_ROWS, SAMPLE, WINNER_LOSER, Columns
from arenas.readers.headers import IGNORE, guess_role
from arenas.readers.numbers import PLAIN, is_nothing, is_number, parse_score, parse_score_line
from arenas.readers.records import Memo
from arenas.readers.tables import Row
from communities.names import name_key

SWISS_ROUND = re.compile(r"\d{1,3} ?[wbбч] ?[10½=+-]|[wld] ?\d{1,3}")  # "12w1": beat number 12 with white


def find_pitfall(columns: Columns, rows: Sequence[Row]) -> tuple[str, int] | None:
    """The reason, and the column whose role the user must choose to go on."""
    rows = rows[:SAMPLE]
    seating = "player", "own_score", "own_place", "winner"
    if not columns.has_chosen(*seating) and _is_standings(columns, rows):
        message = _("This is a crosstable or a table of standings. List the matches instead, one to a row.")
        return message, columns.guessed(*seating)[0]
    if not columns.has_chosen(*seating) and _is_running_figures(rows, columns.all("own_score")):
        message = _("These look like ratings or running totals, not the scores of matches.")
        return message, columns.all("own_score")[0]
    if (index := _unseated_column(columns, rows)) is not None:
        message = _("The column “%(header)s” names players, but has no role. Give it one, or have it ignored.")
        return message % {"header": columns.title(index)[:40]}, index
    return None


def filler(rows: Sequence[Row], indexes: list[int]) -> str:
    """A value that fills half of nearly every row of the players' columns, as a code for absence would."""
    cells = [[row[index] for index in indexes] for row in rows[:SAMPLE]]
    if len(indexes) < 4 or len(cells) < 3:
        return ""
    ((value, _count),) = Counter(chain.from_iterable(cells)).most_common(1)
    filled = sum(row.count(value) * 2 >= len(indexes) for row in cells)
    return value if is_number(value) and filled >= 0.75 * len(cells) else ""


def _is_running_figures(rows: Sequence[Row], indexes: list[int]) -> bool:
    """Totals never fall. Ratings creep, and stand still for whoever did not play, or add up to a constant."""
    figure = Memo(_figure)
    table = [[figure[row[index]] for index in indexes] for row in rows]
    steps = [
        (before, after - before)
        for above, below in pairwise(table)
        for before, after in zip(above, below, strict=True)
        if before is not None and after is not None
    ]
    changes = [change for _before, change in steps if change]
    if len(steps) < 8 or len(changes) < len(rows) - 2 or len(rows) < 4:
        return False
    if len(rows) > 5 and min(changes) > 0:
        return True
    creeps = all(abs(change) <= 0.1 * before for before, change in steps)
    sums = [sum(filter(None, row)) for row in table]
    return creeps and (len(changes) < 0.7 * len(steps) or max(sums) - min(sums) <= len(indexes) < min(sums) / 500)


def _figure(cell: str) -> float | None:
    return parse_score(cell, ".") if len(cell) < 30 and PLAIN.fullmatch(cell) and "e" not in cell else None


def _is_standings(columns: Columns, rows: Sequence[Row]) -> bool:
    if columns.layout == WINNER_LOSER:
        tallies = columns.guessed("winner", "loser")
        has_players = any((guess_role(header) or [""])[0] == "player" for header in columns.headers)
        return has_players and bool(tallies) and all(columns.share(index, is_number) == 1 for index in tallies)
    if len(rows) < 2 or columns.sides or columns.has_chosen("match"):
        return False
    spare = columns.guessed(IGNORE)
    rounds = [index for index in spare if columns.share(index, lambda cell: SWISS_ROUND.fullmatch(cell.lower())) > 0.5]
    return (columns.layout == PLAYER_ROWS and len(rounds) > 1) or _has_empty_diagonal(columns, rows, spare)


def _has_empty_diagonal(columns: Columns, rows: Sequence[Row], spare: list[int]) -> bool:
    """Whether each row has a column headed with its name or number, and no result there alone."""
    headed = {name_key(header): index for index, header in enumerate(columns.headers) if header}
    labels = [[name_key(row[index]) for row in rows] for index in [*columns.all("player"), *spare][:5]]
    for keys in [*labels, [str(number + 1) for number in range(len(rows))]]:
        if len(set(keys)) == len(rows) and headed.keys() >= set(keys):
            own = (row[headed[key]] for row, key in zip(rows, keys, strict=True))
            if not any(is_number(cell) or parse_score_line(cell) for cell in own):
                return True
    return False


def _unseated_column(columns: Columns, rows: Sequence[Row]) -> int | None:
    """A column of people who play in other rows, but never in their own: team-mates or opponents, most likely."""
    seats = [index for index, role in enumerate(columns.roles) if re.fullmatch(r"player\d*|winner|loser", role)]
    tables = [{name_key(row[index]) for index in seats} for row in rows]
    players = {key for key in set().union(*tables) if not (is_nothing(key) or is_number(key))}
    for index in columns.guessed(IGNORE) if players else ():
        if (guess_role(columns.headers[index]) or [""])[0] != IGNORE:
            cells = [(name_key(row[index]), table) for row, table in zip(rows, tables, strict=True) if row[index]]
            named = [key in table for key, table in cells if key in players]
            if len(named) * 2 >= len(cells) > 0 and sum(named) * 20 < len(named):
                return index
    return None

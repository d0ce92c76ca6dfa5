"""Writing rows as CSV or XLSX, so that no text is ever taken for a formula."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# Where a spreadsheet may begin a cell. One that expects another separator pays no heed to our quotes.
CELL_START = r"(?<![^;\t\r\n])"
# Text that already starts like guarded text is guarded too, so that reading takes off exactly what writing put on.
FORMULA = r"""(?=(?:['"]|[^\S\t\r\n])*[=+\-@＝＋－＠])"""
UNGUARDED = re.compile(rf"{CELL_START}{FORMULA}|^(?='*[\t\r])")
GUARD = re.compile(rf"{CELL_START}'{FORMULA}|^'(?='*[\t\r])")
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
MOST_XLSX_ROWS = 1_048_576

Rows = Iterable[Sequence[Any]]


def guarded(text: str) -> str:
    return UNGUARDED.sub("'", text)


def unguarded(text: str) -> str:
    return GUARD.sub("", text) if "'" in text else text


def csv_chunks(rows: Rows) -> Iterator[str]:
    """Numbers are written unrounded, and None as an empty cell."""
    rows = iter(rows)
    while batch := list(islice(rows, 2000)):
        cell = cache(_csv_text)
        yield "".join(
            ",".join([cell(value) if type(value) is str else "" if value is None else str(value) for value in row])
            + "\n"
            for row in batch
        )


def check_xlsx_rows(count: int) -> None:
    if count > MOST_XLSX_ROWS:
        raise ValidationError(_("There are more rows than a workbook holds. Export CSV instead."))


def write_xlsx(rows: Rows, target: IO[bytes]) -> None:
    import xlsxwriter  # slow to import, and seldom needed

    with xlsxwriter.Workbook(target, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 20, 20)
        for number, row in enumerate(rows):
            check_xlsx_rows(number + 1)
            for column, value in enumerate(row):
                if value not in (None, ""):
                    (sheet.write_string if isinstance(value, str) else sheet.write_number)(number, column, value)


def _csv_text(text: str) -> str:
    """The csv module quotes only for its own separator and line ending."""
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text

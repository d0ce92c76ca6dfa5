"""Writing rows as CSV or XLSX, so that no text is ever taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# Text that already starts like guarded text is guarded too, so that reading takes off exactly what writing put on.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
MOST_XLSX_ROWS = 1_048_576

Rows = Iterable[Sequence[Any]]


def guarded(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def csv_chunks(rows: Rows) -> Iterator[str]:
    """Numbers are written unrounded, and None as an empty cell."""
    rows = iter(rows)
    while batch := list(islice(rows, 2000)):
        buffer = io.StringIO()
        csv.writer(buffer, lineterminator="\n").writerows(map(_csv_cells, batch))
        yield buffer.getvalue()


def write_xlsx(rows: Rows, target: IO[bytes]) -> None:
    import xlsxwriter  # slow to import, and seldom needed

    with xlsxwriter.Workbook(target, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 20, 20)
        for number, row in enumerate(rows):
            if number == MOST_XLSX_ROWS:
                raise ValidationError(_("There are more rows than a workbook holds. Export CSV instead."))
            for column, value in enumerate(row):
                if value not in (None, ""):
                    (sheet.write_string if isinstance(value, str) else sheet.write_number)(number, column, value)


def _csv_cells(row: Sequence[Any]) -> list[Any]:
    return [guarded(value) if type(value) is str and value else value for value in row]

"""Rows of text from the tabs of an XLSX workbook."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import Any
from zipfile import BadZipFile

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from arenas.readers.numbers import EITHER_WAY
from arenas.readers.records import Memo, UnreadableError
from arenas.readers.tables import Table, check_size
from arenas.readers.workbook_sizes import check_unpacked_size


class Workbook:
    def __init__(self, content: bytes) -> None:
        with _refusing_damage():
            check_unpacked_size(content)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.tabs = [sheet.name for sheet in sheets]
        self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    def table(self, tab: str) -> Table:
        with _refusing_damage():
            sheet = self._book.get_sheet_by_name(tab, load_merged_cells=True)
            cells: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            self._fill_merged(cells, sheet.merged_cell_ranges or [])
        table, stripped = Table(), Memo(str.strip)
        for line, values in enumerate(cells, 1):
            if any(row := tuple([stripped[each if type(each) is str else _text(each)] for each in values])):
                table.rows.append(row)
                table.lines.append(line)
            values.clear()
        return table

    @staticmethod
    def _fill_merged(cells: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
        """A date merged down the rows of an evening is the date of each."""
        filled = 0
        for (top, left), (bottom, right) in ranges:
            for row in cells[top : bottom + 1]:
                for column in range(left, min(right + 1, len(row))):
                    row[column] = cells[top][left]
                filled += 1 + max(min(right, len(row)) - left, 0)
            check_size(filled // 1000, 1000)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        damage = CalamineError, BadZipFile, zlib.error, ValueError, RuntimeError, EOFError, OSError, OverflowError
        # A panic in the Rust library arrives as a BaseException whose class cannot be imported.
        if isinstance(error, damage) or type(error).__name__ == "PanicException":
            raise UnreadableError(
                _("This is not an XLSX workbook, or it is damaged. Save it as XLSX or CSV.")
            ) from None
        raise


def _text(value: Any) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A stored 1.234 is never thousands.
        return text + "0" if EITHER_WAY.fullmatch(text) else text
    if isinstance(value, date | time):
        return value.isoformat()
    return value.value if isinstance(value, CellError) else str(value)

"""What a workbook would grow to in memory, told from its XML before the library loads it."""

import io
import re
from collections import Counter
from itertools import pairwise
from zipfile import BadZipFile, ZipFile

from django.utils.translation import gettext as _

from arenas.readers import limits
from arenas.readers.records import UnreadableError, too_large
from arenas.readers.tables import check_size

# Not `<c r="A1" s="2"/>`: a cell that is only formatted is not loaded.
FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,5})(\d{1,12})["'][^<>/]{0,200}+>""")
UNADDRESSED_CELL = re.compile(rb"[<:]c(?=[\s/>])(?![^<>]{0,200}\sr\s*=)")
ROW_OR_CELL = re.compile(
    rb"""[<:](?:(?P<row>row)|c)(?=[\s/>])"""
    rb"""(?:[^<>]{0,200}?\sr\s*=\s*["'](?P<address>[A-Za-z]{0,5}(?P<number>\d{1,12})))?"""
    rb"[^<>/]{0,200}+(?P<empty>/)?"
)
SHARED_TEXT = re.compile(rb"<(?:\w{1,20}:)?si[\s/>]")
SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]{0,200}+>\s*+<(?:\w{1,20}:)?v>(\d{1,9})""")


def check_unpacked_size(content: bytes) -> None:
    with ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > limits.MAX_BYTES or len(parts) > limits.MAX_PARTS:
            raise too_large()
        if "xl/workbook.xml" not in archive.namelist():
            raise BadZipFile
        lengths, uses, cells, values = [], Counter[bytes](), 0, 0
        for part in parts:
            with archive.open(part) as file:
                # With a size, a part that understates its own is never unpacked further.
                xml = file.read(part.file_size)
            if part.filename.lower().endswith("sharedstrings.xml"):
                lengths = _shared_lengths(xml)
            elif b"sheetData" in xml:
                rows, columns, filled = _grid(xml)
                check_size(rows, columns)
                cells, values = cells + rows * columns, values + filled
                uses.update(found[1] for found in SHARED_CELL.finditer(xml))
    # Each cell gets its own copy of a text that the file holds once.
    if sum(lengths[int(text)] * count for text, count in uses.items() if int(text) < len(lengths)) > limits.MAX_BYTES:
        raise too_large()
    if cells > min(max(limits.MAX_SPARSE_CELLS, values * limits.MAX_CELLS_PER_VALUE), limits.MAX_CELLS):
        raise UnreadableError(_("Its cells lie too far apart. Delete those outside the table, or save it as CSV."))


def _shared_lengths(xml: bytes) -> list[int]:
    if xml.count(b"si>") + xml.count(b"si/>") > 2 * limits.MAX_ROWS:
        raise too_large()
    starts = [found.start() for found in SHARED_TEXT.finditer(xml)]
    return [max(end - start - len(b"<si><t></t></si>"), 0) for start, end in pairwise([*starts, len(xml)])]


def _grid(xml: bytes) -> tuple[int, int, int]:
    """A tab's rows, columns and filled cells."""
    letters: Counter[bytes] = Counter()
    rows = 0
    for found in FILLED_CELL.finditer(xml):
        letters[found[1]] += 1
        rows = max(rows, int(found[2]))
    columns, filled = max(map(_column_number, letters), default=0), letters.total()
    if not UNADDRESSED_CELL.search(xml):
        return rows, columns, filled
    # Such a cell follows the one before it, and a row with no number likewise.
    row = run = longest_run = 0
    for tag in ROW_OR_CELL.finditer(xml):
        if tag["row"]:
            row, run = int(tag["number"] or row + 1), 0
        elif not tag["address"]:
            run += 1
            rows, longest_run, filled = max(rows, row), max(longest_run, run), filled + (not tag["empty"])
    return rows, columns + longest_run, filled


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))

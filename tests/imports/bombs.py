"""Files that cost far more to read than their size suggests. Each is made on demand."""

import io
import zipfile

from tests.imports.helpers import as_xlsx

SHEET = "xl/worksheets/sheet1.xml"
PGN_GAME = b'[White "A"]\n[Black "B"]\n[Result "1-0"]\n[Date "2025.01.01"]\n\n'


def workbook(rows, text="x"):
    """With these `<row>` elements, and one shared string."""
    parts = {
        SHEET: f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>",
    }
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(as_xlsx(A=[["x"]]))) as plain,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book,
    ):
        for name in plain.namelist():
            book.writestr(name, parts.get(name) or plain.read(name))
    return file.getvalue()


def one_text_in_many_cells(cell='<c t="s"><v>0</v></c>'):
    return workbook(f"<row>{cell * 100}</row>" * 1000, "x" * 32_000)


def far_corner():
    return workbook('<row r="1"><c r="A1"><v>1</v></c></row><row r="15000"><c r="BXX15000"><v>1</v></c></row>')


def unaddressed_corner():
    return workbook(f'<row><c><v>1</v></c></row><row r="15000">{"<c/>" * 1990}<c><v>1</v></c></row>')


# By name: how to make it, and a word of its refusal.
BOMBS = {
    "one text in many cells": (one_text_in_many_cells, "after unpacking"),
    "a cell in the far corner": (far_corner, "too far apart"),
    "one with no address": (unaddressed_corner, "too far apart"),
    "padded elements": (lambda: b"<plays>" + b"<a/>".ljust(21) * 1_000_000 + b"</plays>", "damaged"),
    "commas": (lambda: b"," * 99_000_000, "at most"),
    "fewer commas": (lambda: b"," * 29_000_000, "too long"),
    "a row of many lines": (lambda: b'"\n",,,,,,,,,' * 2_000_000, "too long"),
    "line ends": (lambda: b"\n" * 50_000_000, "at most"),
    "empty plays": (lambda: b'{"plays":[' + b"{}," * 30_000_000 + b"{}]}", "far more entries"),
    "numbers": (lambda: b'{"plays":[' + b"0.5," * 10_000_000 + b"0]}", "far more entries"),
    "an archive of lists": (lambda: b'{"format":"leaguehall-archive","x":[' + b"[]," * 10_000_000, "far more entries"),
    "empty elements": (lambda: b"<plays>" + b"<a/>" * 10_000_000, "far more entries"),
    "attributes": (lambda: b"<plays " + b'a="" ' * 10_000_000, "far more entries"),
    "plays with no players": (lambda: b"<plays>" + b'<play id="" date="2025-01-01"/>' * 1_000_000, "at most"),
    "variations": (lambda: PGN_GAME + b"(" * 40_000_000, "far more entries"),
    "an endless game": (lambda: PGN_GAME + b"e4 " * 10_000_000, "at most"),
    "games": (lambda: (PGN_GAME + b"1-0\n\n") * 300_000, "at most"),
}

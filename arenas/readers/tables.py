"""Rows of text from a CSV or TSV file, and the header among them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from django.utils.translation import gettext as _

from arenas.readers import limits
from arenas.readers.headers import IGNORE, guess_role
from arenas.readers.records import Memo, Options, Problem, UnreadableError
from arenas.spreadsheets import unguarded
from communities.names import name_key

SEPARATORS = ",;\t|"
LINE = re.compile(r"(?!\Z)[^\r\n]*(?:\r\n?|\n)?")
HEADER_WITHIN = 50  # rows

Row = tuple[str, ...]


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)  # none is empty
    lines: list[int] = field(default_factory=list)
    usual_decimal: str = "."  # what to make of 1.234 when no other cell tells
    damaged: dict[int, Problem] = field(default_factory=dict)  # by line


def read_table(text: str, options: Options) -> Table:
    if declared := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda each: _fitness(text[:200_000], each, options))
    table = Table(usual_decimal="." if separator == "," else "")
    cell, width = Memo(lambda raw: unguarded(raw.strip())).__getitem__, 0
    for line, last_line, raw in _rows(text, separator):
        if any(raw) and any(row := tuple(map(cell, raw))):
            table.rows.append(row)
            table.lines.append(line)
            if last_line > line and _has_swallowed_rows(raw, separator, width):
                raise UnreadableError(_("A quotation mark opens here and is not closed."), line)
            if len(row) > width or not len(table.rows) % 4096:
                width = max(width, len(row))
                check_size(len(table.rows), width)
    check_size(len(table.rows), width)
    _mark_overlong_rows(table, options)
    return table


def check_size(rows: int, columns: int) -> None:
    if rows > limits.MAX_ROWS or columns > limits.MAX_COLUMNS or rows * columns > limits.MAX_CELLS:
        raise too_many_cells()


def too_many_cells() -> UnreadableError:
    message = _("A sheet has at most %(rows)d rows, %(columns)d columns and %(cells)d cells. Split it.")
    return UnreadableError(
        message % {"rows": limits.MAX_ROWS, "columns": limits.MAX_COLUMNS, "cells": limits.MAX_CELLS}
    )


def too_long_a_row(line: int = 0) -> UnreadableError:
    return UnreadableError(_("A row or a cell is too long, or a quotation mark is not closed."), line)


def header_index(rows: Sequence[Row], options: Options) -> int:
    """Titles and remarks may stand above the header."""
    fitness = _header_fitness(options)
    return max(range(min(len(rows), HEADER_WITHIN)), key=lambda index: fitness(rows[index]))


def is_data(row: Row) -> bool:
    """Whether the best candidate for a header is a match, and so the sheet has none."""
    has_date = any(re.match(r"\d{1,4}([-./])\d\d?\1\d", cell) for cell in row)
    return has_date and not any(guess_role(cell) and not re.search(r"\d", cell) for cell in row)


def _header_fitness(options: Options) -> Callable[[Sequence[str]], tuple[int, int]]:
    mapped = {name_key(header) for header in options.roles}
    role = Memo(lambda cell: cell if name_key(cell) in mapped else (guess_role(cell) or [IGNORE])[0])

    def fitness(row: Sequence[str]) -> tuple[int, int]:
        cells = {cell.strip() for cell in row[: limits.MAX_COLUMNS]} - {""}
        figures = sum(bool(re.match(r"[-+]?\d[\d\W]*$|\d{4}-\d\d-", cell)) for cell in cells)
        roles = len({role[cell] for cell in cells} - {IGNORE})
        return (max(roles - figures, 0) if len(cells) > 1 else 0), len(cells) - figures

    return fitness


def _fitness(sample: str, separator: str, options: Options) -> tuple[int, int]:
    """A separator is right if it gives a header, or failing that, rows of one width."""
    rows: list[list[str]] = []
    with suppress(UnreadableError):
        rows.extend(islice((row for *_lines, row in _rows(sample, separator) if any(row)), HEADER_WITHIN))
    roles = max(map(_header_fitness(options), rows), default=[0])[0]
    return roles, max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _rows(text: str, separator: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each row, after its first and last line."""
    previous = length = 0

    def lines() -> Iterator[str]:
        nonlocal length
        for line in LINE.finditer(text):
            length += line.end() - line.start()
            if length > limits.MAX_MATCH_LENGTH:
                raise csv.Error
            yield line[0]

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=separator != " ")
    try:
        for row in reader:
            yield previous + 1, reader.line_num, row
            previous, length = reader.line_num, 0
    except csv.Error:
        raise too_long_a_row(previous + 1) from None


def _has_swallowed_rows(row: list[str], separator: str, width: int) -> bool:
    return any(line.count(separator) >= max(width - 2, 2) for cell in row for line in cell.splitlines()[1:])


def _mark_overlong_rows(table: Table, options: Options) -> None:
    """A separator inside an unquoted cell shifts the rest of its row, which may still look like a result."""
    if not table.rows:
        return
    start = header_index(table.rows, options)
    header = table.rows[start]
    named = max(index for index, cell in enumerate(header) if cell) + 1
    for line, row in zip(table.lines[start:], table.rows[start:], strict=True):
        if len(row) > len(header) and any(row[named:]):
            message = _("The row has more cells than the header. Put quotes around a cell that contains the separator.")
            table.damaged[line] = Problem(message, line, value=next(filter(None, row[named:])))

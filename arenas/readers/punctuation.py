"""Refusing a text file before it is decoded or parsed.

A parser's cost follows the number of values, not of bytes, and counting the marks between them is nearly free.
"""

from django.utils.translation import gettext as _

from arenas.readers import limits
from arenas.readers.records import UnreadableError, too_many_matches
from arenas.readers.tables import SEPARATORS, too_long_a_row, too_many_cells

FREE_MARKS = 500_000  # so few cost little, however closely they stand


def check_sheet(content: bytes) -> None:
    lines = max(content.count(b"\n"), content.count(b"\r"))
    # Each row may be followed by an empty one.
    if lines > 2 * limits.MAX_ROWS or max(map(content.count, SEPARATORS.encode())) > limits.MAX_CELLS:
        raise too_many_cells()
    if len(content) > (lines + 1) * 4 * limits.MAX_MATCH_LENGTH:
        raise too_long_a_row()


def check_json(content: bytes) -> None:
    _check_density(content, b"{[", 20)
    _check_density(content, b",", 8)


def check_xml(content: bytes) -> None:
    _check_density(content, b"<", 20)
    _check_density(content, b"=", 8)
    if content.count(b"<play ") > limits.MAX_MATCHES:
        raise too_many_matches()


def check_pgn(content: bytes) -> None:
    _check_density(content, b"[{(;\n", 5)
    if content.count(b"[White ") > limits.MAX_MATCHES:
        raise too_many_matches()


def _check_density(content: bytes, marks: bytes, bytes_per_mark: int) -> None:
    """`bytes_per_mark` is less than in any real export."""
    if sum(map(content.count, marks)) > FREE_MARKS + len(content) // bytes_per_mark:
        raise UnreadableError(_("It has far more entries than a file of results of this size could have."))

"""From a file's bytes to its readings. What a file is, is told by its content and not by its name."""

import gc
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import chardet
from django.utils.translation import gettext as _

from arenas.archives.reading import read_archive
from arenas.archives.sections import FORMAT
from arenas.readers import columns, limits, punctuation
from arenas.readers.bgg import is_refusal, read_bgg
from arenas.readers.bgstats import read_bgstats
from arenas.readers.logs import games_won_low
from arenas.readers.match_rows import MatchRows, PlayerColumns, WinnerLoser
from arenas.readers.pgn import FIRST_TAG, read_pgn
from arenas.readers.player_rows import PlayerRows
from arenas.readers.records import File, Options, Problem, Reading, UnreadableError, too_large
from arenas.readers.sheets import Sheet
from arenas.readers.side_rows import Sides
from arenas.readers.tables import Table, read_table
from arenas.readers.workbooks import Workbook
from communities.names import name_key

LAYOUTS: dict[str, Callable[[Sheet], PlayerRows | MatchRows]] = {
    columns.PLAYER_ROWS: PlayerRows,
    columns.SIDES: Sides,
    columns.WINNER_LOSER: WinnerLoser,
    columns.PLAYER_COLUMNS: PlayerColumns,
}
# What spreadsheets save in. On a few names, the rarer encodings would win by chance.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"),
)
DIRECTION_SAMPLE = 2000  # matches
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WORTH_COLLECTING = 100_000  # seats


def read_files(files: Iterable[File], options: Options) -> Iterator[list[Reading]]:
    """Each file's readings."""
    width = 0
    for name, content in files:
        readings = read_file(name, content, options)
        width += sum(len(reading.columns) for reading in readings)
        if width > limits.MAX_TOTAL_COLUMNS:
            message = _("An import has at most %(limit)d columns in all its files and tabs. Split it.")
            readings = [Reading(name, refusal=Problem(message % {"limit": limits.MAX_TOTAL_COLUMNS}))]
        if sum(reading.seats for reading in readings) > WORTH_COLLECTING:
            gc.collect()  # A sheet is in cycles with its caches, and the next step needs its memory.
        yield readings


def read_file(name: str, content: bytes, options: Options) -> list[Reading]:
    """One reading, or one for each tab of a workbook. What stops a reading is in its `refusal`."""
    reading = Reading(name)
    with _noting_refusal(reading):
        if len(content) > size_limit(content):
            raise too_large()
        if content.startswith(WORKBOOK_SIGNATURES):
            return _read_workbook(name, Workbook(content), options)
        _read_text(content, options, reading)
    return [reading]


def size_limit(start: bytes) -> int:
    return limits.MAX_ARCHIVE_BYTES if FORMAT.encode() in start[:100] else limits.MAX_BYTES


def _read_text(content: bytes, options: Options, reading: Reading) -> None:
    reading.encoding = (
        options.encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
    ) or ""
    if not options.encoding and not reading.encoding.lower().startswith(("utf", "ascii")):
        reading.note(_("The encoding is a guess. Check that the names look right."), 0, reading.encoding, "encoding")
    check, read = _format_of(_decode(content[:20_000], reading.encoding, "ignore").lstrip())
    check(content)
    read(_decode(content, reading.encoding), options, reading)


def _format_of(start: str) -> tuple[Callable[[bytes], None], Callable[[str, Options, Reading], None]]:
    if re.match(r'\{\s*("|\}|/|$)|\[\s*[{\[\]]', start):
        return punctuation.check_json, _read_json
    if re.match(r"<[?!a-z]", start) or "<plays " in start or is_refusal(start):
        return punctuation.check_xml, read_bgg
    if FIRST_TAG.search(start.replace("\r", "\n")):
        return punctuation.check_pgn, read_pgn
    return punctuation.check_sheet, _read_csv


def _read_csv(text: str, options: Options, reading: Reading) -> None:
    _read_sheet(read_table(text, options), options, reading)


def _read_json(text: str, options: Options, reading: Reading) -> None:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(_("The JSON is damaged."), getattr(error, "lineno", 0), value=str(error)) from None
    if isinstance(document, dict) and document.get("format") == FORMAT:
        reading.kind, reading.counts_plays, reading.archive = "archive", True, read_archive(document)
    elif isinstance(document, dict) and "plays" in document:
        read_bgstats(document, options, reading)
    else:
        raise UnreadableError(_("This JSON is neither an export from BG Stats nor an archive."))


@contextmanager
def _noting_refusal(reading: Reading) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        reading.refusal, reading.records = error.problem, []


def _decode(content: bytes, encoding: str, errors: str = "strict") -> str:
    try:
        return content.decode(encoding, errors).removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise UnreadableError(_("This is not text, or it is in another encoding."), option="encoding") from None


def _read_sheet(table: Table, options: Options, reading: Reading) -> None:
    sheet = Sheet(table, options, reading)
    sheet.prepare()
    reading.may_join_names = "team" not in sheet.columns.roles
    LAYOUTS[reading.layout](sheet).read()
    # Only pointed out: in a sheet, a place may rightly overrule the scores.
    if options.low_wins is None and "low_wins" not in sheet.columns.roles:
        for game in sorted(games_won_low(reading.records[:DIRECTION_SAMPLE]) - options.directions.keys()):
            reading.note(
                _("The winners mostly have the lowest score. Should it win in this game?"), 0, game, "low_wins"
            )


def _read_workbook(name: str, book: Workbook, options: Options) -> list[Reading]:
    """Unless tabs are chosen, those that hold matches are used. Beside dated ones, an undated tab is a summary."""
    chosen = {name_key(tab) for tab in options.tabs}
    readings = [Reading(name, tab=tab) for tab in book.tabs]
    for reading in readings:
        reading.is_used = name_key(reading.tab) in chosen if chosen else reading.tab not in book.hidden
        if reading.is_used:
            with _noting_refusal(reading):
                _read_sheet(book.table(reading.tab), options, reading)
    used = [reading for reading in readings if reading.is_used]
    if not used:
        tabs = ", ".join(f"“{tab}”" for tab in book.tabs)
        raise UnreadableError(_("None of its tabs is chosen. It has: %(tabs)s.") % {"tabs": tabs}, option="tabs")
    if not chosen:
        best = max(map(_promise, used))
        for reading in used:
            reading.is_used = _promise(reading) == best
    return readings


def _promise(reading: Reading) -> tuple[bool, bool]:
    has_rows = any(column.samples for column in reading.columns)
    is_understood = has_rows and bool(reading.layout)
    return is_understood, (is_understood and any(column.role == "date" for column in reading.columns)) or (
        has_rows and not is_understood
    )

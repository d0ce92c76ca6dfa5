"""From a file's bytes to its readings. What a file is, is told by its content and not by its name."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import chardet
from django.utils.translation import gettext as _

from arenas.archives.reading import read_archive
from arenas.archives.sections import FORMAT
from arenas.readers import columns
from arenas.readers.bgg import read_bgg
from arenas.readers.bgstats import read_bgstats
from arenas.readers.logs import games_won_low
from arenas.readers.match_rows import MatchRows, PlayerColumns, WinnerLoser
from arenas.readers.pgn import FIRST_TAG, read_pgn
from arenas.readers.player_rows import PlayerRows
from arenas.readers.records import MOST_ARCHIVE_BYTES, MOST_BYTES, Options, Reading, UnreadableError, too_large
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


def read_file(name: str, content: bytes, options: Options) -> list[Reading]:
    """One reading, or one for each tab of a workbook. What stops a reading is in its `refusal`."""
    reading = Reading(name)
    with _noting_refusal(reading):
        if len(content) > size_limit(content):
            raise too_large()
        if content.startswith(WORKBOOK_SIGNATURES):
            return _read_workbook(name, Workbook(content), options)
        _read_text(_decode(content, options, reading), options, reading)
    return [reading]


def size_limit(start: bytes) -> int:
    return MOST_ARCHIVE_BYTES if FORMAT.encode() in start[:100] else MOST_BYTES


def _read_text(text: str, options: Options, reading: Reading) -> None:
    start = text[:10_000].lstrip()
    if re.match(r'\{\s*("|\}|/|$)|\[\s*[{\]]', start):
        _read_json(text, options, reading)
    elif re.match(r"<[?!a-z]", start) or "<plays " in start:
        read_bgg(text, options, reading)
    elif FIRST_TAG.search(start.replace("\r", "\n")):
        read_pgn(text, options, reading)
    else:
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


def _decode(content: bytes, options: Options, reading: Reading) -> str:
    detected = (
        options.encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
    )
    reading.encoding = detected or ""
    if not options.encoding and not reading.encoding.lower().startswith(("utf", "ascii")):
        reading.note(_("The encoding is a guess. Check that the names look right."), 0, reading.encoding, "encoding")
    try:
        return content.decode(reading.encoding).removeprefix("\ufeff")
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

"""From a file's bytes to its readings. What a file is, is told by its content and not by its name."""

import gc
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from django.utils.translation import gettext as _

from arenas.archives.reading import read_archive
from arenas.archives.sections import FORMAT
from arenas.readers import columns, limits, punctuation
from arenas.readers.bgg import is_refusal, read_bgg
from arenas.readers.bgstats import read_bgstats
from arenas.readers.contradictions import check_agreement
from arenas.readers.encodings import decode, encoding_of, first_text, is_unicode
from arenas.readers.headers import IGNORE
from arenas.readers.logs import games_won_low
from arenas.readers.match_rows import MatchRows, PlayerColumns, WinnerLoser
from arenas.readers.memory import Memory, choices_of, digest, recall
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
SNIFFED = 20_000  # bytes
MAX_LISTED = 30  # columns
DIRECTION_SAMPLE = 2000  # matches
DIRECTION_MARGIN = 3
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WORTH_COLLECTING = 100_000  # seats


def read_files(files: Sequence[File], options: Options, memory: Memory) -> Iterator[list[Reading]]:
    """Each file's readings."""
    width = 0
    for name, content in files:
        # The code page that one file needed must not garble the others.
        is_exempt = options.encoding and len(files) > 1 and is_unicode(content)
        readings = read_file(name, content, replace(options, encoding="") if is_exempt else options, memory)
        width += sum(len(reading.columns) for reading in readings)
        if width > limits.MAX_TOTAL_COLUMNS:
            message = _("An import has at most %(limit)d columns in all its files and tabs. Split it.")
            readings = [Reading(name, refusal=Problem(message % {"limit": limits.MAX_TOTAL_COLUMNS}))]
        if sum(reading.seats for reading in readings) > WORTH_COLLECTING:
            gc.collect()  # A sheet is in cycles with its caches, and the next step needs its memory.
        yield readings


def read_file(name: str, content: bytes, options: Options, memory: Memory) -> list[Reading]:
    """One reading, or one for each tab of a workbook. What stops a reading is in its `refusal`."""
    reading = Reading(name)
    with _noting_refusal(reading):
        if len(content) > size_limit(content):
            raise too_large()
        if content.startswith(WORKBOOK_SIGNATURES):
            return _read_workbook(name, Workbook(content), options, memory)
        _read_text(content, options, memory, reading)
    return [reading]


def size_limit(start: bytes) -> int:
    return limits.MAX_ARCHIVE_BYTES if FORMAT.encode() in start[:100] else limits.MAX_BYTES


def _read_text(content: bytes, options: Options, memory: Memory, reading: Reading) -> None:
    check, read = _format_of(first_text(content, options.encoding, SNIFFED).lstrip(), memory)
    check(content)
    reading.encoding = options.encoding or encoding_of(content, memory.words, reading)
    read(decode(content, reading.encoding), options, reading)


def _format_of(start: str, memory: Memory) -> tuple[Callable[[bytes], None], Callable[[str, Options, Reading], None]]:
    if re.match(r'\{\s*("|\}|/|$)|\[\s*[{\[\]]', start):
        return punctuation.check_json, _read_json
    if re.match(r"<[?!a-z]", start) or "<plays " in start or is_refusal(start):
        return punctuation.check_xml, read_bgg
    if FIRST_TAG.search(start.replace("\r", "\n")):
        return punctuation.check_pgn, read_pgn
    return punctuation.check_sheet, partial(_read_csv, memory)


def _read_csv(memory: Memory, text: str, options: Options, reading: Reading) -> None:
    _read_sheet(read_table(text, options), options, memory, reading)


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
        reading.refusal, reading.records, reading.deleted = error.problem, [], []


def _read_sheet(table: Table, options: Options, memory: Memory, reading: Reading) -> None:
    options = reading.options = recall(table, options, memory, reading)
    sheet = Sheet(table, options, reading)
    sheet.prepare()
    reading.may_join_names = "team" not in sheet.columns.roles
    LAYOUTS[reading.layout](sheet).read()
    check_agreement(sheet)
    if sheet.start >= 0:
        header, rows = table.rows[sheet.start], table.rows[sheet.start + 1 :]
        reading.choices = {**choices_of(header, rows, options, len(reading.records)), **reading.choices}
    if unused := [f"“{each.header[:40]}”" for each in reading.columns if each.role == IGNORE and each.samples]:
        listed = ", ".join(unused[:MAX_LISTED]) + ("…" if unused[MAX_LISTED:] else "")
        reading.note(_("These columns are not imported: %(columns)s.") % {"columns": listed})
    if options.low_wins is None and "low_wins" not in sheet.columns.roles:
        _find_directions(options, reading)


def _find_directions(options: Options, reading: Reading) -> None:
    """A match or two are only pointed out: a place may rightly overrule the scores."""
    records = reading.records[:DIRECTION_SAMPLE]
    reading.likely_low_wins = games_won_low(records, DIRECTION_MARGIN)
    for game in sorted(games_won_low(records) - reading.likely_low_wins - options.directions.keys()):
        reading.note(_("The winners mostly have the lowest score. Should it win in this game?"), 0, game, "low_wins")


def _read_workbook(name: str, book: Workbook, options: Options, memory: Memory) -> list[Reading]:
    """Unless tabs are chosen, those that hold matches are used. Beside dated ones, an undated tab is a summary."""
    chosen = {name_key(tab) for tab in options.tabs}
    readings = [Reading(name, tab=tab) for tab in book.tabs]
    for reading in readings:
        reading.is_used = name_key(reading.tab) in chosen if chosen else reading.tab not in book.hidden
        if reading.is_used:
            with _noting_refusal(reading):
                _read_sheet(book.table(reading.tab), options, memory, reading)
    used = [reading for reading in readings if reading.is_used]
    if not used:
        tabs = ", ".join(f"“{tab}”" for tab in book.tabs)
        raise UnreadableError(_("None of its tabs is chosen. It has: %(tabs)s.") % {"tabs": tabs}, option="tabs")
    if chosen:
        skipped = [digest(reading.tab) for reading in readings if not reading.is_used]
        for reading in used:
            reading.choices["skipped_tabs"] = skipped
    else:
        recalled = {tab for reading in used for tab in reading.choices.get("skipped_tabs", ())}
        wanted = [reading for reading in used if digest(reading.tab) not in recalled] or used
        best = max(map(_promise, wanted))
        for reading in used:
            reading.is_used = _promise(reading) == best and any(reading is each for each in wanted)
    return readings


def _promise(reading: Reading) -> tuple[bool, bool]:
    has_rows = any(column.samples for column in reading.columns)
    is_understood = has_rows and bool(reading.layout)
    return is_understood, (is_understood and any(column.role == "date" for column in reading.columns)) or (
        has_rows and not is_understood
    )

"""A sheet whose winners, places and scores disagree too often to have been understood."""

from collections import defaultdict
from itertools import groupby, pairwise
from math import inf

from django.utils.translation import gettext as _

from arenas.readers.records import Entry, Record
from arenas.readers.sheets import Sheet

SAMPLE = 5_000  # matches
TOLERATED = 0.1  # of the matches: penalties, resignations and slips of the pen
OUT_OF_ORDER = 0.2  # of a match's seats: in a long race, one swap is no contradiction


def check_agreement(sheet: Sheet) -> None:
    """A few are only pointed out. In an export, places overrule scores on purpose."""
    if sheet.is_literal:
        return
    records = sheet.reading.records
    _judge(sheet, sheet.overruled, len(records), _("The named winner does not have the first place."))
    lines, compared = _against_scores(records[:: len(records) // SAMPLE + 1])
    _judge(sheet, lines, compared, _("The winner or the places do not follow the scores."))


def _judge(sheet: Sheet, lines: list[int], compared: int, contradiction: str) -> None:
    if len(lines) <= max(TOLERATED * compared, 1) or sheet.options.keep_contradictions:
        for line in lines:
            sheet.reading.note(contradiction, line)
        return
    message = _("That is so in %(count)d of %(total)d matches, first on line %(line)d. Is a column misunderstood?")
    figures = {"count": len(lines), "total": compared, "line": min(lines)}
    sheet.columns.refuse(f"{contradiction} {message % figures}", "keep_contradictions")


def _against_scores(records: list[Record]) -> tuple[list[int], int]:
    """The lines that contradict their scores, whichever way each game's run, and how many matches could have."""
    compared = 0
    by_game: dict[str, dict[int, list[int]]] = defaultdict(lambda: {1: [], -1: []})
    for record in records:
        if not record.forfeit and (leads := _leads(record)):
            compared += 1
            for sign, lines in by_game[record.game].items():
                if sum(sign * lead < 0 for lead in leads) > OUT_OF_ORDER * len(leads):
                    lines.append(record.lines[0])
    return [line for ways in by_game.values() for line in min(ways.values(), key=len)], compared


def _leads(record: Record) -> list[float]:
    """For each seat, by how much the place ahead of it outscored it."""
    scored = sorted((_place(entry), entry.score) for entry in record.entries if entry.score is not None)
    tiers = [[score for _place, score in tier] for _key, tier in groupby(scored, lambda seat: seat[0])]
    return [ahead[0] - score for ahead, behind in pairwise(tiers) for score in behind]


def _place(entry: Entry) -> float:
    return entry.place or inf

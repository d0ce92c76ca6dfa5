"""Terse ways to import a file and to look at what came of it."""

import csv
import io
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

import xlsxwriter

from arenas.archives.writing import write_archive
from arenas.readers.files import read_file, read_files
from arenas.readers.memory import Memory
from arenas.readers.records import Options
from arenas.spreadsheets import csv_chunks
from communities.models import Community
from communities.permissions import Actor
from ratings.boards import read_board
from ratings.exports import board_rows, ledger_rows
from ratings.imports import Importer
from ratings.systems.outcomes import Outcome
from tests.club import outcome_of

SAMPLES = Path(__file__).parent / "samples"
GERMAN = {"Datum": "date", "Spieler 1": "player1", "Spieler 2": "player2", "Tore 1": "score1", "Tore 2": "score2"}
OPTIONS = {
    "players_in_rows.csv": {},
    "two_sides_de.csv": {"game": "Kicker", "roles": GERMAN},
    "winner_loser.csv": {"game": "Foosball"},
    "column_per_player_ru.csv": {},
    "ambiguous_dates.csv": {"game": "Chess"},
    "bgstats_export.json": {},
    "bgg_plays.xml": {"date": "2025-01-01"},
    "club.pgn": {},
}


def sample(name):
    return (SAMPLES / name).read_bytes()


def sample_rows(name):
    text = sample(name).decode("cp1251" if "_ru" in name else "utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=";" if ";" in text else ","))


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def as_csv(rows, delimiter=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(hidden=(), **tabs):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd", "strings_to_numbers": True}) as book:
        book.set_properties({"created": datetime.fromisoformat("2025-01-01")})
        for name, rows in tabs.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return file.getvalue()


def other_club(slug="other"):
    return Community.objects.create(slug=slug, name=slug)


def bring(community, *contents, **options):
    """Import, and return the summary."""
    files = [(f"file{number}", as_bytes(content)) for number, content in enumerate(contents, 1)]
    with patch("ratings.imports.read_isolated", _read_here):
        importer = Importer(Actor.operator(community), files, Options(**options))
        importer.commit()
    return importer.summary


def _read_here(files, options, memory):
    """Spares most tests the start of a process."""
    return [reading for readings in read_files(files, options, memory) for reading in readings]


def counts(summary, *names):
    assert not summary["errors"]
    return tuple(summary["counts"][name] for name in names)


def questions(summary):
    """The options that would settle its errors."""
    return [error["option"] for error in summary["errors"]]


def read(content, **options):
    (reading,) = read_file("file", as_bytes(content), Options(**options), Memory())
    return reading


def history(community):
    """Each match in rating order, like "2025-03-01 Azul: Ada 71 > Bo 64 = Cy+Di 64", or with commas if unrated."""
    matches = community.matches.select_related("game").prefetch_related("results__player")
    return [
        f"{match.played_at.astimezone(community.zone):%Y-%m-%d} {match.game}: {_result(match)}"
        for match in matches.order_by("played_at", "id")
    ]


def results(community):
    return [line.partition(": ")[2] for line in history(community)]


def names(community):
    return sorted(community.players.values_list("name", flat=True))


def archive_of(community):
    text = io.StringIO()
    write_archive(Actor.operator(community), text)
    return text.getvalue()


def standings(community):
    """Every arena's board and ledger, as exported."""
    actor = Actor.operator(community)
    return {
        arena.slug: "".join([*csv_chunks(board_rows(read_board(arena))), *csv_chunks(ledger_rows(actor, arena))])
        for arena in community.arenas.all()
    }


def _result(match):
    sides = {}
    for number, seat in enumerate(match.results.all()):
        sides.setdefault(seat.team or number, []).append(seat)
    texts = [
        "+".join(map(str, seats)) + ("" if seats[0].score is None else f" {seats[0].score:g}")
        for seats in sides.values()
    ]
    outcome = outcome_of(match)
    if not isinstance(outcome, Outcome):
        return f"{', '.join(texts)} ({outcome.value})"
    ranks = sorted(set(outcome.ranks))
    ranked = list(zip(outcome.ranks, texts, strict=True))
    return " > ".join(" = ".join(sorted(text for rank, text in ranked if rank == each)) for each in ranks)

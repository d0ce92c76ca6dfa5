"""Small input, large cost: refused before the work, or stopped at the reader's cap."""

import os
import signal
import subprocess

import pytest
from django.utils import translation

from arenas.readers import limits
from arenas.readers.isolation import read_isolated
from arenas.readers.memory import Memory
from arenas.readers.records import Options
from config import processes
from tests.imports import bombs
from tests.imports.helpers import as_xlsx, bring, read, sample

INTERPRETER = 150_000_000  # bytes of address space, with Django loaded
GOOD = "club.pgn", sample("club.pgn")


def refusals(*files):
    return [(each.file, each.refusal and each.refusal.message) for each in read_isolated(files, Options(), Memory())]


@pytest.mark.parametrize("name", bombs.BOMBS)
def test_a_bomb_is_refused_within_100_mb_of_its_own_size(name, monkeypatch):
    make, reason = bombs.BOMBS[name]
    content = make()
    monkeypatch.setattr(limits, "MAX_MEMORY", INTERPRETER + len(content) + 100_000_000)
    ((_name, message),) = refusals((name, content))
    assert reason in message


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: bombs.one_text_in_many_cells('<c t="s"><!-- --><v>0</v></c>'), id="the library aborts"),
        pytest.param(lambda: b"winner,loser\n" + b"".join(b"%d,%d\n" % (n, -n) for n in range(1_900_000)), id="Python"),
    ],
)
def test_the_file_that_meets_the_memory_cap_is_named(make, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY", 250_000_000)
    ((name, message),) = refusals(GOOD, ("bomb", make()), GOOD)
    assert (name, "more than 250 MB of memory" in message) == ("bomb", True)
    assert refusals(GOOD) == [("club.pgn", None)]


def test_a_reader_whose_parent_is_gone_ends():
    command = processes.python("arenas.readers", os.getppid(), limits.MAX_MEMORY, limits.MAX_SECONDS)
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=processes.environment()
    ) as reader:
        assert (reader.wait(60), reader.stderr.read()) == (1, b"")


def test_a_shutdown_is_not_blamed_on_the_file(monkeypatch):
    class Stopped(subprocess.Popen):
        def communicate(self):
            self.send_signal(signal.SIGTERM)
            return super().communicate()

    monkeypatch.setattr(subprocess, "Popen", Stopped)
    with pytest.raises(RuntimeError, match="The reader failed"):
        refusals(GOOD)


def test_the_reader_speaks_the_users_language():
    with translation.override("ru"):
        assert refusals(("empty", b"\n")) == [("empty", read("\n").refusal.message)]
        assert not read("\n").refusal.message.isascii()


@pytest.mark.parametrize("rows", ["A,B,C\n" * 3, "A,B & C,\nB,A & C,\nC,A & B,\n"], ids=["columns", "joined names"])
def test_seats_are_counted(community, monkeypatch, rows):
    text = "winner,loser 1,loser 2\n" + rows
    monkeypatch.setattr(limits, "MAX_SEATS", 8)
    (error,) = bring(community, text, game="Go", date="2025-01-01")["errors"]
    assert "8 players’ results" in error["message"]
    monkeypatch.setattr(limits, "MAX_SEATS", 9)
    assert bring(community, text, game="Go", date="2025-01-01")["counts"]["added"] == 3


@pytest.mark.parametrize(("limit", "allowed"), [("MAX_NEW_PLAYERS", 3), ("MAX_NEW_GAMES", 2), ("MAX_TOTAL_COLUMNS", 6)])
def test_what_an_import_brings_is_counted_over_its_files(community, monkeypatch, limit, allowed):
    files = "game,winner,loser\nGo,A,B", as_xlsx(Tab=[["game", "winner", "loser"], ["Hex", "A", "C"]])
    monkeypatch.setattr(limits, limit, allowed - 1)
    assert "at most" in bring(community, *files, date="2025-01-01")["errors"][0]["message"]
    monkeypatch.setattr(limits, limit, allowed)
    assert bring(community, *files, date="2025-01-01")["counts"]["added"] == 2


def test_an_import_keeps_to_the_communitys_limit_on_games(club, monkeypatch):
    club.game()
    monkeypatch.setattr("arenas.limits.MAX_GAMES", 2)
    [error] = bring(club.community, "game,winner,loser\nGo,A,B\nHex,A,B", date="2025-01-01")["errors"]
    assert "at most 2 games" in error["message"]


def test_cells_that_are_only_formatted_take_no_room():
    texts = {"A1": "Winner", "B1": "Loser", "A2": "Ada", "B2": "Bo"}
    cells = [f'<c r="{cell}" t="inlineStr"><is><t>{text}</t></is></c>' for cell, text in texts.items()]
    rows = f'<row r="1">{cells[0]}{cells[1]}</row><row r="2">{cells[2]}{cells[3]}</row>'
    book = bombs.workbook(rows + '<row r="1048576"><c r="XFD1048576" s="0"/></row>')
    assert len(read(book, game="Go", date="2025-01-01").records) == 1


def test_a_workbook_whose_cells_have_no_addresses_is_read():
    row = '<row><c t="inlineStr"><is><t>{}</t></is></c><c t="inlineStr"><is><t>{}</t></is></c></row>'
    book = bombs.workbook(row.format("Winner", "Loser") + row.format("Ada", "Bo") * 3000)
    assert len(read(book, game="Go", date="2025-01-01").records) == 3000

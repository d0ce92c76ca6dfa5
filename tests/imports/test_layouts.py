"""Sheets unlike the samples: read rightly, or refused with the reason."""

import io
import zipfile
from datetime import date

import pytest
import xlsxwriter

from arenas.readers import limits
from tests.imports.helpers import as_xlsx, bring, counts, history, names, read, results

DAY = {"game": "Go", "date": "2025-01-01"}


def sheet(text):
    return text.replace(" | ", "\n")


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("White,Black,Result | A,B,0-1 | A,B,½-½ | A,B,*", ["B 1 > A 0", "A 0.5 = B 0.5", "A, B (no_result)"]),
        ("Player,Opponent,Result | A,B,Loss | A,C,win | A,B,draw", ["B > A", "A > C", "A = B"]),
        ("Player 1,Player 2,Score | A,B,3:11", ["B 11 > A 3"]),
        ("Player 1,Player 2,Winner | A,B,b | Al,Bo,1 | A,B,Draw", ["B > A", "Al > Bo", "A = B"]),
        ("Player 1,Player 2,Score 1,Score 2,Winner | A,B,5,5,B", ["B 5 > A 5"]),
        ("Player,Score,Player,Score,Player,Score | A,1,B,2,C,3 | A,2,B,1,,", ["C 3 > B 2 > A 1", "A 2 > B 1"]),
        ("Player 1,Team 1,Score 1,Player 2,Team 2,Score 2 | A,Ajax,1,B,Roma,2", ["B 2 > A 1"]),
        ("Red 1,Red 2,Blue 1,Blue 2,Red score,Blue score | A,B,C,D,4,10", ["C+D 10 > A+B 4"]),
        ("Winner,Score,Loser,Score,Draw | A,11,B,7, | A,5,B,5,yes", ["A 11 > B 7", "A 5 = B 5"]),
        ("Winner,Loser | NN,A | Trinidad & Tobago,A", ["Anonymous > A", "Trinidad & Tobago > A"]),
        ("Winner,Loser | A+B,C & D | A+C,B+D", ["A+B > C+D", "A+C > B+D"]),
        ("Max,White,Ник,Total | 30,20,25,75", ["Max 30 > Ник 25 > White 20"]),
        ("Ada,Bo,Winner | 30,30,Bo", ["Bo 30 > Ada 30"]),
        ("Match,Player,Score | 1,A,5 | ,B,7 | 2,A,9 | ,C,1", ["B 7 > A 5", "A 9 > C 1"]),
        ("Match,Player,Score | 1,A,5 | 2,A,9 | 1,B,7 | 2,C,1", ["B 7 > A 5", "A 9 > C 1"]),
        ("Match,Player,Won | 1,A,no | 1,B,yes | 1,C,", ["B > A = C"]),
        ("Game,Player,Score | 1,A,5 | 1,B,7 | 2,A,9 | 2,C,1", ["B 7 > A 5", "A 9 > C 1"]),
        ("Round,Table,Name,Points | 1,1,A,5 | 1,1,B,7 | 1,2,C,9 | 1,2,D,1", ["B 7 > A 5", "C 9 > D 1"]),
        ("No,Player,Score | 1,A,5 | 2,B,7 | 3,A,9 | 4,B,1", ["B 7 > A 5", "A 9 > B 1"]),
        ("Player,Place | A,1 | B,2 | C,3 | B,1 | A,2", ["A > B > C", "B > A"]),
        ("Match,Player,Score,Place,Time | 1,A,5,The Crown,45 | 1,B,7,The Crown,45", ["B 7 > A 5"]),
        ("Match,Game,Player,Score | 1,Go,A,5 | 1,Go,B,7 | 1,Azul,A,9 | 1,Azul,B,1", ["B 7 > A 5", "A 9 > B 1"]),
        (
            "Date,Home,Away,Home score,Away score | 2025-01-01,A,B,1,0 | 2999-01-01,A,B,NA,NA | 2025-01-02,,,,",
            ["A 1 > B 0"],
        ),
    ],
)
def test_a_layout_is_read(community, text, right):
    assert not bring(community, sheet(text), **DAY)["errors"]
    assert results(community) == right


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("Datum,Spieler,Punkte,Platz | 2025-01-01,A,5,1", 0, "“Punkte”, “Platz”"),
        ("Player 1,Player 2 | A,B", 0, "needs its players and its score"),
        ("Player 1,Player 2,Player 3,Player 4,Score 1,Score 2 | A,B,C,D,1,2", 0, "needs its players and its score"),
        ("Match,Player,Result | 1,A,1 | 1,B,2", 0, "none gives a score"),
        ("Ada,Bo,Cy | 1,2,3 | 2,1,3", 0, "both as places and as points"),
        ("Player,Place | A,1 | B,2 | C,1 | D,2", 2, "Several matches"),
        ("Player,Score | A,1 | B,2 | C,1 | A,2 | B,3", 2, "Several matches"),
        ("Match,Date,Player,Score | 1,2025-01-01,A,5 | 1,2025-01-02,B,7", 3, "differs from the first row"),
        ("Match,Player,Score | 1,A,5 | 1,B,7 | ,C,9", 4, "match is missing"),
        ("Match,Player,Score | 1,A,5 | 1,B,", 3, "Give every side a score"),
        ("Match,Player,Score | 1,A,5 | 1,,7", 3, "player is missing"),
        ("Match,Player,Team,Place | 1,A,x,1 | 1,B,x,2 | 1,C,y,3", 3, "Team-mates"),
        ("Home,Away,Home score,Away score | A,B,81,5,70", 2, "more cells than the header"),
        ('Winner,Loser,Note,Place | A,B,"oops,x | C,D,,x | E,F,,x', 2, "quotation mark"),
        ('Winner,Loser,Note | A,B,"oops | C,D,', 2, "quotation mark"),
        ("Player 1,Player 2,Winner | A,B,Cy", 2, "who won"),
        ("Winner,Loser | A,", 2, "player is missing"),
        ("Winner,Loser | A,#REF!", 2, "spreadsheet's error"),
        ("Date,Winner,Loser | 2999-01-01,A,B", 2, "future"),
        ("Date,Winner,Loser | 0001-01-01,A,B", 2, "out of range"),
        ("Winner,Loser", 0, "no matches"),
    ],
)
def test_a_doubtful_sheet_is_refused(community, text, line, words):
    (error,) = bring(community, sheet(text), **DAY)["errors"]
    assert error["line"] == line
    assert words in error["message"]
    assert not names(community)


def test_every_bad_row_is_listed_at_once_and_can_be_skipped(community):
    text = sheet("match,date,player,score | 1,2025-01-01,A,x | 1,2025-01-01,B,1 | 2,soon,C,2 | 2,soon,D,1")
    text += "\n3,2025-01-02,E,2\n3,2025-01-02,F,1"
    errors = bring(community, text, game="Go")["errors"]
    assert [each["where"] for each in errors] == [
        "file1, line 2, column “score”, “x”",
        "file1, line 4, column “date”, “soon”",
    ]
    assert counts(bring(community, text, game="Go", skip_bad_rows=True), "added", "skipped") == (1, 2)
    assert names(community) == ["E", "F"]


def test_a_missing_date_or_game_is_asked_for(community):
    assert read("winner,loser\nA,B", game="Go").refusal.option == "date"
    assert read("date,winner,loser\n,A,B", game="Go").problems[0].option == "date"
    assert read("date,winner,loser\n2025-01-01,A,B").refusal.option == "game"


def test_a_sheet_with_no_header_loses_no_row(community):
    bring(community, "2025-01-01,A,B\n2025-01-02,B,A", game="Go", roles={"#1": "date", "#2": "winner", "#3": "loser"})
    assert results(community) == ["A > B", "B > A"]


def test_times_are_on_the_clock_of_the_community_unless_told(community):
    community.timezone = "America/New_York"
    bring(community, "date,time,winner,loser\n2025-11-30,19:32,A,B", game="Go")
    bring(community, "date,winner,loser\n2025-06-01,A,B", game="Go", timezone="Europe/Berlin")
    moments = [str(match.played_at) for match in community.matches.order_by("id")]
    assert moments == ["2025-12-01 00:32:00+00:00", "2025-05-31 22:00:00+00:00"]


def test_low_wins_makes_a_new_game_so_and_leaves_an_old_one_as_it_is(club):
    club.game("Azul")
    text = sheet("date,game,Ada,Bo | 2025-01-01,Golf,70,80 | 2025-01-02,Azul,7,8")
    bring(club.community, text, low_wins=True)
    assert dict(club.community.games.values_list("name", "low_wins")) == {"Azul": False, "Golf": True}
    assert results(club.community) == ["Ada 70 > Bo 80", "Ada 7 > Bo 8"]


def test_winners_with_the_lowest_scores_are_pointed_out():
    text = sheet("Match,Player,Score,Won | 1,A,5,yes | 1,B,7, | 1,C,9,")
    assert [(note.value, note.option) for note in read(text, **DAY).notes] == [("Go", "low_wins")]
    assert not read(text, low_wins=True, **DAY).notes


def test_a_workbook_gives_its_dated_visible_tabs_or_those_chosen(community):
    def tab(winner):
        return [["Date", "Winner", "Loser"], [date(2025, 1, 1), winner, "Z"]]

    book = as_xlsx(["Old"], Totals=[["Player", "Points"], ["A", 3]], Go=tab("A"), Chess=tab("B"), Old=tab("C"))
    summary = bring(community, book, game_from_tab=True)
    assert [file["is_used"] for file in summary["files"]] == [False, True, True, False]
    bring(community, book, game="Darts", tabs=["old"])
    assert history(community) == ["2025-01-01 Go: A > Z", "2025-01-01 Chess: B > Z", "2025-01-01 Darts: C > Z"]


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        fill(book.add_worksheet())
    return file.getvalue()


def test_a_merged_cell_counts_for_each_of_its_rows(community):
    def fill(tab):
        for number, row in enumerate([["Date", "Winner", "Loser"], ["", "A", "B"], ["", "C", "D"]]):
            tab.write_row(number, 0, row)
        tab.merge_range("A2:A3", "2025-01-05")

    bring(community, workbook(fill), game="Go")
    assert history(community) == ["2025-01-05 Go: A > B", "2025-01-05 Go: C > D"]


def test_a_workbook_is_measured_unpacked(monkeypatch):
    assert "at most" in read(workbook(lambda tab: (tab.write("A1", 1), tab.write("XFD1048576", 1)))).refusal.message
    bomb = io.BytesIO(as_xlsx(A=[["x"]]))
    with zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", " " * 2_000_000)
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    assert "after unpacking" in read(bomb.getvalue()).refusal.message


def test_a_file_past_the_limits_is_refused(monkeypatch):
    text = "winner,loser\n" + "A,B\n" * 3
    monkeypatch.setattr(limits, "MAX_MATCHES", 2)
    assert "at most 2 matches" in read(text, **DAY).refusal.message
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    assert "MB" in read(text, **DAY).refusal.message

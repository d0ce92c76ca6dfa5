"""A sheet that comes back with edited rows, or is read otherwise, is asked about and never doubled."""

from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arenas.importing.undoing import undo_import
from arenas.matches import delete_match
from arenas.readers.records import Options
from arenas.spreadsheets import csv_chunks
from ratings.exports import match_rows
from ratings.imports import Importer
from tests.imports.helpers import bring, counts, history, questions, results, sample

HEADER = "date,game,player 1,player 2,score 1,score 2\n"
ROWS = "2025-01-01,Go,A,B,11,3\n2025-01-02,Go,A,B,11,7\n2025-01-02,Go,B,C,11,9\n"
SHEET = HEADER + ROWS
EDITED = SHEET.replace("11,7", "11,8")


def long_sheet(header, rows=30):
    return header + "".join(f"2025-01-{n % 28 + 1:02},P{n % 5},P{n % 3 + 5},11,{n % 10},{n % 7}\n" for n in range(rows))


@pytest.mark.parametrize(
    ("row", "right"),
    [
        ("2025-01-02,Go,A,B,11,8", "2025-01-02 Go: A 11 > B 8"),
        ("2025-01-02,Go,B,A,11,7", "2025-01-02 Go: B 11 > A 7"),
        ("2025-01-02,Go,A,D,11,7", "2025-01-02 Go: A 11 > D 7"),
        ("2025-01-01,Go,A,B,11,7", "2025-01-01 Go: A 11 > B 7"),
        ("2025-01-02,Hex,A,B,11,7", "2025-01-02 Hex: A 11 > B 7"),
    ],
)
def test_an_edited_row_is_offered_as_a_correction_which_can_be_undone(club, row, right):
    community, edited = club.community, SHEET.replace("2025-01-02,Go,A,B,11,7", row) + "2025-01-02,Go,A,B,11,0\n"
    bring(community, SHEET)
    before = history(community), club.elos()
    summary = bring(community, edited)
    assert (questions(summary), history(community)) == (["edited_rows"], before[0])
    assert [(each["where"], each["stored"]["sides"][1]["score"]) for each in summary["edits"]] == [("file1, line 3", 7)]
    assert counts(bring(community, edited, edited_rows="correct"), "added", "updated", "known") == (1, 1, 2)
    assert history(community) == [before[0][0], right, before[0][2], "2025-01-02 Go: A 11 > B 0"]
    assert counts(bring(community, edited), "added", "updated") == (0, 0)
    undo_import(club.actor, community.imports.latest("id"))
    assert (history(community), club.elos()) == before


@pytest.mark.parametrize(("decision", "right"), [("add", ["A 11 > B 7", "A 11 > B 8"]), ("skip", ["A 11 > B 7"])])
def test_an_edited_row_can_be_added_or_skipped(community, decision, right):
    bring(community, HEADER + "2025-01-02,Go,A,B,11,7")
    assert not bring(community, HEADER + "2025-01-02,Go,A,B,11,8", edited_rows=decision)["errors"]
    assert results(community) == right


def test_a_new_row_like_the_old_version_of_a_corrected_one_is_added_once(community):
    bring(community, SHEET)
    bring(community, EDITED, edited_rows="correct")
    longer = EDITED + "2025-01-02,Go,A,B,11,7\n"
    assert [counts(bring(community, longer), "added") for _ in range(2)] == [(1,), (0,)]


@pytest.mark.parametrize(
    "later",
    [
        pytest.param(SHEET + "2025-01-02,Go,B,C,11,2\n", id="a rematch"),
        pytest.param(HEADER + ROWS.partition("\n")[2] + "2025-01-09,Go,A,B,11,3\n", id="old rows drop off"),
        pytest.param(HEADER + "2025-01-09,Go,A,B,11,7\n", id="another evening"),
        pytest.param(HEADER + "2025-01-02,Go,A,D,11,7\n", id="another table"),
    ],
)
def test_a_new_match_is_no_edit(community, later):
    bring(community, SHEET)
    assert counts(bring(community, later), "added", "edited") == (1, 0)


def test_a_row_edited_in_an_export_corrects_the_match_recorded_here(club):
    club.play("A", "B", scores=[11, 7], at=datetime(2025, 1, 1, 19, 30, tzinfo=UTC))
    export = "".join(csv_chunks(match_rows(club.actor)))
    edited = export.replace(",7,", ",8,").replace('"7"', '"8"')
    assert questions(bring(club.community, edited)) == ["edited_rows"]
    bring(club.community, edited, edited_rows="correct")
    assert results(club.community) == ["A 11 > B 8"]


def test_a_match_deleted_while_its_correction_waits_comes_as_a_new_one(club):
    bring(club.community, SHEET)
    importer = Importer(club.actor, [("file", EDITED.encode())], Options(edited_rows="correct"))
    delete_match(club.actor, club.community.matches.order_by("id")[1])
    importer.commit()
    assert results(club.community) == ["A 11 > B 3", "B 11 > C 9", "A 11 > B 8"]


def test_a_corrected_column_is_remembered_for_its_headers(community):
    text = long_sheet("date,player 1,player 2,score 1,score 2,Tore\n")
    bring(community, text, game="Kicker", roles={"score 2": "ignore", "Tore": "score2"})
    summary = bring(community, text + "2025-02-01,P0,P1,11,1,2\n")
    assert (counts(summary, "added", "known"), history(community)[-1]) == ((1, 30), "2025-02-01 Kicker: P0 11 > P1 2")
    assert any("Tore=score2" in remark["message"] for remark in summary["remarks"])
    # Another sheet has the roles too, even with its columns moved and one more, but names its own game.
    other = "Tore,date,notes,player 1,player 2,score 1,score 2\n4,2025-03-01,,P0,P1,11,1\n"
    assert questions(bring(community, other)) == ["game"]
    bring(community, other, game="Darts")
    assert history(community)[-1] == "2025-03-01 Darts: P0 11 > P1 4"
    assert "Tore" not in str(list(community.imports.values("choices")))


def test_a_remembered_order_of_dates_gives_way_to_what_another_sheet_shows(community):
    bring(community, HEADER + "03/04/2025,Go,A,B,1,0", date_order="mdy")
    for day in "05/06/2025", "25/07/2025":
        bring(community, HEADER + f"{day},Go,A,B,1,0")
    assert [line[:10] for line in history(community)] == ["2025-03-04", "2025-05-06", "2025-07-25"]


def test_an_undone_import_takes_its_choices_with_it(club):
    text = "Tag,Sieger,Verlierer\n2025-01-01,A,B"
    bring(club.community, text, game="Go", roles={"Tag": "date", "Sieger": "winner", "Verlierer": "loser"})
    assert counts(bring(club.community, text), "known") == (1,)
    undo_import(club.actor, club.community.imports.get())
    assert questions(bring(club.community, text)) == ["roles"]


@pytest.mark.parametrize("is_remembered", [True, False])
@pytest.mark.parametrize(
    "other",
    [
        {"game": "Kicker", "roles": {"score 2": "ignore", "Tore": "score2"}},
        {"game": "Foosball"},
    ],
)
def test_a_sheet_read_otherwise_than_before_is_stopped(community, other, is_remembered):
    text = long_sheet("date,player 1,player 2,score 1,score 2,Tore\n")
    bring(community, text, game="Kicker")
    if not is_remembered:
        community.imports.update(choices=[])
    (error,) = bring(community, text, **other)["errors"]
    assert ("collide with stored ones" in error["message"], community.matches.count()) == (True, 30)


def test_a_known_sheet_whose_rows_are_all_unlike_the_stored_ones_is_stopped(community):
    text = long_sheet("notes,player 1,player 2,score 1,score 2,Tore\n")
    bring(community, text, game="Go", date="2025-01-01")
    other = {"date": "2025-02-01", "roles": {"score 2": "ignore", "Tore": "score2"}, "edited_rows": "correct"}
    assert "imported before" in bring(community, text, **other)["errors"][0]["message"]
    assert community.matches.count() == 30


@pytest.mark.parametrize("is_remembered", [True, False])
def test_a_growing_sheet_with_no_dates_is_not_doubled_by_another_date(community, is_remembered):
    text = long_sheet("notes,player 1,player 2,score 1,score 2,round\n")
    bring(community, text, game="Go", date="2025-01-01")
    for day in "2025-02-01", "2025-03-01":
        if not is_remembered:
            community.imports.update(choices=[])
        text += f",P0,P1,11,{day[6]},1\n"
        assert questions(bring(community, text, game="Go", date=day)) == ["edited_rows"]
        assert counts(bring(community, text, game="Go", date=day, edited_rows="skip"), "added", "updated") == (1, 0)
    assert [line[:10] for line in history(community)] == ["2025-01-01"] * 30 + ["2025-02-01", "2025-03-01"]


BALTIC = "date,winner,loser\n2025-01-01,Šarūnas,Eglė\n2025-01-02,Eglė,Tom\n2025-01-03,Tom,Šarūnas\n".encode("cp1257")
ABSENT = sample("wrong/absent_is_a_code.csv")


@pytest.mark.parametrize(
    ("first", "wrong", "second", "right", "result"),
    [
        pytest.param(BALTIC, {"encoding": "cp1250"}, BALTIC, {"encoding": "cp1257"}, "Šarūnas > Eglė", id="encoding"),
        pytest.param(ABSENT, {"absent": "none"}, ABSENT, {"absent": "2"}, "Ines 1 > Kofi 0", id="absence"),
        pytest.param(SHEET, {}, SHEET.replace("B", "Bo"), {}, "A 11 > Bo 3", id="a name"),
    ],
)
def test_a_misread_sheet_is_mended_though_nothing_is_remembered(community, first, wrong, second, right, result):
    common = {"game": "Go", "date": "2025-01-01"}
    (size,) = counts(bring(community, first, **common, **wrong), "added")
    community.imports.update(choices=[])
    assert questions(bring(community, second, **common, **right)) == ["edited_rows"]
    bring(community, second, edited_rows="correct", **common, **right)
    assert (community.matches.count(), results(community)[0]) == (size, result)


def test_a_short_sheet_is_not_doubled_by_another_order_of_dates(community):
    text = "date,game,winner,loser\n03/04/2025,Go,A,C\n05/04/2025,Go,B,C\n"
    bring(community, text, date_order="dmy")
    assert questions(bring(community, text, date_order="mdy")) == ["edited_rows"]


def test_the_date_of_a_match_that_came_alone_can_be_edited(community):
    bring(community, SHEET)
    bring(community, SHEET + "2025-01-09,Go,A,C,11,5\n")
    summary = bring(community, SHEET + "2025-01-08,Go,A,C,11,5\n", edited_rows="correct")
    assert (counts(summary, "added", "updated"), history(community)[-1]) == ((0, 1), "2025-01-08 Go: A 11 > C 5")


@pytest.mark.parametrize(
    "later",
    [
        pytest.param("2025-01-02,Go,A,B,5,11\n2025-01-02,Go,C,D,11,2\n2025-01-03,Go,C,A,11,2\n", id="a rematch"),
        pytest.param("2025-01-01,Go,X,Y,11,3\n2025-01-02,Go,X,Z,11,7\n2025-01-02,Go,Y,Z,11,9\n", id="a group"),
    ],
)
def test_another_sheet_of_the_same_days_is_no_edit(community, later):
    bring(community, SHEET)
    assert counts(bring(community, HEADER + later), "added", "edited") == (3, 0)


def test_friends_may_have_the_same_few_results_week_after_week(community):
    for day in "2025-01-01", "2025-01-08":
        assert counts(bring(community, "winner,loser\nA,B\nA,C\nB,C", game="Go", date=day), "added") == (3,)


@pytest.mark.parametrize(("decision", "scores"), [("correct", ["B 7"]), ("skip", ["B 8"]), ("add", ["B 8", "B 7"])])
def test_a_row_that_is_edited_back_is_asked_about_again(community, decision, scores):
    bring(community, SHEET)
    bring(community, EDITED, edited_rows="correct")
    assert questions(bring(community, SHEET)) == ["edited_rows"]
    for _twice in range(2):
        assert not bring(community, SHEET, edited_rows=decision)["errors"]
        assert [each[-3:] for each in results(community) if each.startswith("A")][1:] == scores


def test_no_version_of_its_row_brings_a_deleted_match_back(club):
    bring(club.community, SHEET)
    bring(club.community, EDITED, edited_rows="correct")
    delete_match(club.actor, club.community.matches.order_by("id")[1])
    assert [counts(bring(club.community, text), "known") for text in (SHEET, EDITED)] == [(3,), (3,)]


def test_corrections_are_stored_and_undone_together(club):
    text = long_sheet("date,player 1,player 2,score 1,score 2,round\n", 300)
    bring(club.community, text, game="Go")
    before = history(club.community)
    with CaptureQueriesContext(connection) as queries:
        summary = bring(club.community, text.replace(",11,", ",21,"), game="Go", edited_rows="correct")
        undo_import(club.actor, club.community.imports.latest("id"))
    assert (counts(summary, "updated"), history(club.community)) == ((300,), before)
    assert len(queries) < 300


def test_a_known_sheet_with_the_other_direction_is_stopped_until_its_game_agrees(community):
    longer = SHEET + "2025-01-03,Go,A,B,11,1\n"
    bring(community, SHEET)
    assert [questions(bring(community, text, low_wins=True)) for text in (SHEET, longer)] == [["low_wins"]] * 2
    community.games.update(low_wins=True)
    assert counts(bring(community, longer, low_wins=True), "added") == (1,)


def test_a_sheet_that_runs_against_its_game_can_keep_doing_so(club):
    club.game("Go")
    for text in SHEET, SHEET + "2025-01-03,Go,A,B,11,1\n":
        assert not bring(club.community, text, low_wins=True)["errors"]
    assert results(club.community)[-1] == "B 1 > A 11"


def test_one_games_code_for_absence_is_a_score_in_another(community):
    bring(community, "date,Al,Bo,Cy\n2025-01-01,50,40,0", game="Azul", absent="0")
    bring(community, "date,Al,Bo,Cy\n2025-01-02,60,40,0", game="Azul")
    bring(community, "date,Al,Bo,Cy\n2025-01-03,7,5,0", game="Skull")
    assert results(community) == ["Al 50 > Bo 40", "Al 60 > Bo 40", "Al 7 > Bo 5 > Cy 0"]

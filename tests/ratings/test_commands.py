"""The vectors, through the importer, the database and the commands."""

import csv
import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from arenas.configuring import change_rules
from arenas.models import Arena, Result
from arenas.rulebooks import RuleChange
from communities.permissions import Actor
from ratings.models import LeagueChange, LedgerEntry, Standing

VECTORS = Path(__file__).parent.parent / "vectors"


def run(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def load(name):
    run("import_matches", "club", str(VECTORS / f"{name}.csv"), "--create")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def assert_agrees(found, vector, key):
    expected = rows((VECTORS / vector).read_text())
    assert [row.get("match") for row in found] == [row.get("match") for row in expected]
    for row, wanted in zip(sorted(found, key=key), sorted(expected, key=key), strict=True):
        for column, value in wanted.items():
            assert row[column] == value or float(row[column]) == pytest.approx(float(value), abs=1e-7), (column, wanted)


def by_seat(row):
    return row["match"], row["player"]


def test_the_plain_vectors(db):
    load("plain")
    for arena in "main", "game-02":
        assert_agrees(rows(run("export", "club", "ledger", "--arena", arena)), f"plain.{arena}.ledger.csv", by_seat)
    for day in "2026-12-20", "2027-02-03":
        board = rows(run("leaderboard", "club", "--at", day, "--format", "csv"))
        assert_agrees(board, f"plain.main.board.{day}.csv", lambda row: row["player"])


@pytest.mark.parametrize(
    ("vector", "change"),
    [
        *(
            (system, RuleChange(system))
            for system in ("catch_up_elo", "classic_elo", "floor_elo", "streak_elo", "levels")
        ),
        ("overshoot", RuleChange(parameters={"earned_max": 300, "tau": 15, "goal_gap": 2})),
    ],
)
def test_the_mixed_vectors(db, vector, change):
    load("mixed")
    arena = Arena.objects.get(slug="main")
    change_rules(Actor.operator(arena.community), arena, change)
    assert_agrees(rows(run("export", "club", "ledger")), f"mixed.{vector}.ledger.csv", by_seat)


def test_a_board_as_json_and_as_a_table(club):
    club.play("Ada", "Борис")
    assert json.loads(run("leaderboard", "club", "--format", "json"))[0] == {
        "rank": 1,
        "player": {"id": club.player("Ada").pk, "name": "Ada"},
        "league": "novice",
        "rating": pytest.approx(63.8977, abs=1e-4),
        "matches": 1,
        "wins_needed_min": 18,
        "wins_needed_max": 26,
        "matches_to_top": None,
    }
    assert run("leaderboard", "club").splitlines()[2].split()[:5] == ["2", "Борис", "novice", "2", "1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nowhere"], "no community"), (["club", "--arena", "go"], "no arena"), (["club", "--at", "soon"], "--at: Enter")],
)
def test_a_board_that_cannot_be_given_says_why(community, arguments, message):
    with pytest.raises(CommandError, match=message):
        run("leaderboard", *arguments)


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (
            lambda: LedgerEntry.objects.filter(matches=7).update(rating=F("rating") + 1e-3),
            "ledger of Player .* in match",
        ),
        (lambda: LedgerEntry.objects.filter(matches=7).delete(), "ledger of"),
        (lambda: Standing.objects.update(points=1), "standings of .*: points is 1.0"),
        (lambda: LeagueChange.objects.all().delete(), "league changes of .*: a row is missing"),
        (lambda: Result.objects.filter(score=30).update(score=31), "ledger of"),
        (lambda: Arena.objects.update(system="levels"), "other rules"),
    ],
)
def test_verify_names_the_first_difference_and_rebuild_mends_it(db, damage, named):
    load("plain")
    assert "every stored rating is right" in run("verify")
    damage()
    with pytest.raises(CommandError, match=f"club/main: .*{named}"):
        run("verify", "club")
    run("rebuild")
    assert "every stored rating is right" in run("verify")

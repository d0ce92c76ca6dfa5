"""A history with teams, places, tie-breaks, forfeits and self-play, against its ledger under each system."""

import csv
from datetime import datetime
from itertools import groupby
from pathlib import Path

import pytest

from ratings.changes import Change
from ratings.engine.events import Contest
from ratings.engine.fold import Fold
from ratings.engine.instants import to_instant
from ratings.systems.outcomes import Outcome, judge
from tests.systems.folding import definition

VECTORS = Path(__file__).parent.parent / "vectors"
ARENAS = {name: definition(name) for name in ("catch_up_elo", "classic_elo", "floor_elo", "streak_elo", "levels")}
ARENAS["overshoot"] = definition(earned_max=300, tau=15, goal_gap=2)


def rows_of(name):
    return list(csv.DictReader((VECTORS / name).read_text().splitlines()))


def mixed_history():
    for reference, group in groupby(rows_of("mixed.csv"), lambda row: row["match"]):
        rows = list(group)
        at = to_instant(datetime.fromisoformat(rows[0]["date"]))
        seats = [
            (row["player"], row["team"], float(row["score"]) if row["score"] else None, int(row["place"] or 0) or None)
            for row in rows
        ]
        outcome = judge(seats, forfeit=any(row["forfeit"] for row in rows), at=at)
        if isinstance(outcome, Outcome):
            yield Contest(at, reference, 1, None, outcome)


@pytest.mark.parametrize("name", ARENAS)
def test_the_fold_writes_the_expected_ledger(name):
    changes = [Change.of(row, ARENAS[name]) for row in Fold(ARENAS[name]).run(mixed_history()).ledger]
    ledger = {(change.entry.match_id, change.entry.player_id): change for change in changes}
    expected = {(row.pop("match"), row.pop("player")): row for row in rows_of(f"mixed.{name}.ledger.csv")}

    assert ledger.keys() == expected.keys()
    for key, row in expected.items():
        assert ledger[key].league == row.pop("league", ledger[key].league), key
        figures = {column: getattr(ledger[key].career.state, column.removesuffix("_after")) for column in row}
        assert figures == pytest.approx({column: float(value) for column, value in row.items()}, abs=1e-8), key

from datetime import timedelta

import pytest

from ratings.engine.instants import to_instant
from ratings.statistics import timelines
from ratings.statistics.timelines import baselines, curve, history
from ratings.systems.leagues import DAY
from tests.club import START


def test_history_and_chart_run_in_rating_order_not_in_order_of_recording(club):
    club.play("B", "A", at=START)
    club.play("A", "B", at=START - timedelta(days=1))
    changes = history(club.player("A"), club.arena()).items
    assert [round(change.career.state.elo, 2) for change in changes] == [1016, 998.53]
    assert curve(club.player("A"), club.arena()) == [(change.entry.at, change.entry.rating) for change in changes]


def test_history_pages_through_matches_that_share_a_time(club):
    played = [club.play("A", "B", at=START).pk for _ in range(4)]
    first = history(club.player("A"), club.arena(), limit=2)
    second = history(club.player("A"), club.arena(), first.next, limit=2)
    assert [change.entry.match_id for change in first.items + second.items] == played
    assert second.next is None


def test_a_long_curve_is_thinned_and_keeps_both_ends(club, monkeypatch):
    for _ in range(7):
        club.play("A", "B")
    whole = curve(club.player("A"), club.arena())
    monkeypatch.setattr(timelines, "CURVE_POINTS", 3)
    assert curve(club.player("A"), club.arena()) == whole[::3]


def test_a_period_starts_from_the_rating_before_its_first_match(club):
    club.play("A", "Idle", at=START)
    club.play("A", "New", at=START + timedelta(hours=30))
    club.play("A", "New", at=START + timedelta(hours=31))
    a, idle, new = (club.player(name).pk for name in ("A", "Idle", "New"))
    period = baselines(club.arena(), [a, idle, new], to_instant(START + timedelta(hours=32)), DAY)
    assert period.ratings == pytest.approx({a: 63.8977, new: 0}, abs=1e-4)
    assert period.valid_until == to_instant(START + timedelta(hours=54)) - 1

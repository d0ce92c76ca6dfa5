from datetime import timedelta

import pytest
import time_machine

from arenas.adjustments import add_adjustment
from arenas.configuring import change_rules, create_arena
from arenas.rulebooks import RuleChange
from ratings.lapses import record_lapses
from ratings.models import LeagueChange
from ratings.settling import rebuild
from ratings.systems.leagues import AMATEUR, NOVICE, TOP
from ratings.verification import first_difference
from tests.club import START

SECOND = timedelta(seconds=1)
DAY = timedelta(days=1)


def set_rules(club, effective_from=None, **parameters):
    change_rules(club.actor, club.arena(), RuleChange(parameters=parameters, effective_from=effective_from))


def moves(club, name="A"):
    changes = LeagueChange.objects.filter(arena=club.arena(), player=club.player(name)).order_by("at", "id")
    return [(change.moment, change.before, change.after) for change in changes]


@pytest.fixture
def regular(club):
    """A, an amateur from the start, reaches the top league at START and holds it for 60 days."""
    set_rules(club, start_rating=1000, long_matches=3)
    for _ in range(3):
        club.play("A", "B", at=START)
    return club


def test_both_ends_of_the_long_window_count(club):
    set_rules(club, start_rating=1000)
    last = START + 180 * DAY
    for at in [START + n * DAY for n in range(17)] + [last - 5 * DAY, last - DAY, last]:
        club.play("A", "B", at=at)
    leagues = [club.board(at=at)["A"].league for at in (last - SECOND, last, last + SECOND)]
    assert leagues == ["amateur", "top", "amateur"]
    assert club.board(at=last + SECOND)["A"].matches_to_top == 1


def test_one_match_can_take_a_novice_straight_to_the_top(club):
    set_rules(club, start_rating=980, long_matches=1, short_matches=1)
    club.play("A", "B", at=START)
    assert moves(club)[0] == (START, NOVICE, TOP)


def test_a_rating_that_jumps_past_its_elo_promotes(club):
    set_rules(club, start_rating=900, earned_max=1000)
    club.play("A", "B")
    assert club.board()["A"].rating > club.board()["A"].career.state.elo + 16
    assert club.board()["A"].league == "amateur"


def test_the_board_is_right_before_the_periodic_task_and_the_task_writes_what_a_replay_would(club):
    with time_machine.travel(START + DAY):
        set_rules(club, start_rating=1000, long_matches=3)
        for _ in range(3):
            club.play("A", "B", at=START)
        assert record_lapses() == 0
    assert club.board()["A"].league == "amateur"
    assert moves(club) == [(START, AMATEUR, TOP)]
    assert first_difference(club.community) is None

    assert record_lapses() == 2
    assert record_lapses() == 0
    recorded = moves(club)
    assert recorded[1] == (START + 60 * DAY, TOP, AMATEUR)
    rebuild(club.community.pk)
    assert moves(club) == recorded


def test_a_backdated_match_withdraws_a_demotion(regular):
    for _ in range(3):
        regular.play("A", "B", at=START + 50 * DAY)
    assert moves(regular) == [(START, AMATEUR, TOP), (START + 110 * DAY, TOP, AMATEUR)]


def test_new_thresholds_re_evaluate_everyone_when_they_take_effect(regular):
    change = START + 10 * DAY
    set_rules(regular, change, long_matches=4)
    assert [regular.board(at=at)["A"].league for at in (change - SECOND, change)] == ["top", "amateur"]
    assert moves(regular)[1] == (change, TOP, AMATEUR)


def test_thresholds_dated_in_the_future_wait_for_their_day(regular):
    with time_machine.travel(START + DAY):
        set_rules(regular, START + 10 * DAY, long_matches=5)
        regular.play("A", "B", at=START + DAY)
        assert regular.board()["A"].league == "top"
    with time_machine.travel(START + 11 * DAY):
        assert (regular.board()["A"].league, regular.board()["A"].matches_to_top) == ("amateur", 1)


def test_an_adjustment_is_no_match(club):
    add_adjustment(club.actor, club.arena(), club.player("A").pk, 200, "Carried over")
    row = club.board()["A"]
    assert (row.rating, row.career.state.elo, row.career.matches, row.league) == (200, 1200, 0, "novice")


def test_an_adjustment_comes_before_a_match_of_the_same_time(club):
    club.play("A", "B", at=START)
    add_adjustment(club.actor, club.arena(), club.player("A").pk, 400, "Carried over", START)
    assert club.elos()["A"] == round(1400 + 32 / 11, 2)


def test_a_finished_arena_keeps_the_leagues_of_its_last_day(regular):
    rules = RuleChange(parameters={"long_matches": 3}, leagues=["top"])
    create_arena(regular.actor, "season", rules, name="Winter", starts_at=START, ends_at=START + 30 * DAY)
    record_lapses()
    assert regular.board()["A"].league == "amateur"
    assert regular.board("winter")["A"].league == "top"

"""An evening that passes midnight goes on until it is finished."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.core.exceptions import PermissionDenied, ValidationError

from arenas.configuring import update_arena
from arenas.matches import delete_match, record_match
from arenas.models import Arena
from arenas.tournaments.organising import finish_tournament, update_tournament
from arenas.tournaments.rounds import pair_round, report_duel, take_back_round
from communities.models import Role
from communities.permissions import Actor
from communities.times import end_of_day, start_of_day
from ratings.verification import first_difference

EVENING = datetime(2026, 3, 6, 22, 0, tzinfo=UTC)
DAY = {"starts_at": start_of_day(EVENING.date(), UTC), "ends_at": end_of_day(EVENING.date(), UTC)}
HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(EVENING) as clock:
        yield clock


@pytest.fixture
def scorer(community, member_with):
    return Actor.person(community, member_with(Role.SCORER).pk)


def state(cup):
    return cup.progress.tournament.state


def test_rounds_go_on_after_midnight_and_are_rated_in_the_arena(cup_of, club, clock, scorer, admin):
    cup = cup_of(**DAY)
    cup.pair()
    cup.play("A", "C")
    clock.shift(3 * HOUR)
    assert (state(cup), cup.winners()) == ("running", [])
    assert "goes on until an admin finishes it" in admin.get(cup.url).text
    assert "Finished" not in admin.get("/c/club/arenas/").text
    record_match(scorer, cup.draft("B", "D"))
    pair_round(scorer, cup.tournament)
    report_duel(scorer, cup.tournament, cup.table(2, "AB").id, club.player("A").pk)
    record_match(scorer, cup.draft("C", "D", tournament_id=None), seek_table=True)
    assert cup.progress.tournament.arena.ends_at == DAY["ends_at"]
    finish_tournament(cup.actor, cup.tournament)
    assert (state(cup), cup.winners()) == ("finished", ["A"])
    assert [row.career.matches for row in club.board("cup").values()] == [2] * 4
    assert first_difference(club.community) is None


def test_a_finished_tournament_stays_so_until_it_gets_a_later_last_day(cup_of, clock, scorer):
    cup = cup_of(**DAY)
    cup.pair()
    match = cup.play("A", "C", at=EVENING + timedelta(minutes=3))
    finish_tournament(cup.actor, cup.tournament)
    clock.shift(timedelta(minutes=4))
    assert state(cup) == "finished"
    with pytest.raises(PermissionDenied, match="finished"):
        delete_match(scorer, match)
    update_arena(cup.actor, cup.tournament.arena, ends_at=DAY["ends_at"])
    clock.shift(3 * HOUR)
    assert state(cup) == "running"


def test_one_that_is_left_alone_closes_with_no_winner_until_an_admin_finishes_it(cup_of, clock, scorer, admin):
    cup = cup_of(**DAY)
    cup.pair()
    clock.shift(timedelta(days=6))
    match = cup.play("A", "C")
    clock.shift(timedelta(days=6))
    assert state(cup) == "running"
    clock.shift(timedelta(days=2))
    assert (state(cup), cup.winners()) == ("finished", [])
    with pytest.raises(PermissionDenied, match="finished"):
        delete_match(scorer, match)
    admin.force_login(cup.club.community.memberships.get(role=Role.ADMIN).user)
    assert f"{cup.url}finish/" in admin.get(cup.url).text
    finish_tournament(cup.actor, cup.tournament)
    assert (cup.winners(), list(cup.club.board("cup"))) == (["A"], ["A", "C"])


def test_one_that_is_played_out_closes_with_its_evening(cup_of, clock):
    cup = cup_of("AB", planned_rounds=1, **DAY)
    cup.play_round()
    clock.shift(3 * HOUR)
    assert (state(cup), cup.winners()) == ("running", ["A"])
    clock.shift(5 * HOUR)
    assert state(cup) == "finished"


def test_taking_back_the_only_round_after_midnight_does_not_close_it(cup_of, clock, scorer):
    cup = cup_of(**DAY)
    cup.pair()
    clock.shift(3 * HOUR)
    take_back_round(scorer, cup.tournament, 1)
    assert pair_round(scorer, cup.tournament).number == 1


def test_an_evening_of_free_play_goes_on_but_a_long_league_keeps_its_deadline(cup_of, club, clock):
    evening = cup_of(format="free", **DAY)
    league = cup_of(format="free", name="League", ends_at=DAY["ends_at"])
    for cup in evening, league:
        cup.play("A", "B")
    clock.shift(3 * HOUR)
    evening.play("C", "D")
    assert len(club.board("cup")) == 4
    with pytest.raises(ValidationError, match="outside"):
        league.play("C", "D")
    clock.shift(8 * HOUR)
    assert state(evening) == "finished"


def test_one_that_had_ended_with_no_overtime_stays_ended_whatever_an_admin_corrects(cup_of, club, clock):
    cup = cup_of("ABCDEF", **DAY)
    cup.pair()
    cup.play("A", "D")
    Arena.objects.update(overtime_until=None)
    clock.shift(3 * HOUR)
    update_tournament(cup.actor, cup.tournament, name="Old Cup")
    report_duel(cup.actor, cup.tournament, cup.table(1, "BE").id, None)
    assert (state(cup), cup.winners()) == ("finished", ["A"])


def test_the_record_form_offers_it_after_midnight(cup_of, clock, admin):
    cup = cup_of(**DAY)
    cup.pair()
    clock.shift(3 * HOUR)
    form = admin.get("/c/club/record/", {"tournament": cup.tournament.pk})
    assert form.context["sheet"].tournament == str(cup.tournament.pk)

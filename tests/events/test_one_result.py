"""A table has one result, whichever way a second one comes."""

from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arenas.drafts import MatchDraft
from arenas.matches import delete_match, record_match, replace_result, update_match
from arenas.models import Match
from communities.models import Player, Role
from communities.permissions import Actor
from communities.writing import writing
from tests.events.test_linking import undo_latest


@pytest.fixture
def acting_as(community, member_with):
    def make(name, role=Role.MEMBER):
        user = member_with(role, name)
        Player.objects.filter(name=name).update(user=user)
        return Actor.person(community, user.pk)

    return make


def refused():
    return pytest.raises(ValidationError, match="has a result already")


def test_a_second_result_is_refused_and_can_replace_the_first(cup_of, club, acting_as):
    cup = cup_of("ABC", table_size=3)
    cup.pair()
    first = record_match(acting_as("A"), cup.draft(*"ABC", scores=[71, 64, 50]))
    second, other = cup.draft(*"ABC", scores=[71, 64, 51]), acting_as("B")
    with refused() as refusal:
        record_match(other, second)
    assert refusal.value.messages[0].startswith("Table 1 of round 1 in Cup")
    replace_result(other, refusal.value.match, second)
    assert [each.score for each in Match.objects.get(pk=first.pk).results.all()] == [71, 64, 51]
    assert club.board()["A"].career.matches == 1


def test_a_member_replaces_no_result_of_a_scorer_of_another_table_or_of_days_ago(cup, acting_as):
    official = record_match(acting_as("A", Role.SCORER), cup.draft("A", "C"))
    casual, c, d = record_match(acting_as("B"), cup.draft("B", "D")), acting_as("C"), acting_as("D")
    for match in official, casual:
        with pytest.raises(PermissionDenied, match="ask a scorer"):
            replace_result(c, match, cup.draft("C", "A"))
    Match.objects.update(recorded_at=timezone.now() - timedelta(days=2))
    with pytest.raises(PermissionDenied, match="ask a scorer"):
        replace_result(d, casual, cup.draft("D", "B"))


def test_one_write_cannot_hold_two_results_of_a_table(cup, community):
    with writing(community.pk):
        cup.play("A", "C")
        with refused():
            cup.play("C", "A")


@pytest.mark.parametrize(
    ("sides", "options"), [("BD", {}), ("CA", {"tournament_id": None}), ("CA", {"friendly": True})]
)
def test_no_correction_makes_a_second_result(cup, sides, options):
    cup.play("A", "C")
    other = cup.play(*sides, **options)
    with refused():
        update_match(cup.actor, other, cup.draft("C", "A"))


def test_a_deleted_result_is_not_restored_beside_a_newer_one(cup):
    first = cup.play("A", "C")
    delete_match(cup.actor, first)
    second = cup.play("C", "A")
    with refused():
        undo_latest(cup, "deleted", first)
    assert Match.objects.get() == second


def test_a_table_that_played_without_someone_keeps_one_result_when_they_come_back(cup_of):
    cup = cup_of("ABCD", table_size=4)
    cup.pair()
    cup.withdraw("D")
    cup.play(*"ABC")
    cup.enter("D")
    for order in "BAC", "ABCD":
        with refused():
            cup.play(*order)


def test_a_late_copy_does_not_fill_the_table_at_which_the_same_players_meet_next(cup_of):
    cup = cup_of("AB")
    [first] = cup.play_round()
    with time_machine.travel(timezone.now() + timedelta(minutes=20)):
        cup.pair()
        with refused():
            cup.play("A", "B", at=first.played_at)
        assert cup.play("B", "A").pk == cup.table(2, "AB").match_id


def test_a_knockout_takes_one_draw_and_one_decider(cup_of):
    cup = cup_of("AB", format="knockout")
    cup.pair()
    drawn = cup.play("A", "B", scores=[1, 1])
    with refused():
        cup.play("A", "B", scores=[1, 1])
    decider = cup.play("B", "A")
    with refused():
        cup.play("A", "B")
    with refused():
        update_match(cup.actor, drawn, cup.draft("A", "B"))
    update_match(cup.actor, drawn, cup.draft("A", "B", scores=[2, 2]))
    delete_match(cup.actor, drawn)
    undo_latest(cup, "deleted", drawn)
    assert (Match.objects.count(), cup.table(1, "AB").match_id) == (2, decider.pk)


def test_a_match_that_names_no_tournament_finds_its_open_table(cup, club):
    match = record_match(cup.actor, cup.draft("C", "A", tournament_id=None), seek_table=True)
    assert (cup.table(1, "AC").match_id, list(club.board("cup"))) == (match.pk, ["C", "A"])
    undo_latest(cup, "created", match)
    assert not Match.objects.exists()


def test_only_the_tables_own_players_game_and_time_are_taken_for_it(cup):
    plain = cup.draft("A", "C", tournament_id=None)
    for draft in (
        cup.draft("A", "B"),
        cup.draft("A", "C", "B"),
        cup.draft("A", "C", game="Go"),
        replace(plain, friendly=True),
        replace(plain, played_at=plain.played_at - timedelta(minutes=10)),
    ):
        assert record_match(cup.actor, replace(draft, tournament_id=None), seek_table=True).tournament_id is None


def test_a_settled_table_is_noticed_for_an_hour_by_a_match_that_names_no_tournament(cup):
    again = replace(MatchDraft.of(cup.play("A", "C")), tournament_id=None)
    with refused():
        record_match(cup.actor, again, seek_table=True)
    with time_machine.travel(timezone.now() + timedelta(hours=2)):
        assert record_match(cup.actor, replace(again, played_at=timezone.now()), seek_table=True).tournament_id is None


def test_seeking_costs_nothing_for_players_who_share_no_table(cup_of, club):
    assert "AB" not in cup_of("ABCD").pair()
    club.play("A", "B")
    counts = []
    for seek in False, True:
        draft = club.draft("A", "B", at=timezone.now())
        with CaptureQueriesContext(connection) as queries:
            record_match(club.actor, draft, seek_table=seek)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_knockout_takes_a_further_draw_from_whoever_has_seen_the_last(cup_of):
    cup = cup_of("AB", format="knockout")
    cup.pair()
    first = cup.play("A", "B", scores=[1, 1])
    again = cup.draft("A", "B", scores=[1, 1])
    second = record_match(cup.actor, again, after_draw=first.pk)
    with refused():
        record_match(cup.actor, again, after_draw=first.pk)
    update_match(cup.actor, first, cup.draft("A", "B", scores=[2, 2]))
    delete_match(cup.actor, second)
    undo_latest(cup, "deleted", second)
    update_match(cup.actor, Match.objects.get(id__gt=first.pk), cup.draft("A", "B", scores=[3, 3]))
    assert cup.winners() == []
    decider = cup.play("B", "A")
    with refused():
        record_match(cup.actor, again, after_draw=decider.pk)
    assert (Match.objects.count(), cup.winners(), cup.progress.loose_matches) == (3, ["B"], [])


def test_a_deleted_draw_is_not_restored_beside_the_one_entered_in_its_place(cup_of):
    cup = cup_of("AB", format="knockout")
    cup.pair()
    first = cup.play("A", "B", scores=[1, 1])
    delete_match(cup.actor, first)
    cup.play("A", "B", scores=[1, 1])
    with refused():
        undo_latest(cup, "deleted", first)


def test_a_decider_that_names_no_tournament_finds_its_table_hours_after_the_draw(cup_of):
    cup = cup_of("AB", format="knockout")
    cup.pair()
    cup.play("A", "B", scores=[1, 1])
    with time_machine.travel(timezone.now() + timedelta(hours=3)):
        record_match(cup.actor, cup.draft("B", "A", tournament_id=None), seek_table=True)
    assert cup.winners() == ["B"]

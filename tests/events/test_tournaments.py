from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from arenas.configuring import delete_arena
from arenas.matches import delete_match
from arenas.models import Match, Tournament
from arenas.models.rounds import Chair
from arenas.tournaments.entrants import enter_players
from arenas.tournaments.organising import finish_tournament, update_tournament
from arenas.tournaments.rounds import pair_round, report_duel
from communities.models import Community, Player, Role
from communities.permissions import Actor
from ratings.medals import medal_table
from tests.club import START, Club


def medals(cup):
    return [(row.rank, row.name, *row.counts.values()) for row in medal_table(cup.progress)]


def test_the_medal_table_goes_by_firsts_seconds_thirds_and_matches(cup_of, club):
    cup = cup_of(format="free")
    for order in "ABCD", "BAED", "ACE", "FG":
        cup.play(*order)
    cup.play("A", "B", "C", "G", friendly=True)
    club.play("D", "A")
    assert medals(cup) == [
        (1, "A", 2, 1, 0, 3),
        (2, "B", 1, 1, 0, 2),
        (3, "F", 1, 0, 0, 1),
        (4, "C", 0, 1, 1, 2),
        (5, "G", 0, 1, 0, 1),
        (6, "E", 0, 0, 2, 2),
        (7, "D", 0, 0, 0, 2),
    ]
    update_tournament(cup.actor, cup.tournament, min_matches=2)
    assert [row[:2] for row in medals(cup)[-3:]] == [(5, "D"), (None, "F"), (None, "G")]


def test_equal_medals_share_a_rank_and_a_retired_winner_keeps_theirs(cup_of):
    cup = cup_of(format="free")
    cup.play("B", "C")
    cup.play("A", "D")
    Player.objects.filter(name="A").update(retired=True)
    assert [row[:2] for row in medals(cup)] == [(1, "A"), (1, "B"), (3, "C"), (3, "D")]


def test_ratings_start_at_0_or_level(cup_of, club):
    cup = cup_of(start_level=True)
    cup.play("A", "B")
    assert club.board("cup")["A"].rating == 1016
    update_tournament(cup.actor, cup.tournament, start_level=False)
    assert club.board("cup")["A"].rating == pytest.approx(63.8977, abs=1e-4)


def test_starting_level_leaves_other_systems_alone(cup_of, club):
    cup_of(system="classic_elo", start_level=True).play("A", "B")
    assert club.board("cup")["A"].rating == 1420


@pytest.mark.parametrize(
    ("details", "field"),
    [
        ({"format": "ladder"}, "format"),
        ({"table_size": 7}, "table_size"),
        ({"format": "knockout", "table_size": 4}, "table_size"),
        ({"planned_rounds": 0}, "planned_rounds"),
        ({"game_id": 2**70}, "game"),
        ({"ends_at": START - timedelta(days=1)}, "ends_at"),
    ],
)
def test_nonsense_is_refused_by_name(cup_of, details, field):
    with pytest.raises(ValidationError) as refusal:
        cup_of(**details)
    assert list(refusal.value.error_dict) == [field]
    assert not Tournament.objects.exists()


@pytest.mark.parametrize("change", [{"format": "round_robin"}, {"table_size": 3}, {"planned_rounds": 1}])
def test_paired_rounds_fix_the_format(cup_of, change):
    cup = cup_of()
    cup.play_round()
    cup.pair()
    with pytest.raises(ValidationError) as refusal:
        update_tournament(cup.actor, cup.tournament, **change)
    assert refusal.value.error_dict.keys() == change.keys()


def test_strangers_and_crowds_cannot_enter(cup_of):
    cup, stranger = cup_of(), Club(Community.objects.create(slug="other", name="Other")).player("Z")
    with pytest.raises(ValidationError, match="no such player"):
        enter_players(cup.actor, cup.tournament, [stranger.pk])
    with pytest.raises(ValidationError, match="at most 256"):
        cup.enter(*(f"Player {number}" for number in range(257)))
    assert cup.tournament.entrants.count() == 4


def test_only_admins_change_a_finished_tournament(cup_of, community, member_with, club):
    cup, scorer = cup_of(), Actor.person(community, member_with(Role.SCORER).pk)
    cup.pair()
    match = cup.play("A", "C")
    assert finish_tournament(cup.actor, cup.tournament).state == "finished"
    table, winner = cup.table(1, "BD").id, club.player("B").pk
    for change in (
        lambda: delete_match(scorer, match),
        lambda: pair_round(scorer, cup.tournament, leave_unreported=True),
        lambda: report_duel(scorer, cup.tournament, table, winner),
        lambda: enter_players(scorer, cup.tournament, [], ["E"]),
    ):
        with pytest.raises(PermissionDenied, match="finished"):
            change()
    report_duel(cup.actor, cup.tournament, table, winner)
    assert [row[:2] for row in medals(cup)[:2]] == [(1, "A"), (1, "B")]


def test_finishing_keeps_a_match_from_a_clock_that_runs_ahead(cup_of):
    cup = cup_of()
    cup.play("A", "B", at=timezone.now() + timedelta(minutes=2))
    finish_tournament(cup.actor, cup.tournament)
    assert len(medals(cup)) == 2


def test_deleting_a_tournament_keeps_its_matches(cup_of, club):
    cup = cup_of()
    cup.play_round()
    delete_arena(cup.actor, cup.tournament.arena)
    assert (Match.objects.count(), Chair.objects.count(), len(club.board())) == (2, 0, 4)

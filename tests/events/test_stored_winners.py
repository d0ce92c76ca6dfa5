"""Lists read a tournament's winners from where its writes store them."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arenas.matches import delete_match
from arenas.merging import merge_players
from arenas.models import Arena, Match
from arenas.tournaments.organising import finish_tournament, update_tournament
from ratings.tournaments import winners
from ratings.verification import first_difference
from ratings.winners import read_winners


def listed(cup):
    arena = Arena.objects.get(pk=cup.tournament.arena_id)
    return [place.name for place in read_winners([arena]).get(arena.pk, [])]


@pytest.mark.parametrize("path", ["/c/club/arenas/", "/c/club/tournaments/"])
def test_a_list_costs_the_same_for_any_number_of_tournaments(cup_of, club, admin, path):
    counts = []
    for number in range(4):
        cup_of("AB", name=f"Cup {number}", planned_rounds=1).play_round()
        club.play("C", "D")
        with CaptureQueriesContext(connection) as queries:
            assert admin.get(path).text.count("A wins the" if "tourn" in path else ">A</a>") >= number + 1
        counts.append(len(queries))
        assert not any("arenas_chair" in query["sql"] for query in queries)
    assert counts[1] == counts[3]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["swiss", "round_robin", "knockout", "free"])
def test_lists_name_the_winner_of_the_standings_whatever_happens(cup_of, club, kind, seed):
    chance = random.Random(seed)
    with time_machine.travel(timezone.now()) as clock:
        cup = cup_of("ABC", format=kind)

        def report():
            progress = cup.progress
            tables = [table.sitting.players for paired in progress.rounds for table in paired.awaited]
            names = [progress.names[each] for each in chance.choice(tables)] if tables else chance.sample("ABC", 2)
            cup.play(*names, scores=[chance.randrange(4), chance.randrange(4)])

        steps = {
            report: 12,
            cup.pair: 8,
            lambda: [delete_match(cup.actor, match) for match in Match.objects.order_by("-id")[:1]]: 1,
            lambda: cup.withdraw("C"): 1,
            lambda: finish_tournament(cup.actor, cup.tournament): 1,
            lambda: update_tournament(cup.actor, cup.tournament, min_matches=chance.randrange(3)): 1,
            lambda: update_tournament(cup.actor, cup.tournament, ends_at=timezone.now() + timedelta(hours=1)): 2,
            lambda: clock.shift(timedelta(days=9)): 1,
        }
        for step in [*chance.choices(list(steps), list(steps.values()), k=25), *list(steps)[-1:]]:
            with suppress(ValidationError):
                step()
            assert listed(cup) == [place.name for place in winners(cup.progress)]
    assert first_difference(club.community) is None


def test_a_merge_hands_on_the_wins_of_many_tournaments(cup_of, club):
    cups = [cup_of("AB", name=f"Cup {number}", planned_rounds=1) for number in range(4)]
    for cup in cups:
        cup.play_round()
    club.play("Z", "B")
    merge_players(club.actor, club.player("A"), club.player("Z"))
    assert [listed(cup) for cup in cups] == [["Z"]] * 4


def test_a_merge_hands_on_a_win_that_took_no_match(cup_of, club):
    cup = cup_of("ABC", format="knockout")
    cup.play_round()
    cup.pair()
    cup.withdraw("B")
    club.play("Z", "B")
    assert listed(cup) == ["A"]
    merge_players(club.actor, club.player("A"), club.player("Z"))
    assert listed(cup) == ["Z"]

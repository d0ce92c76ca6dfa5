"""Lists read a tournament's winners from where its writes store them."""

import random
from contextlib import suppress
from datetime import timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arenas.matches import delete_match
from arenas.merging import merge_players
from arenas.models import Arena, Match
from arenas.tournaments.organising import finish_tournament, update_tournament
from ratings import staleness
from ratings.models import TournamentWinners
from ratings.settling import rebuild
from ratings.tournaments import winners
from ratings.verification import first_difference
from ratings.winners import read_winners
from tests.club import run_jobs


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


def test_the_winner_follows_a_games_direction(cup_of, club):
    cup = cup_of("AB", planned_rounds=1)
    cup.pair()
    cup.play("A", "B", scores=[9, 5])
    game = club.game()
    game.low_wins = True
    game.save()
    assert listed(cup) == ["B"]


def test_the_winner_by_medals_follows_a_long_replay_and_a_rebuild(cup_of, club, monkeypatch):
    monkeypatch.setattr(staleness, "MAX_ENTRIES_AT_ONCE", 0)
    cup = cup_of("AB", format="free")
    match = cup.play("A", "B")
    finish_tournament(cup.actor, cup.tournament)
    for _ in range(2):
        cup.play("B", "A", at=match.played_at)
    assert listed(cup) == ["B"]
    TournamentWinners.objects.all().delete()
    rebuild(club.community.pk)
    assert listed(cup) == ["B"]


def test_the_upgrade_gives_a_running_tournament_overtime_and_an_old_one_its_winner(cup_of, club, admin):
    cup_of("AB", name="Old", planned_rounds=1).play_round()
    cup = cup_of()
    cup.pair()
    Arena.objects.update(overtime_until=None)
    rebuild(club.community.pk)
    TournamentWinners.objects.all().delete()
    import_module("ratings.migrations.0003_tournament_winners").review_tournaments(apps, None)
    run_jobs()
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert cup.progress.tournament.state == "running"
    assert "A wins the tournament" in admin.get("/c/club/tournaments/").text
    assert first_difference(club.community) is None

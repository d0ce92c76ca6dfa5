from datetime import timedelta

import time_machine
from django.utils import timezone

from ratings.statistics.profiles import profile, rank_of, statistics


def test_a_profile_lists_the_main_arena_then_the_most_played(club):
    club.play("A", "B")
    club.play("B", "A", game="Go")
    club.play("A", "B", game="Go")
    careers = profile(club.player("A"))
    assert [(each.arena.slug, each.career.matches) for each in careers] == [("main", 3), ("go", 2), ("azul", 1)]
    assert careers[0].row.as_json() == club.board()["A"].as_json() | {"rank": None}


def test_a_match_from_a_clock_that_runs_ahead_counts_at_once(club):
    club.play("A", "B", at=timezone.now() + timedelta(minutes=3))
    assert profile(club.player("A"))[0].career.matches == 1


def test_a_lapsed_top_place_reads_as_amateur_with_no_task_run(club):
    club.actor.community.arenas.get(slug="main").versions.update(parameters={"start_rating": 1000, "long_matches": 3})
    club.arena().versions.get().save()
    for _ in range(3):
        club.play("A", "B", at=timezone.now())
    assert profile(club.player("A"))[0].league_name == "top"
    with time_machine.travel(timezone.now() + timedelta(days=61)):
        assert profile(club.player("A"))[0].league_name == "amateur"


def test_best_and_worst_games_need_five_matches_and_never_overlap(club):
    for game, wins, losses in ("Azul", 4, 1), ("Go", 1, 4), ("Chess", 2, 0):
        for sides in [("A", "B")] * wins + [("B", "A")] * losses:
            club.play(*sides, game=game)
    figures = statistics(club.player("A"))
    assert [each.arena.name for each in figures.best_games] == ["Azul"]
    assert [each.arena.name for each in figures.worst_games] == ["Go"]
    assert (figures.overall.career.wins, figures.overall.career.best_streak) == (7, 4)


def test_a_player_who_never_played_has_empty_statistics(club):
    assert statistics(club.player("A")) == (None, [], [], [], [])


def test_a_rank_is_the_boards_and_the_retired_have_none(club):
    club.play("A", "B", "C")
    assert rank_of(club.player("B"), club.arena()) == 2
    retired = club.player("A")
    retired.retired = True
    retired.save()
    club.community.refresh_from_db()
    assert [rank_of(club.player(name), club.arena()) for name in "AB"] == [None, 1]

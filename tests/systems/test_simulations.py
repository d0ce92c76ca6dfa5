import pytest

from ratings.engine.simulations import convergence, matches_to_promotion, stakes
from ratings.systems.catch_up_elo import CatchUpElo


def test_an_average_newcomer_needs_about_40_duels_or_75_tables_of_four():
    assert [matches_to_promotion(CatchUpElo(), 16, sides) for sides in (2, 4)] == pytest.approx([40, 75], rel=0.1)


def test_without_earnings_promotion_never_comes():
    assert matches_to_promotion(CatchUpElo(earned_min=0, earned_max=0), 16, 2) is None


def test_the_stakes_run_from_a_newcomers_to_past_the_elo_and_meet_it_there():
    lines = stakes(CatchUpElo(), 1000, 1000)
    assert [line[0] for line in lines] == pytest.approx([0, -0.1009, 63.9985, 1.9999, -16, 32], abs=1e-4)
    assert [line[lines.ratings.index(1000)] for line in lines] == [1000, -16, 32, 0, -16, 32]
    assert lines.ratings[-1] == 1400


def test_convergence_reports_the_first_match_that_leaves_everyone_within_the_gap():
    run = convergence(CatchUpElo(), 16, [70, 20, 10], 200, seed=1)
    widest = [max(abs(elos[n] - ratings[n]) for elos, ratings in zip(*run[:2], strict=True)) for n in range(201)]
    assert widest[run.settled_after] <= 16 < min(widest[: run.settled_after])
    assert run.elos[0][-1] > 1000 > run.elos[2][-1]


def test_too_few_matches_never_converge():
    assert convergence(CatchUpElo(), 16, [1, 1], 10, seed=1).settled_after is None

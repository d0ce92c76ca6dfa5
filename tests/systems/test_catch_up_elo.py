import pytest

from ratings.systems.catch_up_elo import CatchUpElo, State
from ratings.systems.parameters import ParameterError
from tests.systems.folding import contest, states_after, step


def elos(*contests, **parameters):
    return [round(state.elo, 2) for _, state in sorted(states_after(contests, **parameters).items())]


def test_two_newcomers():
    states = states_after([contest("A", "B")])
    assert [(state.elo, round(state.rating, 4)) for state in states.values()] == [(1016, 63.8977), (984, 1.8990)]


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        (contest("A", "B", scores=[0, 0]), [1000, 1000]),
        (contest(*"ABCDE", scores=[10, 5, 5, 5, 1]), [1007.31, 999.70, 999.70, 999.70, 993.60]),
        (contest(*"BEDAC", scores=[5, 1, 5, 10, 5]), [1007.31, 999.70, 999.70, 999.70, 993.60]),
        (contest(*"ABCDE", places=[1, 1, 3, 4, 5]), [1004.80, 1004.80, 1000, 996.80, 993.60]),
        (contest(*"ABCDE", places=[1, 1, 2, 3, 4]), [1004.80, 1004.80, 1000, 996.80, 993.60]),
        (contest(*"ABC", scores=[-3, 0, 12], low_wins=True), [1007.11, 1003.56, 989.33]),
        (contest("A", "B", scores=[50, 50], places=[1, 2]), [1016, 984]),
        (contest(("A", "B"), "C"), [1016, 1016, 984]),
        (contest("A", None), [1016]),
    ],
)
def test_a_match_between_newcomers(match, expected):
    assert elos(match) == expected


def test_by_places_the_margin_is_of_no_account():
    assert elos(contest(*"ABC", scores=[100, 1, 0]), outcome="places") == [1010.67, 1000, 989.33]


def test_a_higher_score_power_gives_the_best_score_more():
    assert elos(contest(*"ABC", scores=[3, 1, 0]), score_power=2) == [1018.13, 992.53, 989.33]


def test_among_sixty_newcomers_the_winner_gains_and_the_changes_sum_to_zero():
    changes = [state.elo - 1000 for state in states_after([contest(*range(60))]).values()]
    assert changes[0] > 0
    assert sum(changes) == pytest.approx(0, abs=1e-9)


def test_a_higher_start_moves_every_elo_by_as_much():
    history = [contest("A", "B"), contest("B", "C", "A"), contest(("A", "C"), "B")]
    assert elos(*history, start_elo=1500) == pytest.approx([elo + 500 for elo in elos(*history)])


def test_with_no_gap_the_rating_moves_as_the_elo():
    winner, loser = step(CatchUpElo(), State(1100, 1100), State(950, 950))
    assert (winner.rating, loser.rating) == (winner.elo, loser.elo)


@pytest.mark.parametrize(("gap", "wins"), [(1000, (18, 27)), (500, (10, 17)), (100, (3, 7))])
def test_wins_to_promotion(gap, wins):
    assert CatchUpElo().wins_to_close(State(1000 - gap, 1000), 16) == wins


def test_there_is_no_estimate_where_wins_would_not_close_the_gap():
    assert CatchUpElo(earned_max=10).wins_to_close(State(0, 1000), 16) is None


def test_a_tuned_pot_takes_the_earnings_along():
    assert CatchUpElo().tuned("k", 512) == CatchUpElo(k=512, earned_min=32, earned_max=1024)


@pytest.mark.parametrize("values", [{"d": 0}, {"tau": -1}, {"k": float("nan")}, {"earned_min": 65}, {"outcome": "x"}])
def test_nonsense_is_refused_by_name(values):
    with pytest.raises(ParameterError) as refusal:
        CatchUpElo.build(values)
    assert refusal.value.problems.keys() == values.keys()

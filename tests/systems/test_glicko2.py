import pytest

from ratings.systems.glicko2 import Glicko2, State
from ratings.systems.leagues import DAY
from tests.systems.folding import contest, states_after, step


def player(rating, deviation):
    return State(rating, deviation, 0.06)


def test_glickmans_example():
    sides = player(1500, 200), player(1400, 30), player(1550, 100), player(1700, 300)
    state = step(Glicko2(duels="full"), *sides, places=[3, 4, 1, 2], at=0)[0]
    assert (round(state.rating, 2), round(state.deviation, 2), round(state.volatility, 6)) == (
        1464.05,
        151.52,
        0.059996,
    )


def test_two_newcomers():
    states = states_after([contest("A", "B")], "glicko2").values()
    assert [(round(each.rating, 2), round(each.deviation, 2)) for each in states] == [
        (1662.31, 290.32),
        (1337.69, 290.32),
    ]


def test_beating_several_equals_is_worth_one_duel():
    winner = states_after([contest(*"ABCD")], "glicko2")["A"]
    assert winner == pytest.approx(states_after([contest("A", "B")], "glicko2")["A"])


def test_team_mates_take_one_change_and_keep_their_own_deviations():
    regular, newcomer, _ = step(Glicko2(), [player(1600, 50), player(1400, 300)], player(1500, 50), at=0)
    assert regular.rating - 1600 == pytest.approx(newcomer.rating - 1400)
    assert regular.rating > 1600
    assert regular.deviation < 60 < 200 < newcomer.deviation


def test_the_deviation_grows_with_idle_time_up_to_a_newcomers():
    deviations = [Glicko2().strength([player(1500, 50)], days * DAY)[1] ** 0.5 for days in (0, 30, 360, 100_000)]
    assert deviations == pytest.approx([50, 51.07, 61.67, 350], abs=0.01)


def test_a_returning_player_moves_further():
    soon, late = (step(Glicko2(), player(1500, 50), player(1500, 50), at=days * DAY)[0] for days in (1, 1000))
    assert late.rating - 1500 > 2 * (soon.rating - 1500)


def test_a_great_upset_raises_the_volatility():
    assert step(Glicko2(), player(1200, 50), player(2000, 50), at=0)[0].volatility > 0.06


def test_an_unsure_rating_is_marked_as_provisional():
    assert [str(Glicko2().note(player(1500, each))) for each in (111, 110)] == ["provisional, ±111", "±110"]

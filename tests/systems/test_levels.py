import pytest

from ratings.systems.levels import Levels
from tests.systems.folding import step

LEVELS = Levels()
THRESHOLDS = [2, 6, 12, 20, 30, 42, 56, 72, 90, 110, 132, 156, 182, 210, 240]


def with_experience(experience):
    return LEVELS.suppose({"experience": experience})


def test_each_level_is_left_on_reaching_its_threshold():
    assert LEVELS.table().rows == list(enumerate(THRESHOLDS, 1))
    for level, threshold in enumerate(THRESHOLDS, 1):
        assert (with_experience(threshold - 1).rating, with_experience(threshold).rating) == (level, level + 1)


def test_one_win_may_gain_several_levels_and_losing_costs_nothing():
    winner, loser = step(LEVELS, LEVELS.start(), with_experience(210))
    assert (winner[:2], loser[:2]) == ((4, 15), (15, 210))


@pytest.mark.parametrize(("places", "gains"), [([1, 1, 3, 4], [3, 3, 0, 0]), ([1, 1, 1, 1], [0, 0, 0, 0])])
def test_first_place_gains_the_highest_level_below_it(places, gains):
    after = step(LEVELS, *map(with_experience, [0, 100, 2, 6]), places=places)
    assert [state.gained for state in after] == gains


def test_the_board_goes_by_experience_and_shows_the_way_to_the_next_level():
    state = with_experience(9)
    assert (LEVELS.points(state), LEVELS.progress(state), str(LEVELS.note(state))) == (9, 0.5, "9 of 12 experience")


def test_a_penalty_can_cost_levels_but_never_the_first():
    state = LEVELS.adjust(with_experience(9), -20)
    assert (state.rating, state.experience, LEVELS.progress(state)) == (1, -11, 0)

import pytest

from ratings.systems import SYSTEMS
from tests.systems.folding import contest

NEW = {}


def rated(rating, **more):
    return {"rating": rating, **more}


@pytest.mark.parametrize(
    ("key", "players", "result", "sentence"),
    [
        ("catch_up_elo", [NEW, NEW], {}, "Staked 0.1 and earned 64.0, with a boost while the rating catches up."),
        ("catch_up_elo", [rated(900)] * 2, {}, "Staked 16.0 on the expected result and earned 32.0 for the real one."),
        ("catch_up_elo", [rated(1050, elo=1000), NEW], {}, "held back while the rating settles"),
        ("catch_up_elo", [rated(1400, elo=1000), NEW], {}, "Unbeaten, yet down: the rating had run ahead"),
        ("catch_up_elo", [rated(1800), NEW, NEW], {"scores": [10, 9, 0]}, "Unbeaten, yet down: a clear win was"),
        ("catch_up_elo", [rated(1800), NEW], {"places": [1, 1]}, "Unbeaten, yet down: a clear win was"),
        ("catch_up_elo", [NEW, NEW], {"places": [2, 1]}, "Beaten, yet up: the rating is still catching up"),
        ("catch_up_elo", [rated(1000), NEW, NEW], {"scores": [9, 10, 0]}, "Beaten, yet up: the result was better"),
        ("classic_elo", [rated(1800), NEW], {}, "Gained for doing better than the 91% that was expected."),
        ("classic_elo", [NEW, NEW], {"places": [2, 1]}, "Lost for falling short of the 50%"),
        ("classic_elo", [NEW, NEW], {"places": [1, 1]}, "No change"),
        ("classic_elo", [rated(1800), NEW], {"places": [1, 1]}, "Tied, yet down: a result of 91%"),
        ("classic_elo", [rated(1000), NEW, NEW], {"places": [2, 1, 3]}, "Beaten, yet up"),
        ("floor_elo", [NEW, NEW], {}, "Placed at 1500 by a first win."),
        ("floor_elo", [NEW, NEW], {"places": [2, 1]}, "Still unplaced"),
        ("floor_elo", [rated(1500), NEW], {"forfeit": True}, "A forfeit, so only 50% of the usual points"),
        ("floor_elo", [rated(1900), NEW], {"forfeit": True, "places": [1, 1]}, "Tied, yet down"),
        ("streak_elo", [{"streak": 2}, NEW], {}, "Win number 3 in a row: 20 for the win and 20 for the streak."),
        ("streak_elo", [NEW, NEW], {}, "Gained 20 for the win"),
        ("streak_elo", [NEW, NEW], {"places": [2, 1]}, "Lost 20"),
        ("streak_elo", [NEW, NEW], {"places": [1, 1]}, "No change"),
        ("streak_elo", [NEW] * 3, {"places": [1, 1, 3]}, "only an outright win extends a streak"),
        ("streak_elo", [NEW] * 4, {"places": [2, 1, 3, 4]}, "Beaten, yet up"),
        ("levels", [NEW, NEW], {}, "Gained 1 experience, the highest level beaten."),
        ("levels", [NEW, {"experience": 2}], {}, "and reached level 2."),
        ("levels", [NEW, NEW], {"places": [1, 1]}, "Everyone tied"),
        ("levels", [NEW, NEW], {"places": [2, 1]}, "losing costs nothing"),
        ("glicko2", [NEW, NEW], {}, "a provisional rating moves in big steps"),
        ("glicko2", [{"deviation": 50}, NEW], {}, "Gained for doing better than the 50%"),
        ("glicko2", [rated(1900), NEW], {"places": [1, 1]}, "Tied, yet down"),
    ],
)
def test_the_first_player_is_told_why(key, players, result, sentence):
    system, outcome = SYSTEMS[key](), contest(*range(len(players)), **result).outcome
    sides = [[system.suppose(figures)] for figures in players]
    after = system.step(sides, outcome)[0]
    assert sentence in str(system.explain(after, after.rating - sides[0][0].rating, outcome.ranks[0]))


def test_catch_up_names_only_the_visible_stake_and_earnings():
    system = SYSTEMS["catch_up_elo"]()
    state = system.state_type(500, 1234, -3, 50, -17, 32)
    assert system.explain(state, 47, 1).values == {"staked": 3, "earned": 50}

from ratings.systems import SYSTEMS
from ratings.systems.leagues import Thresholds


def test_the_defaults_are_the_documented_ones():
    assert {key: kind().values() for key, kind in SYSTEMS.items()} == {
        "catch_up_elo": {
            "start_elo": 1000, "start_rating": 0, "k": 32, "d": 400, "outcome": "scores", "score_power": 1,
            "tau": 100, "earned_min": 2, "earned_max": 64,
        },
        "classic_elo": {"start_rating": 1400, "k": 40, "d": 400},
        "floor_elo": {"k": 32, "d": 400, "placement_rating": 1500, "forfeit_factor": 0.5},
        "streak_elo": {
            "start_rating": 1000, "d": 400, "base": 20, "slope": 0.05, "min_gain": 10, "max_gain": 36,
            "min_loss": 3, "max_loss": 36, "streak_length": 3, "streak_multiplier": 2,
        },
        "levels": {},
        "glicko2": {
            "start_rating": 1500, "start_deviation": 350, "volatility": 0.06, "tau": 0.5, "period_days": 30,
            "provisional_deviation": 110, "duels": "mean",
        },
    }  # fmt: skip


def test_no_system_takes_a_name_from_the_leagues():
    assert not any(kind.declared().keys() & Thresholds.declared().keys() for kind in SYSTEMS.values())

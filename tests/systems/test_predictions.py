from math import log
from random import Random

import pytest

from ratings.engine.definitions import Definition
from ratings.engine.predictions import COIN_TOSS, Record, predict
from ratings.engine.search import Trial
from ratings.systems import SYSTEMS
from ratings.systems.leagues import BEGINNING, DAY
from tests.systems.folding import contest, definition


def history(count, skill, seed=1):
    """Duels among eight players, whose strengths are `skill` times their numbers."""
    random = Random(seed)
    return [
        contest(*sorted(random.sample(range(8), 2), key=lambda each: random.gauss(-skill * each, 1)), at=day * DAY)
        for day in range(count)
    ]


def suggestion(arena, contests):
    trial = Trial(arena, contests)
    return trial.suggest(trial.judge(), lambda _: None)


def test_each_match_is_predicted_before_it_is_rated():
    favourite = 1 / (1 + 10 ** (-32 / 400))
    record = predict(definition(), [contest("A", "B"), contest("B", "A")], [])
    assert record.losses == pytest.approx([COIN_TOSS, -log(1 - favourite)])


def test_a_match_counts_once_however_many_pairs_it_has_and_a_tie_is_half_a_win():
    record = Record()
    record.add_match([(0.8, 1)])
    record.add_match([(0.2, 1), (0.8, 0.5), (0.5, 0)])
    second = (-log(0.2) - (log(0.8) + log(0.2)) / 2 + COIN_TOSS) / 3
    assert record.as_json() == {
        "log_loss": pytest.approx((-log(0.8) + second) / 2),
        "accuracy": 0.5,
        "verdict": "too_few",
        "calibration": [
            {"pairs": 1, "predicted": 0.5, "observed": 0.5},
            {"pairs": 3, "predicted": pytest.approx(0.8), "observed": 0.5},
        ],
    }


def test_a_certainty_that_fails_costs_a_finite_loss():
    record = Record()
    record.add_match([(0.0, 1)])
    assert record.log_loss == pytest.approx(-log(1e-6))


@pytest.mark.parametrize(
    ("contests", "k", "verdict"),
    [
        ([], 32, "too_few"),
        (history(90, skill=5), 32, "too_few"),
        (history(600, skill=0.5), 32, "good"),
        (history(4000, skill=0.12), 12, "slight"),
        (history(900, skill=0.2), 512, "too_sure"),
        (history(600, skill=0), 8, "chance"),
        (history(600, skill=0), 256, "worse"),
    ],
)
def test_the_verdict(contests, k, verdict):
    assert Trial(definition(k=k), contests).judge().verdict() == verdict


def test_only_the_later_matches_are_judged():
    contests = history(100, skill=1)
    assert Trial(definition(), contests).judge().losses == predict(definition(), contests, []).losses[70:]


def test_the_later_matches_have_no_say_in_the_choice():
    earlier = history(280, skill=0.5)
    found = [suggestion(definition(k=1), earlier + history(400, skill)[280:]) for skill in (0.5, -0.5)]
    assert found[0]["parameters"] == found[1]["parameters"]
    assert [each["recommended"] for each in found] == [True, False]


def test_rules_that_are_good_already_are_left_alone():
    found = suggestion(definition(k=64), history(300, skill=0.3))
    assert (found["system"], found["recommended"]) == ("catch_up_elo", False)


@pytest.mark.parametrize("key", SYSTEMS)
def test_a_suggestion_names_the_rules_that_were_judged(key):
    contests = history(150, skill=1)
    found = suggestion(definition(key), contests)
    assert Trial(definition(found["system"], **found["parameters"]), contests).judge().log_loss == found["log_loss"]


def test_a_suggestion_is_judged_with_the_dated_versions_that_it_would_leave_standing():
    def arena(**changed):
        return Definition.describe({}, "classic_elo", [(BEGINNING, {"d": 300} | changed, []), (50 * DAY, changed, [])])

    contests = history(120, skill=0.3)
    found = suggestion(arena(k=1), contests)
    assert found["parameters"].keys() == {"k"}
    assert Trial(arena(**found["parameters"]), contests).judge().log_loss == found["log_loss"]


def test_nothing_is_suggested_from_a_short_history():
    assert suggestion(definition(), history(90, skill=1)) is None


def test_progress_rises_towards_one():
    reported = []
    Trial(definition(), history(100, skill=1)).choose(reported.append)
    assert reported == sorted(reported)
    assert 0 < reported[0] < 0.5 < reported[-1] < 1

"""What must hold for every system in the registry, so a new one is tested by being added."""

import math
from random import Random

import pytest

from arenas.models.arenas import LARGEST_ADJUSTMENT
from ratings.changes import Change
from ratings.engine.definitions import Definition
from ratings.engine.events import Grant
from ratings.engine.fold import Fold
from ratings.systems import SYSTEMS
from ratings.systems.leagues import BEGINNING, DAY, TIERS
from ratings.systems.parameters import ParameterError
from tests.systems.folding import contest, definition, states_after

pytestmark = pytest.mark.parametrize("key", SYSTEMS)
PLAYERS = range(1, 9)
DAYS = 40


def random_matches(random, count=30, scale=1):
    """With teams, ties, anonymous seats, forfeits and shared times, as arguments for `contest`."""
    matches = []
    for day in sorted(random.choices(range(DAYS), k=count)):
        seated = [player if random.random() < 0.9 else None for player in random.sample(PLAYERS, random.randint(2, 6))]
        sides = [tuple(seated[start::3]) for start in range(3)] if len(seated) > 4 else seated
        result = {
            "scores": [random.randint(-2, 3) * scale for _ in sides],
            "places": [random.randint(1, 3) for _ in sides] if random.random() < 0.4 else None,
        }
        matches.append((sides, result, {"at": day * DAY, "match_id": len(matches), "forfeit": random.random() < 0.2}))
    return matches


def contests_of(matches):
    return [contest(*sides, **result, **details) for sides, result, details in matches]


def random_grants(random, largest):
    return [
        Grant(random.randrange(DAYS) * DAY, number, random.choice(PLAYERS), random.choice([-1, 1]) * largest)
        for number in range(4)
    ]


def random_parameters(random, key, pick):
    while True:
        values = {
            name: random.choice(list(declared.choices)) if declared.choices else pick(declared)
            for name, declared in SYSTEMS[key].declared().items()
        }
        try:
            return SYSTEMS[key].build(values).values()
        except ParameterError:
            continue


def random_versions(random, key):
    def near_default(declared):
        value = declared.default * random.uniform(0.5, 2)
        return round(value) if declared.whole else value

    def thresholds():
        return {"goal_gap": random.choice([16, 900]), "long_matches": random.randint(2, 5), "long_days": 12}

    moments = [BEGINNING, *(day * DAY for day in sorted(random.sample(range(DAYS), 2)))]
    versions = [(at, random_parameters(random, key, near_default) | thresholds(), list(TIERS)) for at in moments]
    return Definition.describe({}, key, versions)


def careers_from(ledger, arena):
    """Nothing but what the ledger stores, through its packed form."""
    careers, played = {}, {}
    for change in (Change.of(row, arena) for row in ledger):
        player = change.entry.player_id
        if change.entry.match_id is not None:
            played.setdefault(player, []).append(change.entry.at)
        careers[player] = change.career
        careers[player].played = played.get(player, [])[-arena.depth :]
    return careers


@pytest.mark.parametrize("seed", range(5))
def test_a_replay_restarted_at_any_moment_equals_appending(key, seed):
    random = Random(seed)
    arena, contests, grants = (
        random_versions(random, key),
        contests_of(random_matches(random)),
        random_grants(random, 70.5),
    )
    whole = Fold(arena).run(contests, grants).ledger

    appended = []
    for since in range(0, DAYS * DAY, DAY):
        later = [each for each in contests if each.at >= since]
        assert appended + Fold(arena, careers_from(appended, arena), since).run(later, grants).ledger == whole
        appended += Fold(arena, careers_from(appended, arena), since).run(later, grants, until=since).ledger
    assert appended == whole


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_sides_and_team_mates_is_of_no_account_to_the_last_bit(key, seed):
    random = Random(seed)
    matches, shuffled = random_matches(random), []
    for sides, result, details in matches:
        order = random.sample(range(len(sides)), len(sides))
        listed = [sides[n][::-1] if isinstance(sides[n], tuple) else sides[n] for n in order]
        shuffled.append((listed, {name: each and [each[n] for n in order] for name, each in result.items()}, details))
    assert states_after(contests_of(shuffled), key) == states_after(contests_of(matches), key)


def assert_sound(fold):
    """Every entry is finite, and can be shown."""
    assert fold.ledger
    for change in (Change.of(row, fold.definition) for row in fold.ledger):
        system, state = change.rules.system, change.career.state
        assert all(map(math.isfinite, [*state, system.points(state)])), (system, state)
        assert 0 <= system.win_chance([state], [system.start()], change.entry.at) <= 1
        assert 0 <= (system.progress(state) or 0) <= 1
        assert str(system.explain(state, change.entry.change, change.entry.place)).endswith(".")


def test_ratings_stay_finite_at_the_bounds_of_every_parameter(key):
    for seed in range(60):
        random = Random(seed)
        parameters = random_parameters(random, key, lambda each, r=random: r.choice([each.minimum, each.maximum]))
        contests = contests_of(random_matches(random, scale=random.choice([1e-300, 1, 1e15, 5e307])))
        grants = random_grants(random, random.choice([1, LARGEST_ADJUSTMENT]))
        assert_sound(Fold(definition(key, **parameters)).run(contests, grants))


def test_ten_thousand_wins_in_a_row(key):
    fold = Fold(definition(key)).run([contest(1, 2)] * 10_000)
    del fold.ledger[:-2]
    assert_sound(fold)
    assert fold.careers[1].rating > fold.careers[2].rating


def test_a_gap_of_200_000_points_and_scores_of_1e15(key):
    contests = [contest(*order, scores=[1e15, 0, -1e15]) for order in [(1, 2, 3), (3, 2, 1)] * 50]
    assert_sound(Fold(definition(key, score_power=5)).run(contests, [Grant(0, 1, 1, 200_000)]))


def test_the_chances_of_two_sides_sum_to_one_and_favour_the_winner(key):
    system, states = SYSTEMS[key](), states_after([contest(1, 2)] * 3, key)
    chances = [system.win_chance([states[one]], [states[other]], DAY) for one, other in [(1, 2), (2, 1)]]
    assert chances[0] > 0.5
    assert sum(chances) == pytest.approx(1)


def test_every_value_worth_trying_can_be_saved(key):
    kind = SYSTEMS[key]
    for tuned in (kind().tuned(name, value) for name, values in kind.worth_trying.items() for value in values):
        assert kind.build(tuned.values()) == tuned

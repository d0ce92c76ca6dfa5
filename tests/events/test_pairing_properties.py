"""Whole tournaments with random results, arrivals and dropouts, checked at every round."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest

from arenas.pairing import duels, knockout, round_robin, swiss
from arenas.pairing.history import Sitting


@pytest.fixture
def few_plans(monkeypatch):
    """Looking ahead is slow, and what holds with two plans holds with any number."""
    monkeypatch.setattr(round_robin, "MOST_PLANS", 2)
    monkeypatch.setattr(round_robin, "EFFORT", 2000)


def played(system, count, size, seed, most_rounds, churn=0.0):
    """Yields each round's field, the groups of all earlier rounds, and its own."""
    chance = random.Random(seed)
    players, out, rounds = chance.sample(range(1, 1000), count), set(), []
    while len(rounds) < most_rounds and not system.is_complete(players, rounds, size, out):
        field = [player for player in players if player not in out]
        draw = system.draw(players, rounds, size, out)
        yield field, [sitting.players for each in rounds for sitting in each], list(draw.values())
        rounds.append([Sitting(group, result(group, chance, system), position) for position, group in draw.items()])
        if chance.random() < churn and len(field) > 2:
            out.add(chance.choice(field))
        if chance.random() < churn and system is not knockout and len(rounds) < 6:
            players.append(1000 + len(rounds))


def result(group, chance, system):
    if len(group) == 1:
        return None
    scores = chance.sample(range(9), len(group)) if system is knockout else chance.choices(range(4), k=len(group))
    return {player: 1 + sum(other > own for other in scores) for player, own in zip(group, scores, strict=True)}


def pairs_in(groups):
    return [frozenset(pair) for group in groups for pair in combinations(group, 2)]


def byes_in(groups):
    return Counter(group[0] for group in groups if len(group) == 1)


def fewest_repeats(field, earlier):
    """By trying every pairing in which the bye is fair."""
    met, byes = set(pairs_in(earlier)), byes_in(earlier)

    @cache
    def fewest(left):
        return (
            min((frozenset((min(left), each)) in met) + fewest(left - {min(left), each}) for each in left - {min(left)})
            if left
            else 0
        )

    if len(field) % 2 == 0:
        return fewest(frozenset(field))
    return min(fewest(frozenset(field) - {each}) for each in field if byes[each] == min(byes[p] for p in field))


@pytest.mark.parametrize("system", [swiss, round_robin])
@pytest.mark.parametrize("size", range(2, 7))
def test_everyone_is_seated_exactly_once_a_round(system, size, few_plans):
    for count in range(2, 20):
        for field, _, groups in played(system, count, size, count, 6, churn=0.4):
            assert sorted(player for group in groups for player in group) == sorted(field)
            sizes = [len(group) for group in groups if len(group) > 1]
            assert max(sizes) <= size
            assert max(sizes) - min(sizes) <= 1
            assert min(sizes) >= min(size, 3, len(field))


@pytest.mark.parametrize(
    ("system", "size", "churn"),
    [(swiss, 2, 0.3), (swiss, 3, 0.3), (swiss, 4, 0.3), (round_robin, 2, 0), (round_robin, 3, 0.3)],
)
def test_nobody_has_a_second_bye_before_all_have_one(system, size, churn):
    second_byes = 0
    for count in range(3, 14):
        for field, earlier, groups in played(system, count, size, count, 2 * count, churn):
            byes = byes_in(earlier + groups)
            assert rests_fairly(byes_in(groups), field, earlier)
            second_byes += max(byes.values(), default=0) > 1
    assert second_byes or (system, size) == (round_robin, 2)


def rests_fairly(resting, field, earlier):
    byes = byes_in(earlier)
    return all(byes[each] <= byes[other] for each in resting for other in set(field).difference(resting))


@pytest.mark.parametrize("count", [5, 6, 7, 9])
def test_the_byes_of_a_round_robin_stay_fair_after_any_one_dropout(count):
    players = range(1, count + 1)
    for dropout, last_round in product(players, range(1, count - 1)):
        rounds, earlier, out = [], [], set()
        while not round_robin.is_complete(players, rounds, 2, out):
            groups = list(round_robin.draw(players, rounds, 2, out).values())
            assert rests_fairly(byes_in(groups), set(players) - out, earlier)
            rounds.append([Sitting(group) for group in groups])
            earlier += groups
            out = {dropout} if len(rounds) >= last_round else out
        assert len(rounds) <= count


def test_a_round_robin_gives_an_unfair_bye_only_when_no_draw_avoids_it(monkeypatch, few_plans):
    monkeypatch.setattr(duels, "GREEDY_MATCHINGS", 1)
    unfair = 0
    for count, seed in product(range(4, 9), range(4)):
        for field, earlier, groups in played(round_robin, count, 2, seed, 99, churn=0.3):
            if not rests_fairly(byes_in(groups), field, earlier):
                unfair += 1
                for draw in combinations(set(pairs_in([field])) - set(pairs_in(earlier)), len(pairs_in(groups))):
                    seated = frozenset.union(*draw)
                    assert len(seated) < 2 * len(draw) or not rests_fairly(set(field) - seated, field, earlier)
    assert unfair


@pytest.mark.parametrize("greedy_matchings", [1, duels.GREEDY_MATCHINGS])
@pytest.mark.parametrize("count", range(3, 13))
def test_swiss_duels_repeat_no_pairing_while_another_choice_exists(count, greedy_matchings, monkeypatch):
    # With a single greedy matching, small fields are pruned as hard as large ones are.
    monkeypatch.setattr(duels, "GREEDY_MATCHINGS", greedy_matchings)
    for seed in range(4):
        for field, earlier, groups in played(swiss, count, 2, seed, count + 2, churn=seed / 10):
            assert len(set(pairs_in(groups)) & set(pairs_in(earlier))) == fewest_repeats(field, earlier)


@pytest.mark.parametrize("size", range(2, 7))
def test_a_large_swiss_has_no_repeats(size):
    *_, (_, earlier, groups) = played(swiss, 200, size, 1, 4)
    assert max(Counter(pairs_in(earlier + groups)).values()) == 1


@pytest.mark.parametrize(("count", "size"), [*((count, 2) for count in range(2, 22)), (9, 3), (16, 4), (25, 5)])
def test_a_round_robin_has_everyone_meet_once_in_the_fewest_rounds(count, size):
    rounds = list(played(round_robin, count, size, 0, 99))
    field, earlier, groups = rounds[-1]
    assert Counter(pairs_in(earlier + groups)) == Counter(pairs_in([field]))
    assert len(rounds) == (count - 1) // (size - 1) + (size == 2 and count % 2)


@pytest.mark.parametrize("size", range(2, 7))
def test_a_round_robin_ends_with_all_having_met_whoever_comes_and_goes(size, few_plans):
    for count in range(3, 16):
        rounds = list(played(round_robin, count, size, count, 60, churn=0.15))
        assert len(rounds) < 60
        field, earlier, groups = rounds[-1]
        meetings = Counter(pairs_in(earlier + groups))
        # One may have dropped out after the last round.
        unmet = [pair for pair in pairs_in([field]) if pair not in meetings]
        assert not unmet or frozenset.intersection(*unmet)
        assert size > 2 or max(meetings.values()) == 1


@pytest.mark.parametrize("count", range(2, 40))
def test_a_knockout_seats_nobody_twice_and_gives_byes_only_at_first(count):
    rounds = list(played(knockout, count, 2, count, 99))
    assert len(rounds) == (count - 1).bit_length()
    field, _, first = rounds[0]
    assert sorted(player for group in first for player in group) == sorted(field)
    assert byes_in(first).keys() == set(field[: 2 ** len(rounds) - count])
    for number, (_, _, groups) in enumerate(rounds[1:], 1):
        assert len({player for group in groups for player in group}) == 2 * len(groups) == 2 ** (len(rounds) - number)

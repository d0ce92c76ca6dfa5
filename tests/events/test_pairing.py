import pytest

from arenas.pairing import knockout, round_robin, swiss
from arenas.pairing.groups import table_sizes
from arenas.pairing.history import Sitting


def won(*players, position=0):
    """They finish in this order."""
    return Sitting(players, {player: rank for rank, player in enumerate(players, 1)}, position)


def drew(*players):
    return Sitting(players, dict.fromkeys(players, 1))


def groups(draw):
    return [tuple(sorted(group)) for group in draw.values()]


def table(standings):
    return [(each.rank, each.player_id, each.points, *each.tie_breaks.values()) for each in standings]


@pytest.mark.parametrize(
    ("count", "size", "sizes"),
    [(5, 2, [2, 2]), (8, 3, [3, 3]), (5, 4, [4]), (10, 4, [4, 3, 3]), (7, 6, [4, 3]), (2, 5, [2]), (1, 2, [])],
)
def test_tables_are_few_and_even(count, size, sizes):
    assert table_sizes(count, size) == sizes


def test_a_swiss_opens_with_the_upper_half_against_the_lower_and_the_last_seed_rests():
    assert groups(swiss.draw(range(1, 10), [], 2)) == [(1, 5), (2, 6), (3, 7), (4, 8), (9,)]
    assert groups(swiss.draw(range(1, 201), [], 2)) == [(n, n + 100) for n in range(1, 101)]


def test_swiss_winners_meet_winners():
    first = [won(1, 5), won(6, 2), won(3, 7), won(8, 4)]
    assert groups(swiss.draw(range(1, 9), [first], 2)) == [(1, 6), (3, 8), (2, 5), (4, 7)]


def test_swiss_tables_open_with_the_seeds_apart_and_then_seat_equals_together():
    first = swiss.draw(range(1, 10), [], 3)
    assert groups(first) == [(1, 6, 7), (2, 5, 8), (3, 4, 9)]
    second = swiss.draw(range(1, 10), [[won(*sorted(group)) for group in first.values()]], 3)
    assert groups(second) == [(1, 2, 3), (4, 5, 6), (7, 8, 9)]


def test_a_late_arrival_is_not_greeted_with_a_bye():
    assert swiss.draw(range(1, 6), [[won(1, 3), won(2, 4)]], 2)[2] == (4,)


def test_the_first_chair_goes_round():
    assert swiss.draw([1, 2], [[won(1, 2)]], 2) == {0: (2, 1)}


def test_swiss_standings_use_buchholz_then_sonneborn_berger():
    rounds = [[won(1, 3), drew(2, 4), Sitting((5,))], [won(5, 1), won(2, 3), Sitting((4,))]]
    assert table(swiss.standings(range(1, 6), rounds, 2)) == [
        (1, 5, 2, 3, 3, 1),
        (2, 4, 1.5, 3, 2.25, 0),
        (3, 2, 1.5, 1.5, 0.75, 1),
        (4, 1, 1, 2, 0, 1),
        (5, 3, 0, 2.5, 0, 0),
    ]


def test_a_table_shares_out_points_by_those_beaten_and_equals_share_a_rank():
    sitting = Sitting((1, 2, 3, 4, 5), {1: 1, 2: 2, 3: 2, 4: 4, 5: 5})
    rows = table(swiss.standings(range(1, 6), [[sitting]], 5))
    assert [row[:3] for row in rows] == [(1, 1, 1), (2, 2, 0.625), (2, 3, 0.625), (4, 4, 0.25), (5, 5, 0)]


def test_a_round_robin_puts_head_to_head_first_and_gives_nothing_for_a_bye():
    rounds = [[won(2, 1), won(3, 4), Sitting((5,))], [won(1, 3), won(4, 2)], [won(1, 4), won(2, 3)]]
    rows = table(round_robin.standings(range(1, 6), rounds, 2))
    assert [row[:4] for row in rows] == [(1, 2, 2, 1), (2, 1, 2, 0), (3, 3, 1, 1), (4, 4, 1, 0), (5, 5, 0, 0)]


@pytest.mark.parametrize("dropout", range(1, 11))
def test_a_dropout_does_not_lengthen_a_round_robin_of_ten(dropout):
    rounds, out = [], set()
    while not round_robin.is_complete(range(1, 11), rounds, 2, out):
        rounds.append([Sitting(group) for group in round_robin.draw(range(1, 11), rounds, 2, out).values()])
        out = {dropout} if len(rounds) >= 2 else out
    assert len(rounds) == 9


def test_a_knockout_keeps_the_best_seeds_apart():
    assert groups(knockout.draw(range(1, 9), [], 2)) == [(1, 8), (4, 5), (2, 7), (3, 6)]
    assert groups(knockout.draw(range(1, 7), [], 2)) == [(1,), (4, 5), (2,), (3, 6)]


def test_a_finalist_whose_opponent_has_withdrawn_is_the_only_champion():
    rounds = [[won(1, 4), won(2, 3, position=1)]]
    assert knockout.is_complete(range(1, 5), rounds, 2, {1})
    assert [(each.rank, each.player_id) for each in knockout.standings(range(1, 5), rounds, 2, {1})] == [
        (1, 2),
        (2, 1),
        (3, 3),
        (3, 4),
    ]


def test_a_duel_that_both_have_left_gives_the_next_opponent_a_bye():
    first = [won(1, 8), Sitting((4, 5), None, 1), won(2, 7, position=2), won(3, 6, position=3)]
    assert knockout.draw(range(1, 9), [first], 2, {4, 5}) == {0: (1,), 1: (2, 3)}

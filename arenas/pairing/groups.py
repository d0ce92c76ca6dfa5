"""Splitting players into tables or teams."""

import random
from collections.abc import Callable, Sequence
from itertools import combinations, islice

from arenas.pairing.history import Group

SMALLEST_TABLE = 3  # in a game for more than two
# Bounds the search by the swaps that it considers, not by the clock, so that a draw can be repeated.
EFFORT = 300_000
RESTARTS_PER_PLAYER = 4


def table_sizes(count: int, size: int) -> list[int]:
    """As few tables of at most `size` as seat everyone evenly, or, if those would be too small, only full ones."""
    if count <= size:
        return [count] if count > 1 else []
    tables = -(-count // size)
    return _even_sizes(count, tables) if count // tables >= min(size, SMALLEST_TABLE) else [size] * (count // size)


def _even_sizes(count: int, parts: int) -> list[int]:
    return [count // parts + (part < count % parts) for part in range(parts)]


def in_runs(players: Sequence[int], sizes: Sequence[int]) -> list[Group]:
    rest = iter(players)
    return [tuple(islice(rest, size)) for size in sizes]


def in_snake(players: Sequence[int], tables: int) -> list[Group]:
    """Dealt back and forth, which keeps the first apart and makes the tables equally strong."""
    return [
        tuple(player for n, player in enumerate(players) if n % (2 * tables) in (table, 2 * tables - 1 - table))
        for table in range(tables)
    ]


def improved(
    groups: Sequence[Group], cost: Callable[[int, int], int], seed: int = 0, effort: int = EFFORT
) -> list[Group]:
    """Groups of the same sizes with a low total `cost`, summed over all pairs who share one.

    No library solves this, and it is NP-hard. This swaps players while that helps, then disturbs the
    best split a little and descends again. It is never worse than the split that it was given.
    """
    if len(groups) < 2:
        return list(groups)
    players = [player for group in groups for player in group]
    split = _Split([number for number, group in enumerate(groups) for _ in group], _matrix(players, cost))
    chance = random.Random(seed)
    effort -= split.descend()
    best, lowest = list(split.group_of), split.total
    for _ in range(RESTARTS_PER_PLAYER * len(players)):
        if effort < 0:
            break
        for _ in range(3):
            split.swap(*chance.sample(range(len(players)), 2))
        effort -= split.descend()
        if split.total < lowest:
            best, lowest = list(split.group_of), split.total
    return [tuple(player for player, at in zip(players, best, strict=True) if at == n) for n in range(len(groups))]


def _matrix(players: Sequence[int], cost: Callable[[int, int], int]) -> list[list[int]]:
    matrix = [[0] * len(players) for _ in players]
    for (i, one), (j, other) in combinations(enumerate(players), 2):
        matrix[i][j] = matrix[j][i] = cost(one, other)
    return matrix


class _Split:
    def __init__(self, group_of: list[int], costs: list[list[int]]) -> None:
        self.group_of, self.costs = group_of, costs
        self.total = 0  # compared with the first split
        # For each group, what each player would pay to sit with all of it.
        self.fees = [[0] * len(costs) for _ in range(max(group_of) + 1)]
        for player, group in enumerate(group_of):
            self.fees[group] = [fee + cost for fee, cost in zip(self.fees[group], costs[player], strict=True)]

    def change(self, i: int, j: int) -> int:
        mine, theirs = self.fees[self.group_of[i]], self.fees[self.group_of[j]]
        return 0 if mine is theirs else theirs[i] - mine[i] + mine[j] - theirs[j] - 2 * self.costs[i][j]

    def swap(self, i: int, j: int) -> None:
        self.total += self.change(i, j)
        for leaving, joining in (i, j), (j, i):
            group = self.group_of[leaving]
            rows = zip(self.fees[group], self.costs[leaving], self.costs[joining], strict=True)
            self.fees[group] = [fee - lost + gained for fee, lost, gained in rows]
        self.group_of[i], self.group_of[j] = self.group_of[j], self.group_of[i]

    def descend(self) -> int:
        """Swap until no swap helps, and return how many were considered."""
        considered, before = 0, None
        while self.total != before:
            before = self.total
            for i, j in combinations(range(len(self.costs)), 2):
                considered += 1
                if self.change(i, j) < 0:
                    self.swap(i, j)
        return considered

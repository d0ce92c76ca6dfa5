"""Tables and teams for whoever has turned up."""

import math
import random
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from arenas.pairing.groups import improved, in_runs, in_snake, table_sizes
from arenas.pairing.history import Group

PRECISION = 1000  # costs are whole numbers
# Meeting again at once is as unwelcome as a duel with odds of three to one.
REPEAT = math.log(3) ** 2
# Playing on the same side again matters less than an even match does.
REPEAT_IN_TEAM = 0.05
SURE = 1e-9
EFFORT = 30_000  # less than a tournament's draw gets, since a page waits for it


class Recent(NamedTuple):
    """What has been played lately. In `met` and `teamed`, a match weighs 1 at first, and less as it ages."""

    met: Mapping[frozenset[int], float]
    teamed: Mapping[frozenset[int], float]
    played: Mapping[int, float]


class Seating(NamedTuple):
    tables: list[list[Group]]  # each a list of sides
    resting: list[int]


def seat(strengths: Mapping[int, float], sides: int, team_size: int, recent: Recent, seed: int = 0) -> Seating:
    """Equals share a table, and its teams are even. Strengths are in log-odds.

    Those who played most lately sit out if anyone must. A `seed` other than 0 shakes the result a little.
    """
    chance = random.Random(seed)
    full, count = sides * team_size, len(strengths)
    sizes = table_sizes(count, sides) if team_size == 1 else [full] * (count // full) or [count]
    queue = sorted(sorted(strengths), key=lambda player: (recent.played.get(player, 0), chance.random()))
    playing = sorted(queue[: sum(sizes)], key=lambda player: -strengths[player])

    def whim(scale: float) -> float:
        return chance.random() * scale if seed else 0

    def mismatch(one: int, other: int) -> int:
        repeats = recent.met.get(frozenset((one, other)), 0) + whim(1)
        return round(PRECISION * ((strengths[one] - strengths[other]) ** 2 + REPEAT * repeats))

    def teams(table: Group) -> list[Group]:
        mean = fmean(strengths[player] for player in table)

        def imbalance(one: int, other: int) -> int:
            # Summed over team-mates, these products are least when every team's total is the same.
            repeats = recent.teamed.get(frozenset((one, other)), 0) + whim(2)
            return round(PRECISION * ((strengths[one] - mean) * (strengths[other] - mean) + REPEAT_IN_TEAM * repeats))

        return improved(in_snake(table, min(sides, len(table))), imbalance, seed, EFFORT // len(sizes))

    tables = improved(in_runs(playing, sizes), mismatch, seed, EFFORT)
    return Seating(
        [teams(table) if team_size > 1 else [(player,) for player in table] for table in tables], queue[sum(sizes) :]
    )


def log_odds(chance: float) -> float:
    chance = min(max(chance, SURE), 1 - SURE)
    return math.log(chance / (1 - chance))


def chances_of_first(ahead: Sequence[Sequence[float]]) -> list[float]:
    """Each side's chance to win a table, from its chances to finish ahead of each side, itself included at ½."""
    weights = [1 / sum(math.exp(-log_odds(chance)) for chance in row) for row in ahead]
    return [weight / sum(weights) for weight in weights]

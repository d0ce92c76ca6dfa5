"""Plays whole tournaments and reports the slowest draw of each: `python -m benchmarks.pairing`."""

import argparse
import random
import time
from types import ModuleType

from arenas.pairing import knockout, round_robin, swiss
from arenas.pairing.history import Group, Sitting

CASES = [(swiss, 2), (swiss, 3), (swiss, 4), (swiss, 6), (round_robin, 2), (round_robin, 4), (knockout, 2)]
DROPOUTS_AFTER = 2, 5, 90  # these rounds
DRAWN = 0.1


def seconds_per_round(system: ModuleType, size: int, entrants: int, most_rounds: int) -> list[float]:
    chance = random.Random(1)
    players = list(range(1, entrants + 1))
    rounds: list[list[Sitting]] = []
    out: set[int] = set()
    seconds = []

    def result(group: Group) -> dict[int, int] | None:
        is_drawn = system is not knockout and chance.random() < DRAWN
        finish = sorted(group, key=lambda player: chance.gauss(player / entrants, 0.5))
        return {player: 1 if is_drawn else rank for rank, player in enumerate(finish, 1)} if group[1:] else None

    while len(rounds) < most_rounds and not system.is_complete(players, rounds, size, out):
        started = time.process_time()
        draw = system.draw(players, rounds, size, out)
        seconds.append(time.process_time() - started)
        rounds.append([Sitting(group, result(group), position) for position, group in draw.items()])
        if len(rounds) in DROPOUTS_AFTER:
            out.add(chance.choice(players))
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=20, help="The most to play.")
    options = parser.parse_args()
    for system, size in CASES:
        seconds = seconds_per_round(system, size, options.entrants, options.rounds)
        name, slowest = system.__name__.rpartition(".")[2], max(seconds)
        print(
            f"{name}, tables of {size}: {slowest:.2f} s, in round {seconds.index(slowest) + 1} of {len(seconds)}",
            flush=True,
        )


if __name__ == "__main__":
    main()

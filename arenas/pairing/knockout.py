"""A seeded bracket of duels. The winners at positions 2n and 2n + 1 meet at position n of the next round."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from arenas.pairing.history import Draw, Rounds, Sitting
from arenas.pairing.standings import Standing, ranked, tally


class Conflict(NamedTuple):
    """A result was corrected after the next round had been drawn from it."""

    round: int
    winner: int
    advanced: int


def advancing(sitting: Sitting, out: Collection[int]) -> int | None:
    """The winner, or else the only one who has not withdrawn."""
    left = set(sitting.players).difference(() if sitting.is_bye else out)
    return sitting.winner or (left.pop() if len(left) == 1 else None)


def is_undecided(sitting: Sitting, out: Collection[int]) -> bool:
    return sitting.winner is None and len(set(sitting.players).difference(out)) > 1


def length(rounds: Rounds) -> int:
    """How many rounds the bracket has, once the first is drawn."""
    return max(sitting.position for sitting in rounds[0]).bit_length() + 1


def is_complete(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> bool:
    """Whether at most one player can come out of the latest round."""
    if not rounds:
        return False
    undecided = sum(is_undecided(sitting, out) for sitting in rounds[-1])
    through = {advancing(sitting, out) for sitting in rounds[-1]}.difference([None], out)
    return undecided + len(through) < 2


def draw(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> Draw:
    """The next round follows from who sits in the last, whatever has been corrected before that."""
    if not rounds:
        return _first_round([player for player in players if player not in out])
    tables: dict[int, list[int]] = defaultdict(list)
    seated = set(out)
    for sitting in rounds[-1]:
        # Two entrants who were merged into one go on in one place.
        if (player := advancing(sitting, out)) is not None and player not in seated:
            tables[sitting.position // 2].append(player)
            seated.add(player)
    return {position: tuple(table) for position, table in tables.items()}


def standings(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> list[Standing]:
    """By the round reached. A win in the latest round counts as reaching the next."""
    rows = tally(players, rounds, 0)[0]
    for number, sittings in enumerate(rounds, 1):
        for sitting in sittings:
            for player in sitting.players:
                rows[player].reached = number
    for sitting in rounds[-1] if rounds else ():
        if (through := advancing(sitting, out)) is not None:
            rows[through].reached = len(rounds) + 1
    # When the other finalist has withdrawn, there is no final to tell the two apart.
    is_over = is_complete(players, rounds, size, out)
    left = {player for player, row in rows.items() if is_over and row.reached == len(rounds) + 1}.difference(out)
    return ranked(list(rows.values()), lambda row: (row.reached or 0, row.player_id in left))


def conflicts(rounds: Rounds) -> list[Conflict]:
    found = []
    for number, (earlier, later) in enumerate(pairwise(rounds), 1):
        seated = {sitting.position: sitting.players for sitting in later}
        for sitting in earlier:
            went_on = set(sitting.players).intersection(seated.get(sitting.position // 2, ()))
            if sitting.winner and went_on and sitting.winner not in went_on:
                found.append(Conflict(number, sitting.winner, went_on.pop()))
    return found


def _first_round(field: list[int]) -> Draw:
    """The best seeds get the byes, and the top two can meet only in the final."""
    seeds = [0, 1]
    while len(seeds) < len(field):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    return {
        position: tuple(field[seed] for seed in seeds[2 * position : 2 * position + 2] if seed < len(field))
        for position in range(len(seeds) // 2)
    }

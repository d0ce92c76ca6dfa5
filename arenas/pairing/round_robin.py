"""Round robin: rounds go on until everyone has met everyone."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

from arenas.pairing.duels import cheapest_pairs, exact_pairs
from arenas.pairing.groups import improved, in_runs, in_snake, table_sizes
from arenas.pairing.history import Draw, Group, History, Rounds
from arenas.pairing.standings import WIN, Standing, by_points

TIE_BREAKS = ("head_to_head", "sonneborn_berger", "wins")
# The multiplication table of the field with four elements, in which adding is XOR.
TIMES_IN_FOUR = ((0, 0, 0, 0), (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))
# Bounds the look ahead by the pairs that it weighs, not by the clock, so that a draw can be repeated.
EFFORT = 32_000
MOST_PLANS = 20


def bye_score(size: int) -> int:
    """All duellists get the same number of games in the end. At tables they may not, so a bye is an average result."""
    return 0 if size == 2 else WIN // 2


def standings(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> list[Standing]:
    return by_points(players, rounds, bye_score(size), TIE_BREAKS)


def is_complete(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> bool:
    return not any(History.of(rounds).strangers(player for player in players if player not in out).values())


def draw(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> Draw:
    """A perfect schedule while one fits the field, and otherwise as many new meetings as can be found."""
    field = [player for player in players if player not in out]
    history = History.of(rounds)
    if size > 2:
        return history.draw(field, _fitting(_grid(field, size), field, history) or _tables(field, history, size))
    return history.draw(field, _duels(list(players), field, history, _best_plan(list(players), field, rounds)))


def _fitting(schedule: Iterable[list[Group]], field: list[int], history: History) -> list[Group] | None:
    fresh = (tables for tables in schedule if all(map(history.is_fresh, tables)))
    return next((tables for tables in fresh if _rests_fairly(field, tables, history)), None)


def _duel_schedules(players: list[int], field: list[int]) -> Iterator[list[Group]]:
    """After a dropout, the first schedule stays good if it leaves only their opponent waiting."""
    present = set(field)
    for tables in _circle(players):
        if len(kept := list(filter(present.issuperset, tables))) == len(field) // 2:
            yield kept
    yield from _circle(field)


def _circle(field: list[int]) -> Iterator[list[Group]]:
    """One chair stays, and the others turn around it. In an odd field that chair is empty."""
    ring = field[1:] if len(field) % 2 == 0 else field
    for _ in ring:
        tables: list[Group] = [(ring[n], ring[-2 - n]) for n in range(len(ring) // 2)]
        yield tables if len(field) % 2 else [(field[0], ring[-1]), *tables]
        ring = ring[-1:] + ring[:-1]


def _grid(field: list[int], size: int) -> Iterator[list[Group]]:
    """The lines of each slope through a grid. With 9, 16 or 25 players at square tables, all meet exactly once."""
    width, over = divmod(len(field), size)
    if over or width < size:
        return

    def column(start: int, slope: int, row: int) -> int:
        return start ^ TIMES_IN_FOUR[slope][row] if width == 4 else (start + slope * row) % width

    for slope in range(width):
        yield [tuple(field[row * width + column(start, slope, row)] for row in range(size)) for start in range(width)]
    yield in_runs(field, [size] * width)


def _rests_fairly(field: list[int], tables: list[Group], history: History) -> bool:
    """Nobody rests who has had more byes than someone who plays."""
    fewest = min((history.byes[player] for table in tables for player in table), default=0)
    return all(history.byes[player] <= fewest for player in set(field).difference(*tables))


def _best_plan(players: list[int], field: list[int], rounds: Rounds) -> int:
    """A fair round can still force an unfair bye later, so several ways to choose among equals are played out."""
    to_go = History.of(rounds).strangers(field).values()
    plans = min(MOST_PLANS, EFFORT // (sum(to_go) * max(to_go) + 1))
    unfair = {}
    for plan in range(plans):
        unfair[plan] = _unfair_rounds(players, field, History.of(rounds), plan)
        if not unfair[plan]:
            break
    return min(unfair, key=unfair.__getitem__, default=0)


def _unfair_rounds(players: list[int], field: list[int], history: History, plan: int) -> int:
    count = 0
    while any(history.strangers(field).values()):
        tables = _duels(players, field, history, plan)
        count += not _rests_fairly(field, tables, history)
        history.add(history.draw(field, tables).values())
    return count


def _duels(players: list[int], field: list[int], history: History, plan: int) -> list[Group]:
    """Nobody meets twice, and those who have rested most are seated first.

    Plan 0 keeps to a schedule, or else seats those with the most games to go. Every other plan draws lots.
    """
    if not plan and (scheduled := _fitting(_duel_schedules(players, field), field, history)):
        return scheduled
    to_go, chance, step = history.strangers(field), random.Random(plan), len(field) ** 2
    urgency = {player: history.byes[player] * step + (0 if plan else to_go[player]) for player in field}
    edges = [
        (one, other, -urgency[one] - urgency[other] - (plan and chance.randrange(len(field))))
        for one, other in combinations(field, 2)
        if other not in history.met[one]
    ]
    tables: list[Group] = list(cheapest_pairs(edges))
    return tables if _rests_fairly(field, tables, history) else list(exact_pairs(edges))


def _tables(field: list[int], history: History, size: int) -> list[Group]:
    sizes = table_sizes(len(field), size)
    to_go = history.strangers(field)
    queue = history.next_for_byes(sorted(field, key=lambda player: -to_go[player]))
    resting = queue[: len(field) - sum(sizes)]
    seated = [player for player in field if player not in resting]
    first_meeting = 10 * len(field)  # worth more than evening out the repeats

    def cost(one: int, other: int) -> int:
        return history.met[one].get(other) or -first_meeting - to_go[one] - to_go[other]

    return improved(in_snake(seated, len(sizes)), cost)

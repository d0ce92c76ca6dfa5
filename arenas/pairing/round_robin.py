"""Round robin: rounds go on until everyone has met everyone."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from arenas.pairing.duels import cheapest_pairs
from arenas.pairing.groups import improved, in_runs, in_snake, table_sizes
from arenas.pairing.history import Draw, Group, History, Rounds
from arenas.pairing.standings import WIN, Standing, by_points

TIE_BREAKS = ("head_to_head", "sonneborn_berger", "wins")
# The multiplication table of the field with four elements, in which adding is XOR.
TIMES_IN_FOUR = ((0, 0, 0, 0), (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))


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
    for tables in _duel_schedules(list(players), field) if size == 2 else _grid(field, size):
        if all(map(history.is_fresh, tables)) and _rests_fairly(field, tables, history):
            return history.draw(field, tables)
    return history.draw(field, _duels(field, history) if size == 2 else _tables(field, history, size))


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
    fewest = min(history.byes[player] for player in field)
    return all(history.byes[player] == fewest for player in set(field).difference(*tables))


def _duels(field: list[int], history: History) -> list[Group]:
    """Nobody meets twice. Those who have rested most are seated first, then those with the most games to go."""
    to_go = history.strangers(field)
    urgency = {player: history.byes[player] * len(field) ** 2 + to_go[player] for player in field}
    edges = [
        (one, other, -urgency[one] - urgency[other])
        for one, other in combinations(field, 2)
        if other not in history.met[one]
    ]
    return list(cheapest_pairs(edges))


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

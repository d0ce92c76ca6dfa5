"""Swiss: equals meet, and nobody meets twice while that can be avoided."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, groupby

from arenas.pairing.duels import Edge, cheapest_pairs
from arenas.pairing.groups import improved, in_runs, in_snake, table_sizes
from arenas.pairing.history import Draw, Group, History, Rounds
from arenas.pairing.standings import WIN, Standing, by_points, tally

TIE_BREAKS = ("buchholz", "sonneborn_berger", "wins")
NOBODY = -1  # whoever is paired with this has the bye
NEIGHBOURS = 2


def standings(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> list[Standing]:
    return by_points(players, rounds, WIN, TIE_BREAKS)


def is_complete(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> bool:
    """A Swiss goes on for as long as its organiser likes."""
    return False


def draw(players: Sequence[int], rounds: Rounds, size: int, out: Collection[int] = ()) -> Draw:
    """`players` are all entrants, best seed first; those in `out` have withdrawn."""
    scores = {player: standing.score for player, standing in tally(players, rounds, WIN)[0].items()}
    field = sorted((player for player in players if player not in out), key=lambda player: -scores[player])
    history = History.of(rounds)
    return history.draw(field, _duels(field, scores, history) if size == 2 else _tables(field, scores, history, size))


def _duels(field: list[int], scores: Mapping[int, int], history: History) -> list[Group]:
    edges, neighbours = _fresh_edges(field, scores, history)
    due = _bye_edges(field, scores, history)
    pairs = cheapest_pairs(edges, always=neighbours + due)
    # No pairing has more new pairs than this one, so those left over have all met: repeat the least met.
    left = [player for player in field if not any(player in pair for pair in pairs)]
    most = len(field) * (max(scores.values()) + 1)
    repeats = [
        (one, other, history.met[one][other] * most + scores[one] - scores[other])
        for one, other in combinations(left, 2)
    ]
    return [pair for pair in pairs + cheapest_pairs(repeats) if NOBODY not in pair]


def _fresh_edges(field: list[int], scores: Mapping[int, int], history: History) -> tuple[list[Edge], list[Edge]]:
    """All pairs who have not met, and those of them who stand next to each other, which link the score groups.

    A gap in score outweighs all else. Within a score group, the upper half meets the lower half in order.
    """
    halves = {score: len(list(group)) // 2 for score, group in groupby(scores[player] for player in field)}
    edges, neighbours = [], []
    for number, one in enumerate(field):
        met, mine = history.met[one], []
        for distance, other in enumerate(field[number + 1 :], 1):
            if other not in met:
                gap = scores[one] - scores[other]
                misfit = distance if gap else abs(distance - halves[scores[one]])
                mine.append((one, other, (gap * len(field)) ** 2 + misfit**2))
        edges += mine
        neighbours += mine[:NEIGHBOURS]
    return edges, neighbours


def _bye_edges(field: list[int], scores: Mapping[int, int], history: History) -> list[Edge]:
    """The lowest placed is first in line, among those with the fewest byes."""
    if len(field) % 2 == 0:
        return []
    queue = history.next_for_byes(field)
    due = [player for player in queue if history.byes[player] == history.byes[queue[0]]]
    # Each step up the queue costs more than any pairing can, and giving no bye at all costs more still.
    step = len(field) ** 3 * (max(scores.values()) + 1) ** 2
    return [(NOBODY, player, (number - len(due)) * step) for number, player in enumerate(due)]


def _tables(field: list[int], scores: Mapping[int, int], history: History, size: int) -> list[Group]:
    sizes = table_sizes(len(field), size)
    resting = history.next_for_byes(field)[: len(field) - sum(sizes)]
    seated = [player for player in field if player not in resting]
    if not history.starts:
        return in_snake(seated, len(sizes))
    repeat = 4 * size * (max(scores.values()) + 1) ** 2  # more than any one swap can save in score gaps

    def cost(one: int, other: int) -> int:
        return history.met[one].get(other, 0) ** 2 * repeat + (scores[one] - scores[other]) ** 2

    return improved(in_runs(seated, sizes), cost)

"""Pairing as a matching problem."""

from collections import Counter
from collections.abc import Iterable

Edge = tuple[int, int, int]  # two players, and the cost of pairing them
Pair = tuple[int, int]

# A weighted matching takes cubic time on a full graph, so each player gets only their few cheapest edges.
CHOICES = 6


def cheapest_pairs(edges: Iterable[Edge], always: Iterable[Edge] = ()) -> list[Pair]:
    """As many pairs as the edges allow, at a low cost. The edges in `always` are never pruned."""
    everything = sorted([*edges, *(always := list(always))], key=lambda edge: edge[2])
    players = {player for edge in everything for player in edge[:2]}
    shortlist = _shortlist(everything) + always
    pairs = _match(shortlist)
    if len(left := players.difference(*pairs)) < 2:
        return pairs
    # Pruning may have cost a pair. Any largest matching of the whole graph is quick to find, and restores it.
    largest = set(_match([(one, other, 0) for one, other, _ in everything]))
    if len(largest) == len(pairs):
        return pairs
    shortlist += [edge for edge in everything if _pair(*edge[:2]) in largest]
    return _match(shortlist + _shortlist([edge for edge in everything if not left.isdisjoint(edge[:2])]))


def _shortlist(by_cost: list[Edge]) -> list[Edge]:
    taken: Counter[int] = Counter()
    shortlist = []
    for edge in by_cost:
        if taken[edge[0]] < CHOICES or taken[edge[1]] < CHOICES:
            taken.update(edge[:2])
            shortlist.append(edge)
    return shortlist


def _match(edges: list[Edge]) -> list[Pair]:
    # Importing it takes time and memory that a process which pairs nothing should not pay.
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    return sorted(_pair(*pair) for pair in networkx.min_weight_matching(graph))


def _pair(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)

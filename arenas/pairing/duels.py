"""Pairing as a matching problem."""

from collections import defaultdict
from collections.abc import Sequence

Edge = tuple[int, int, int]  # two players, and the cost of pairing them
Pair = tuple[int, int]

# A weighted matching takes cubic time on a full graph, so it chooses among the edges of this many greedy ones.
GREEDY_MATCHINGS = 10


def cheapest_pairs(edges: Sequence[Edge], always: Sequence[Edge] = ()) -> list[Pair]:
    """As many pairs as the edges allow, at a low cost. The edges in `always` are never pruned."""
    everything = [*edges, *always]
    shortlist = [*_shortlist(edges), *always]
    if len(_most_pairs(shortlist)) < len({player for edge in everything for player in edge[:2]}) // 2:
        # Pruning may have cost a pair. The edges of any largest matching of the whole graph restore it.
        largest = _most_pairs(everything)
        shortlist += [edge for edge in everything if _pair(*edge[:2]) in largest]
    return exact_pairs(shortlist)


def _most_pairs(edges: list[Edge]) -> set[Pair]:
    """With no costs to weigh, this is quick even on a full graph."""
    return set(exact_pairs([(one, other, 0) for one, other, _ in edges]))


def _shortlist(edges: Sequence[Edge]) -> list[Edge]:
    """Cheapest first, an edge joins a greedy matching in which both its players are still free."""
    free: dict[int, set[int]] = defaultdict(lambda: set(range(GREEDY_MATCHINGS)))
    shortlist = []
    for edge in sorted(edges, key=lambda edge: edge[2]):
        if shared := free[edge[0]] & free[edge[1]]:
            free[edge[0]].remove(min(shared))
            free[edge[1]].remove(min(shared))
            shortlist.append(edge)
    return shortlist


def exact_pairs(edges: list[Edge]) -> list[Pair]:
    """As many pairs as the edges allow, at the lowest cost."""
    # Importing it takes time and memory that a process which pairs nothing should not pay.
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    return sorted(_pair(*pair) for pair in networkx.min_weight_matching(graph))


def _pair(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)

"""Pairing as a matching problem."""

from collections.abc import Collection, Iterable

Edge = tuple[int, int, int]  # two players, and the cost of pairing them

# The matching takes cubic time on a full graph, so each player first gets only their few cheapest edges.
FIRST_CHOICES = 6
WIDENING = 3


def cheapest_pairs(
    edges: Iterable[Edge], players: Collection[int], always: Iterable[Edge] = ()
) -> list[tuple[int, int]]:
    """As many pairs as the edges allow, at a low cost. The edges in `always` are never pruned."""
    by_cost, kept = sorted(edges, key=lambda edge: edge[2]), list(always)
    most = len({player for edge in by_cost + kept for player in edge[:2]}) // 2
    choices = FIRST_CHOICES
    while True:
        shortlist = _shortlist(by_cost, players, choices)
        pairs = _match(shortlist + kept)
        if len(pairs) == most or len(shortlist) == len(by_cost):
            return pairs
        choices *= WIDENING


def _shortlist(by_cost: list[Edge], players: Collection[int], choices: int) -> list[Edge]:
    room = dict.fromkeys(players, choices)
    shortlist = []
    for edge in by_cost:
        one, other, _ = edge
        if room[one] > 0 or room[other] > 0:
            room[one] -= 1
            room[other] -= 1
            shortlist.append(edge)
    return shortlist


def _match(edges: list[Edge]) -> list[tuple[int, int]]:
    # Importing it takes time and memory that a process which pairs nothing should not pay.
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    return sorted((min(pair), max(pair)) for pair in networkx.min_weight_matching(graph))

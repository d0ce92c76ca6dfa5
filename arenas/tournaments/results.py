from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import QuerySet

from arenas.models import Match, Result
from ratings.systems.outcomes import Outcome, Seat, judge


def ranks_by_match(matches: QuerySet[Match]) -> dict[int, dict[int, int]]:
    """Each player's rank, for the matches that can settle a table: rated ones between single, named players."""
    seats: dict[tuple[int, bool, bool], list[Seat]] = defaultdict(list)
    for row in Result.objects.filter(match__in=matches).values_list(
        "match", "match__game__low_wins", "match__friendly", "player", "team", "score", "place"
    ):
        seats[row[:3]].append(row[3:])
    found = {match_id: ranks_of(its_seats, *rules) for (match_id, *rules), its_seats in seats.items()}
    return {match_id: ranks for match_id, ranks in found.items() if ranks}


def ranks_of(seats: Sequence[Seat], low_wins: bool, friendly: bool) -> dict[int, int]:
    """Empty for a match that cannot settle a table."""
    outcome = judge(seats, low_wins, friendly)
    if not isinstance(outcome, Outcome):
        return {}
    ranks = {side[0]: rank for side, rank in zip(outcome.sides, outcome.ranks, strict=True) if side[0]}
    return ranks if len(ranks) == len(seats) else {}


def has_winner(ranks: Mapping[int, int]) -> bool:
    return list(ranks.values()).count(1) == 1

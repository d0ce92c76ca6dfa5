from collections import defaultdict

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
    found = {}
    for (match_id, low_wins, friendly), its_seats in seats.items():
        outcome = judge(its_seats, low_wins, friendly)
        if isinstance(outcome, Outcome):
            ranks = {side[0]: rank for side, rank in zip(outcome.sides, outcome.ranks, strict=True) if side[0]}
            if len(ranks) == len(its_seats):
                found[match_id] = ranks
    return found

"""Noticing that two people at one table have both recorded its result."""

from collections import Counter
from datetime import timedelta

from arenas.drafts import MatchDraft
from arenas.models import Match
from communities.times import EARLIEST
from ratings.systems.outcomes import Outcome, judge

TWIN_WINDOW = timedelta(minutes=30)


def twin_of(match: Match, after_id: int | None = None) -> Match | None:
    """Someone else's match of about the same time, with the same game, players and result."""
    draft = MatchDraft.of(match)
    nearby = Match.objects.filter(
        game=match.game_id,
        played_at__range=(max(match.played_at - TWIN_WINDOW, EARLIEST), match.played_at + TWIN_WINDOW),
        id__gt=after_id or 0,
    ).exclude(id=match.pk)
    others = nearby.exclude(recorded_by=match.recorded_by_id).order_by("-played_at", "-id")
    for other in others.prefetch_related("results")[:100]:
        if _agree(draft, MatchDraft.of(other), match.game.low_wins):
            return other
    return None


def _agree(one: MatchDraft, other: MatchDraft, low_wins: bool) -> bool:
    """One person may have typed the scores where the other only marked the winner."""
    if _players(one) != _players(other):
        return False
    if all(seat.score is not None for seat in (*one.seats, *other.seats)):
        return _scores(one) == _scores(other)
    ranks = [_ranks(draft, low_wins) for draft in (one, other)]
    if any(map(_tells_only_winners, ranks)):
        ranks = [{side: min(rank, 2) for side, rank in each.items()} for each in ranks]
    return ranks[0] == ranks[1]


def _players(draft: MatchDraft) -> Counter:
    return Counter(seat.player_id for seat in draft.seats)


def _scores(draft: MatchDraft) -> Counter:
    return Counter((seat.player_id, seat.score) for seat in draft.seats)


def _ranks(draft: MatchDraft, low_wins: bool) -> dict[frozenset, int]:
    outcome = judge(draft.seats, low_wins)
    if not isinstance(outcome, Outcome):
        return {}
    return {frozenset(side): rank for side, rank in zip(outcome.sides, outcome.ranks, strict=True)}


def _tells_only_winners(ranks: dict[frozenset, int]) -> bool:
    return len(set(ranks.values())) <= 2

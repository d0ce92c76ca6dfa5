"""Records the demotions of players who stopped playing. Boards never wait for this."""

from django.db.models import QuerySet
from django.utils import timezone

from communities.writing import writing
from ratings.engine.fold import lapse
from ratings.engine.instants import to_instant
from ratings.models import Standing
from ratings.replays import insert_moves
from ratings.systems.leagues import AMATEUR, TOP


def record_lapses() -> int:
    """Demote whoever's top-league place has lapsed, as of the lapse. Returns how many."""
    now, demoted = to_instant(timezone.now()), 0
    for community_id in set(_lapsed(now).values_list("arena__community", flat=True)):
        with writing(community_id):
            lapsed = _lapsed(now).filter(arena__community=community_id)
            insert_moves([lapse(*row) for row in lapsed.values_list("arena", "player", "top_until")])
            demoted += lapsed.update(league=AMATEUR)
    return demoted


def _lapsed(now: int) -> QuerySet[Standing]:
    # A replay under way records its own lapses.
    return Standing.objects.filter(league=TOP, top_until__lt=now, arena__stale_marks=None)

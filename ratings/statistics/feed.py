"""Finding matches."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from arenas.models import Arena, Match, Result
from communities.models import Community
from ratings.engine.instants import to_instant
from ratings.models import LedgerEntry
from ratings.statistics.paging import Page, Position

# Up to this many matches it is quicker to fetch a player's and sort them than to look for them among everyone's.
SORTABLE = 4000


def find_matches(
    community: Community,
    *,
    players: Collection[int] = (),
    game: int | None = None,
    arena: Arena | None = None,
    tournament: int | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    reference: str | None = None,
) -> QuerySet[Match]:
    """Newest first. All of `players` took part, `arena` rated it, and both ends of the period count."""
    wanted = {
        "game": game,
        "tournament": tournament,
        "played_at__gte": since,
        "played_at__lte": until,
        "reference": reference,
    }
    conditions = [Q(**{name: value}) for name, value in wanted.items() if value is not None]
    conditions += map(_played_by, players)
    if arena:
        conditions += _rated_in(arena)
    return Match.objects.filter(*conditions, community=community).order_by("-played_at", "-id")


def page_of_matches(matches: QuerySet[Match], cursor: str | None = None, limit: int = 50) -> Page[Match]:
    if cursor:
        last = Position.parse(cursor)
        matches = matches.filter(played_at__lte=last.moment).exclude(played_at=last.moment, id__gte=last.id)
    found = list(matches[: limit + 1])
    if len(found) <= limit:
        return Page(found, None)
    return Page(found[:limit], str(Position(to_instant(found[limit - 1].played_at), found[limit - 1].pk)))


def _played_by(player_id: int) -> Q:
    seats = Result.objects.filter(player=player_id).order_by()
    if seats.values("match")[SORTABLE : SORTABLE + 1]:
        return Q(Exists(seats.filter(match=OuterRef("pk"))))
    return Q(id__in=seats.values("match"))


def _rated_in(arena: Arena) -> list[Q]:
    """The ledger has the last word; the rest spares looking at matches that cannot be in it."""
    # Adding 0 keeps the planner on the index by match.
    entries = LedgerEntry.objects.alias(rated_in=F("arena_id") + 0).filter(match=OuterRef("pk"), rated_in=arena.pk)
    narrowing = {
        "game": arena.game_id,
        "tournament": arena.tournament.pk if arena.kind == Arena.Kind.TOURNAMENT else None,
        "played_at__gte": arena.starts_at,
        "played_at__lte": arena.ends_at,
    }
    return [Q(**{name: value for name, value in narrowing.items() if value}), Q(Exists(entries))]

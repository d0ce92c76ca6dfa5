"""Finding matches."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from arenas.models import Arena, Match, Result
from communities.models import Community
from ratings.engine.instants import to_instant
from ratings.models import LedgerEntry
from ratings.statistics.paging import Page, Position

# Up to this many matches, it is quicker to fetch them and sort them than to look for them among all the others.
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
    conditions = _given(
        game=game, tournament=tournament, played_at__gte=since, played_at__lte=until, reference=reference
    )
    is_few = reference is not None or tournament is not None
    for player_id in players:
        seats = Result.objects.filter(player=player_id).order_by().values("match")
        if _are_many(seats):
            conditions &= Q(Exists(seats.filter(match=OuterRef("pk"))))
        else:
            conditions &= Q(id__in=seats)
            is_few = True
    if arena:
        entries = LedgerEntry.objects.filter(arena=arena).values("match")
        # Every other kind is found through its game or its dates.
        if arena.kind in (Arena.Kind.CUSTOM, Arena.Kind.TOURNAMENT) and not _are_many(entries):
            conditions &= Q(id__in=entries)
            is_few = True
        else:
            conditions &= _rated_in(arena)
    # Adding 0 stops SQLite from walking all of a community's matches in order, just to spare itself sorting a few.
    # PostgreSQL chooses well from its statistics, which the addition would hide.
    needs_steering = is_few and connection.vendor == "sqlite"
    matches = Match.objects.alias(held_by=F("community_id") + 0 if needs_steering else F("community_id"))
    return matches.filter(conditions, held_by=community.pk).order_by("-played_at", "-id")


def page_of_matches(matches: QuerySet[Match], cursor: str | None = None, limit: int = 50) -> Page[Match]:
    if cursor:
        last = Position.parse(cursor)
        matches = matches.filter(played_at__lte=last.moment).exclude(played_at=last.moment, id__gte=last.id)
    found = list(matches[: limit + 1])
    if len(found) <= limit:
        return Page(found, None)
    return Page(found[:limit], str(Position(to_instant(found[limit - 1].played_at), found[limit - 1].pk)))


def _are_many(rows: QuerySet[Any, Any]) -> bool:
    return bool(rows[SORTABLE : SORTABLE + 1])


def _rated_in(arena: Arena) -> Q:
    """The ledger has the last word; the rest spares looking at matches that cannot be in it."""
    # Adding 0 keeps the planner on the index by match.
    entries = LedgerEntry.objects.alias(rated_in=F("arena_id") + 0).filter(match=OuterRef("pk"), rated_in=arena.pk)
    return Q(Exists(entries)) & _given(
        game=arena.game_id,
        tournament=arena.tournament.pk if arena.kind == Arena.Kind.TOURNAMENT else None,
        played_at__gte=arena.starts_at,
        played_at__lte=arena.closes_at,
    )


def _given(**lookups: object) -> Q:
    return Q(**{name: value for name, value in lookups.items() if value is not None})

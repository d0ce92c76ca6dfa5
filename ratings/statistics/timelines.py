"""Ratings and leagues over time."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from arenas.models import Arena
from communities.database import fetch, id_list, snapshot
from communities.models import Player
from communities.times import CLOCK_DRIFT
from ratings.changes import ENTRY_COLUMNS, Change
from ratings.definitions import published
from ratings.engine.instants import to_instant
from ratings.models import LeagueChange
from ratings.statistics.paging import Page, Position
from ratings.systems.leagues import DAY, FOREVER

CURVE_POINTS = 400
WEEK = 7 * DAY
# Entries that only record new league rules move no rating.
MOVES = "(e.match_id IS NOT NULL OR e.adjustment_id IS NOT NULL)"
# The order within one moment, adjustments first. An entry's own id will not do for a cursor: a replay renews it.
TURN = f"COALESCE(e.match_id + {FOREVER // 2}, e.adjustment_id)"


class Baselines(NamedTuple):
    """The ratings that players began a period with, by player. Whoever did not play in it is left out."""

    ratings: dict[int, float]
    valid_until: int  # when the first of the entries leaves the period


def history(player: Player, arena: Arena, cursor: str | None = None, limit: int = 50) -> Page[Change]:
    """The player's matches and adjustments in rating order, each with the career that it led to."""
    after = ""
    if cursor:
        last = Position.parse(cursor)
        after = f"AND e.at >= {last.at:d} AND (e.at > {last.at:d} OR {TURN} > {last.id:d})"
    with snapshot():
        definition, _ = published(f"a.id = {arena.pk:d}").get(arena.pk, (None, False))
        if definition is None:
            return Page([], None)
        rows = fetch(
            f"""SELECT {TURN}, {ENTRY_COLUMNS} FROM ratings_ledgerentry e
            WHERE e.arena_id = {arena.pk:d} AND e.player_id = {player.pk:d} AND {MOVES} {after}
            ORDER BY e.at, e.id LIMIT {limit + 1:d}"""
        )
    changes = [Change.of(row[1:], definition) for row in rows[:limit]]
    return Page(changes, str(Position(changes[-1].entry.at, rows[limit - 1][0])) if len(rows) > limit else None)


def curve(player: Player, arena: Arena) -> list[tuple[int, float]]:
    """Instants and ratings for a chart: every change, or for a long career the rating at even steps of time."""
    own = f"FROM ratings_ledgerentry e WHERE e.arena_id = {arena.pk:d} AND e.player_id = {player.pk:d} AND {MOVES}"
    latest = fetch(f"SELECT at, rating {own} ORDER BY at DESC, id DESC LIMIT {CURVE_POINTS + 1}")
    if len(latest) <= CURVE_POINTS:
        return latest[::-1]
    first, last = fetch(f"SELECT at {own} ORDER BY at LIMIT 1")[0][0], latest[0][0]
    steps = ", ".join(f"({first + (last - first) * n // (CURVE_POINTS - 1)})" for n in range(CURVE_POINTS))
    return fetch(
        f"""WITH steps(moment) AS (VALUES {steps}) SELECT at, rating FROM ratings_ledgerentry
        WHERE id IN (SELECT (SELECT id {own} AND at <= moment ORDER BY at DESC, id DESC LIMIT 1) FROM steps)
        ORDER BY at"""
    )


def baselines(arena: Arena, player_ids: Collection[int], at: int, span: int) -> Baselines:
    """For the period of `span` that ends at a moment."""
    rows = fetch(
        f"""SELECT e.player_id, e.rating - e.change, e.at FROM ratings_standing s JOIN ratings_ledgerentry e ON e.id = (
            SELECT id FROM ratings_ledgerentry e WHERE arena_id = s.arena_id AND player_id = s.player_id
            AND at > {at - span:d} AND at <= {at:d} AND {MOVES} ORDER BY at, id LIMIT 1
        ) WHERE s.arena_id = {arena.pk:d} AND s.player_id IN {id_list(player_ids)} AND s.at > {at - span:d}"""
    )
    return Baselines({row[0]: row[1] for row in rows}, min((row[2] + span - 1 for row in rows), default=FOREVER))


def league_changes(arena: Arena, player: Player | None = None) -> QuerySet[LeagueChange]:
    """Promotions and demotions so far, newest first."""
    changes = LeagueChange.objects.filter(arena=arena, at__lte=to_instant(timezone.now() + CLOCK_DRIFT))
    return (changes.filter(player=player) if player else changes).order_by("-at", "-id")

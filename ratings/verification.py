"""Recomputes every rating without writing, and compares it with what is stored."""

import math
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from django.utils import timezone

from arenas.models import Arena
from communities.database import snapshot
from communities.models import Community
from ratings.definitions import definitions_of, published
from ratings.engine.careers import Entry, layout_of
from ratings.engine.fold import Fold, lapse
from ratings.engine.instants import to_instant
from ratings.history import read_history, without_cycle_collection
from ratings.jobs import Report, ignore_progress
from ratings.models import LeagueChange, LedgerEntry, Standing
from ratings.replays import MOVE_COLUMNS, STANDING_COLUMNS, prepare, standings_of
from ratings.systems.leagues import AMATEUR, BEGINNING, TOP

# Maths libraries differ in their last bits, and a database may move between machines.
TOLERANCE = 1e-9


def first_difference(community: Community, report: Report = ignore_progress) -> str | None:
    with snapshot(), without_cycle_collection():
        arenas = Arena.objects.filter(community=community).order_by("id")
        stored = published(f"a.community_id = {community.pk:d}")
        definitions = definitions_of(arenas)
        replays = prepare(read_history(community.pk, definitions), definitions, BEGINNING)
        for done, replay in enumerate(replays):
            report(done / len(replays))
            definition, settling = stored[replay.arena_id]
            if definition != replay.definition:
                difference: str | None = "its ratings were computed under other rules"
            else:
                difference = _difference(replay.run(), community)
            if difference:
                waiting = " (a replay is waiting or under way)" if settling else ""
                return f"{community.slug}/{arenas.get(pk=replay.arena_id).slug}: {difference}{waiting}"
    return None


def _difference(fold: Fold, community: Community) -> str | None:
    now = to_instant(timezone.now())
    fold.record_lapses(now)
    mine = {"arena": fold.arena_id}
    ledger = LedgerEntry.objects.filter(**mine).order_by("id").values_list(*Entry._fields)
    moves = list(LeagueChange.objects.filter(**mine).values_list(*MOVE_COLUMNS))
    standings = []
    for *standing, league, top_until in Standing.objects.filter(**mine).values_list(*STANDING_COLUMNS):
        # A lapse that the periodic task has yet to record is no difference.
        if league == TOP and top_until < now:
            league = AMATEUR
            moves.append(lapse(fold.arena_id, standing[1], top_until))
        standings.append((*standing, league, top_until))

    tables: list[tuple[str, tuple[str, ...], Iterable, Iterable]] = [
        ("ledger", Entry._fields, ledger.iterator(10_000), fold.ledger),
        ("standings", STANDING_COLUMNS, sorted(standings), sorted(standings_of(fold))),
        ("league changes", MOVE_COLUMNS, sorted(moves, key=repr), sorted(fold.moves, key=repr)),
    ]
    for table, columns, stored_rows, expected_rows in tables:
        for stored, expected in zip_longest(stored_rows, expected_rows):
            if stored != expected and (problem := _describe(fold, columns, stored, expected)):
                row = dict(zip(columns, expected or stored, strict=True))
                player = community.players.filter(pk=row["player_id"]).first() or f"player {row['player_id']}"
                match = f" in match {row['match_id']}" if row.get("match_id") else ""
                return f"{table} of {player}{match}: {problem}"
    return None


def _describe(fold: Fold, columns: tuple[str, ...], stored: tuple | None, expected: tuple | None) -> str | None:
    if stored is None or expected is None:
        return "a row is missing" if expected else "a row should not be there"
    layout = layout_of(fold.definition.system.state_type)
    for column, found, wanted in zip(columns, stored, expected, strict=True):
        if column == "packed" and len(found) == len(wanted):
            found, wanted = layout.unpack(found), layout.unpack(wanted)
        if not _equal(found, wanted):
            return f"{column} is {found}, should be {wanted}"
    return None


def _equal(found: Any, wanted: Any) -> bool:
    if isinstance(wanted, tuple):
        return all(map(_equal, found, wanted))
    if isinstance(wanted, float):
        return math.isclose(found, wanted, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return found == wanted

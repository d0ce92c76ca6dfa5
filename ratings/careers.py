"""Reads careers back from the ledger, as they stood at any moment."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.db import connection

from communities.database import fetch, id_list
from ratings.engine.careers import Career
from ratings.engine.definitions import Definition
from ratings.systems.leagues import AMATEUR, TOP


@dataclass
class Rewound:
    """One arena, wound back to a moment."""

    careers: dict[int, Career] = field(default_factory=dict)
    overtaken: set[int] = field(default_factory=set)  # players with something on record from that moment on


def latest_entry_before(before: int) -> str:
    """SQL for the id of the last ledger entry before a moment, for the standing `s`."""
    return f"""(SELECT id FROM ratings_ledgerentry WHERE arena_id = s.arena_id AND player_id = s.player_id
        AND at < {before:d} ORDER BY at DESC, id DESC LIMIT 1)"""


def rewind(
    arenas: Mapping[int, Definition],
    before: int,
    player_ids: Collection[int] | None = None,
    *,
    with_overtaken: bool = False,
    with_played: bool = True,
) -> dict[int, Rewound]:
    """The careers of `player_ids` (None: everyone) just before a moment, by arena, in one query.

    `with_overtaken` adds whoever has a later entry. Without `with_played`, match times are left out,
    which only rating and the matches missing for the top league need.
    """
    chosen = f"SELECT * FROM ratings_standing WHERE arena_id IN {id_list(arenas)}"
    if player_ids is not None:
        later = f" UNION {chosen} AND at >= {before:d}" if with_overtaken else ""
        chosen = f"{chosen} AND player_id IN {id_list(player_ids)}{later}"
    rows = fetch(
        f"""SELECT s.arena_id, s.player_id, s.at, s.league, {_played(arenas, before) if with_played else "NULL"},
            e.league, e.top_until, e.matches, e.at, e.packed
        FROM ({chosen}) s LEFT JOIN ratings_ledgerentry e ON e.id = {latest_entry_before(before)}"""
    )
    rewound: dict[int, Rewound] = defaultdict(Rewound)
    for arena_id, player_id, latest, recorded_league, played, *entry in rows:
        arena = rewound[arena_id]
        if latest >= before:
            arena.overtaken.add(player_id)
        if entry[0] is None:
            continue
        career = arena.careers[player_id] = Career.unpack(arenas[arena_id].system.state_type, *entry)
        if played:
            career.played = sorted(map(int, played.split(",")))
        if career.league == TOP and (latest >= before or recorded_league != TOP):
            # Any lapse after this entry is on record: the fold or the periodic task put it there.
            if career.top_until < before:
                career.league = AMATEUR
            else:
                arena.overtaken.add(player_id)
    return rewound


def _played(arenas: Mapping[int, Definition], before: int) -> str:
    depths = {arena_id: definition.depth for arena_id, definition in arenas.items() if definition.depth}
    if not depths:
        return "NULL"
    join = "group_concat" if connection.vendor == "sqlite" else "string_agg"
    return f"""CASE WHEN s.arena_id IN {id_list(depths)} THEN (SELECT {join}(CAST(at AS TEXT), ',') FROM (
        SELECT at FROM ratings_ledgerentry WHERE arena_id = s.arena_id AND player_id = s.player_id
        AND at < {before:d} AND match_id IS NOT NULL ORDER BY at DESC LIMIT {max(depths.values())}) latest) END"""

"""An arena's definition: as its facts give it now, or as its stored ledger was computed."""

from typing import Any, NamedTuple

from django.db.models import QuerySet

from arenas.models import Arena
from arenas.rulebooks import Rulebook, rulebook_of
from communities.database import fetch
from ratings.engine.definitions import Definition, parse_definition
from ratings.engine.instants import to_instant
from ratings.systems.leagues import BEGINNING


class Published(NamedTuple):
    definition: Definition | None  # None until a new arena's first replay ends
    settling: bool


def definition_of(arena: Arena, rulebook: Rulebook | None = None) -> Definition:
    """From the arena's facts, optionally under rules that are not saved."""
    rulebook = rulebook or rulebook_of(arena)
    versions = [
        (
            to_instant(version.effective_from) if version.effective_from else BEGINNING,
            version.parameters,
            version.leagues,
        )
        for version in rulebook.versions
    ]
    return Definition.describe(_scope_of(arena), rulebook.system, versions)


def definitions_of(arenas: QuerySet[Arena]) -> dict[int, Definition]:
    loaded = arenas.select_related("tournament").prefetch_related("games", "versions__leagues")
    return {arena.pk: definition_of(arena) for arena in loaded}


def published(condition: str) -> dict[int, Published]:
    """For the arenas that meet an SQL condition on `a`."""
    rows = fetch(
        f"""SELECT a.id, p.text, EXISTS (SELECT 1 FROM ratings_stalemark m WHERE m.arena_id = a.id)
        FROM arenas_arena a LEFT JOIN ratings_publication p ON p.arena_id = a.id WHERE {condition}"""
    )
    return {arena_id: Published(text and parse_definition(text), bool(marked)) for arena_id, text, marked in rows}


def _scope_of(arena: Arena) -> dict[str, Any]:
    scope: dict[str, Any] = {"min_sides": arena.min_sides, "max_sides": arena.max_sides}
    if arena.game_id:
        scope["games"] = [arena.game_id]
    elif arena.kind != Arena.Kind.MAIN:
        scope["games"] = sorted(game.pk for game in arena.games.all())
    if arena.kind == Arena.Kind.TOURNAMENT:
        # No match is entered in a tournament that does not exist yet.
        scope["tournament_id"] = arena.tournament.pk if hasattr(arena, "tournament") else 0
    if arena.starts_at:
        scope["starts"] = to_instant(arena.starts_at)
    if arena.closes_at:
        scope["ends"] = to_instant(arena.closes_at)
    return {name: value for name, value in scope.items() if value is not None}

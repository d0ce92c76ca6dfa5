"""Digests by which a stored result is known to rest on the present rules and history."""

from hashlib import sha256
from typing import Any

from communities.database import fetch
from ratings.careers import latest_entry_before
from ratings.engine.definitions import Definition


def rules_fingerprint(definition: Definition) -> str:
    return sha256(definition.text.encode()).hexdigest()


def history_basis(arena_id: int, until: int) -> dict[str, Any]:
    """What to store with a result that rests on an arena's history up to an instant. Take it in the same snapshot."""
    return {"until": until, "history": _history_fingerprint(arena_id, until)}


def still_holds(arena_id: int, basis: dict[str, Any] | None) -> bool:
    """Later matches do not matter. Any change to the earlier ones does."""
    return basis is not None and basis["history"] == _history_fingerprint(arena_id, basis["until"])


def _history_fingerprint(arena_id: int, until: int) -> str:
    """A change either renews the ledger's ids from its moment on, or leaves a mark. No id is used twice."""
    entries = fetch(f"SELECT {latest_entry_before(until + 1)} FROM ratings_standing s WHERE arena_id = {arena_id:d}")
    marks = fetch(f"SELECT id FROM ratings_stalemark WHERE arena_id = {arena_id:d} AND since <= {until:d}")
    ids = [sorted(pk for (pk,) in rows if pk) for rows in (entries, marks)]
    return sha256(repr(ids).encode()).hexdigest()

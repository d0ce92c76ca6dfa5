"""Reads matches and adjustments into the plain values that the fold takes."""

import gc
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from communities.database import fetch, fetch_lazily, id_list, stored_time
from ratings.engine.definitions import Definition, Scope
from ratings.engine.events import Contest, Grant
from ratings.engine.instants import to_instant, to_moment
from ratings.systems.leagues import BEGINNING, FOREVER
from ratings.systems.outcomes import Outcome, judge

# Each side is compared with every other. This many comparisons take about as long as a ledger entry.
SIDES_PER_ENTRY = 30


class TooLongError(Exception):
    """Rating this stretch of history is more work than the caller would wait for."""


@dataclass
class History:
    contests: list[Contest]
    grants: dict[int, list[Grant]]  # by arena
    cost: int = 0  # of rating it, in ledger entries; counted only under a limit

    def since(self, moment: int) -> "History":
        """Without the earlier matches. The fold passes over earlier adjustments by itself."""
        return History(self.contests[bisect_left(self.contests, (moment,)) :], self.grants)

    def contests_in(self, scope: Scope) -> list[Contest]:
        if scope == Scope():
            return list(self.contests)
        candidates = self._by_game[min(scope.games)] if len(scope.games) == 1 else self.contests
        first, last = (bisect_left(candidates, (moment,)) for moment in (scope.starts, scope.ends + 1))
        return [contest for contest in candidates[first:last] if scope.admits(contest)]

    def player_ids(self) -> set[int]:
        seated = {player for contest in self.contests for side in contest.outcome.sides for player in side if player}
        return seated | {grant.player_id for grants in self.grants.values() for grant in grants}

    @cached_property
    def _by_game(self) -> dict[int, list[Contest]]:
        by_game = defaultdict(list)
        for contest in self.contests:
            by_game[contest.game_id].append(contest)
        return by_game


def read_history(
    community_id: int,
    arenas: Mapping[int, Definition],
    since: int = BEGINNING,
    *,
    max_entries: int | None = None,
) -> History:
    """At least what these arenas rate from `since` on. Call it inside a write or a snapshot.

    Raises `TooLongError` if reading or rating it would cost more than `max_entries` ledger entries.
    """
    where, values = _narrowing(community_id, [definition.scope for definition in arenas.values()], since)
    limit = "" if max_entries is None else f"LIMIT {max_entries + 1:d}"
    seats = defaultdict(list)
    for row in fetch_lazily(
        f"""SELECT r.match_id, r.player_id, r.team, r.score, r.place
        FROM arenas_match m JOIN arenas_result r ON r.match_id = m.id
        WHERE {where} ORDER BY m.played_at, m.id, r.id {limit}""",
        values,
    ):
        seats[row[0]].append(row[1:])
    if max_entries is not None and sum(map(len, seats.values())) > max_entries:
        raise TooLongError

    contests = []
    for match_id, played_at, game_id, tournament_id, low_wins, friendly, forfeit in fetch_lazily(
        f"""SELECT m.id, m.played_at, m.game_id, m.tournament_id, g.low_wins, m.friendly, m.forfeit
        FROM arenas_match m JOIN arenas_game g ON g.id = m.game_id WHERE {where} ORDER BY m.played_at, m.id""",
        values,
    ):
        at = to_instant(played_at)
        outcome = judge(seats.pop(match_id, ()), low_wins, friendly, forfeit, at)
        if isinstance(outcome, Outcome):
            contests.append(Contest(at, match_id, game_id, tournament_id, outcome))
    history = History(contests, _read_grants(arenas, since))
    if max_entries is not None:
        history.cost = _cost_of(history, arenas, max_entries)
    return history


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """A long history is millions of tuples and no cycles; scanning them costs a third of a replay."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _cost_of(history: History, arenas: Mapping[int, Definition], max_entries: int) -> int:
    entries = 0
    for arena_id, definition in arenas.items():
        entries += len(history.grants[arena_id])
        for contest in history.contests_in(definition.scope):
            sides = contest.outcome.sides
            entries += sum(map(len, sides)) * (1 + len(sides) // SIDES_PER_ENTRY)
        if entries > max_entries:
            raise TooLongError
    return entries


def _narrowing(community_id: int, scopes: list[Scope], since: int) -> tuple[str, list[Any]]:
    """An SQL condition that spares reading what no scope admits. `Scope.admits` has the last word."""
    if all(scope.tournament_id is not None for scope in scopes):
        conditions = [f"m.tournament_id IN {id_list(scope.tournament_id or 0 for scope in scopes)}"]
    elif all(scope.games for scope in scopes):
        conditions = [f"m.game_id IN {id_list({game for scope in scopes for game in scope.games})}"]
    else:
        conditions = [f"m.community_id = {community_id:d}"]
    values = []
    first = max(since, min((scope.starts for scope in scopes), default=BEGINNING))
    last = max((scope.ends for scope in scopes), default=FOREVER)
    for comparison, bound in (">=", first), ("<=", last):
        if BEGINNING < bound < FOREVER:
            conditions.append(f"m.played_at {comparison} %s")
            values.append(stored_time(to_moment(bound)))
    return " AND ".join(conditions), values


def _read_grants(arena_ids: Collection[int], since: int) -> dict[int, list[Grant]]:
    condition, values = ("AND at >= %s", [stored_time(to_moment(since))]) if since > BEGINNING else ("", [])
    grants = defaultdict(list)
    for arena_id, at, *rest in fetch(
        f"""SELECT arena_id, at, id, player_id, amount FROM arenas_adjustment
        WHERE arena_id IN {id_list(arena_ids)} {condition}""",
        values,
    ):
        grants[arena_id].append(Grant(to_instant(at), *rest))
    return grants

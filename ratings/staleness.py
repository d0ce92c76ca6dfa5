"""What one write has made stale, and settling it before the write commits."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from arenas.models import Arena
from communities.database import fetch, id_list
from communities.writing import writing
from ratings import jobs
from ratings.definitions import Published, definitions_of, published
from ratings.engine.definitions import Definition
from ratings.engine.instants import to_instant
from ratings.history import TooLongError, read_history
from ratings.models import StaleMark
from ratings.replays import Replay, entries_since, prepare, publish, publish_definitions
from ratings.systems.leagues import BEGINNING, FOREVER

# A write replays up to this many ledger entries, over all its arenas, before it answers: a fraction of a second.
MAX_ENTRIES_AT_ONCE = 16_000
SETTLE = "ratings.settling.settle"


@dataclass
class Staleness:
    community_id: int
    match_ids: set[int] = field(default_factory=set)  # stale where they stand when the write ends
    positions: set[tuple[int, int, int | None]] = field(default_factory=set)  # instant, game, tournament
    stretches: list[tuple[int, Collection[int] | None]] = field(default_factory=list)  # from, in these games
    arenas: dict[int, int] = field(default_factory=dict)  # from
    redefined: set[int] = field(default_factory=set)
    is_part_of_settling: bool = False
    left_marks: bool = False
    entries_spent: int = 0

    def note_positions(self, match_ids: Iterable[int]) -> None:
        rows = fetch(f"SELECT played_at, game_id, tournament_id FROM arenas_match WHERE id IN {id_list(match_ids)}")
        self.positions.update((to_instant(at), game_id, tournament_id) for at, game_id, tournament_id in rows)

    def note_arena(self, arena_id: int, since: int) -> None:
        self.arenas[arena_id] = min(since, self.arenas.get(arena_id, FOREVER))

    def __call__(self) -> None:
        if not (self.match_ids or self.positions or self.stretches or self.arenas or self.redefined):
            return
        if self.match_ids:
            self.note_positions(self.match_ids)
        candidates = self._candidates()
        redefined = definitions_of(Arena.objects.filter(id__in=self.redefined)) if self.redefined else {}
        marks: dict[int, int] = {}
        replays: dict[int, dict[int, Definition]] = defaultdict(dict)
        for arena_id, (stored, settling) in candidates.items():
            definition = redefined.get(arena_id, stored)
            if settling or definition is None:
                # The replay under way may have read any definition, so none can narrow this.
                marks[arena_id] = BEGINNING if arena_id in redefined else self._since(arena_id, None)
            else:
                since = self._since(arena_id, definition)
                if arena_id in redefined:
                    since = min(since, definition.first_difference(stored))
                replays[since][arena_id] = definition
        # The shortest first, as the first that is too long ends the write's replaying.
        for since, arenas in sorted(replays.items(), reverse=True):
            if since < FOREVER and not self._replay_if_short(arenas, since):
                marks |= dict.fromkeys(arenas, since)
        publish_definitions({arena_id: each for arena_id, each in redefined.items() if arena_id not in marks})
        self._leave_for_later({arena_id: since for arena_id, since in marks.items() if since < FOREVER})

    def _candidates(self) -> dict[int, Published]:
        chosen = [f"a.id IN {id_list(self.redefined | self.arenas.keys())}"]
        if self.stretches:
            chosen.append("TRUE")
        elif self.positions:
            chosen.append(f"a.game_id IS NULL OR a.game_id IN {id_list({game for _, game, _ in self.positions})}")
        return published(f"a.community_id = {self.community_id:d} AND ({' OR '.join(chosen)})")

    def _since(self, arena_id: int, definition: Definition | None) -> int:
        scope = definition.scope if definition else None
        moments = [self.arenas.get(arena_id, FOREVER)]
        moments += (position[0] for position in self.positions if not scope or scope.covers(*position))
        moments += (
            since
            for since, games in self.stretches
            if not scope or (since <= scope.ends and (games is None or not scope.games or scope.games & set(games)))
        )
        return min(moments)

    def _replay_if_short(self, arenas: dict[int, Definition], since: int) -> bool:
        try:
            replays = self._prepare_within_limit(arenas, since)
        except TooLongError:
            self.entries_spent = MAX_ENTRIES_AT_ONCE  # Finding that out may have read as much.
            return False
        publish([(replay, replay.run()) for replay in replays])
        return True

    def _prepare_within_limit(self, arenas: dict[int, Definition], since: int) -> list[Replay]:
        """A replay costs the entries that it writes, or those that it erases if they are more."""
        left = MAX_ENTRIES_AT_ONCE - self.entries_spent
        history = read_history(self.community_id, arenas, since, max_entries=left)
        replays, erased = prepare(history, arenas, since), 0
        if since == BEGINNING or any(replay.start.overtaken for replay in replays):
            erased = sum(entries_since(arenas, since, limit=left + 1).values())
        if erased > left:
            raise TooLongError
        self.entries_spent += max(history.cost, erased)
        return replays

    def _leave_for_later(self, marks: dict[int, int]) -> None:
        if not marks:
            return
        self.left_marks = True
        StaleMark.objects.bulk_create(StaleMark(arena_id=arena_id, since=since) for arena_id, since in marks.items())
        if not self.is_part_of_settling:
            jobs.run_or_enqueue(self.community_id, SETTLE)


def settle_now(community_id: int) -> bool:
    """Inside a write, rate what it has changed so far. Returns whether some of that is left to a long replay."""
    with writing(community_id) as write:
        staleness = write.finisher(Staleness)
        write.finish()
        write.finisher(Staleness).entries_spent = staleness.entries_spent
    return staleness.left_marks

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
from ratings.replays import prepare, publish, publish_definitions
from ratings.systems.leagues import BEGINNING, FOREVER

# A replay of up to this many seats takes a fraction of a second, and runs before the answer.
SHORT_REPLAY_SEATS = 8_000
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

    def note_positions(self, match_ids: Iterable[int]) -> None:
        rows = fetch(f"SELECT played_at, game_id, tournament_id FROM arenas_match WHERE id IN {id_list(match_ids)}")
        self.positions.update((to_instant(at), game_id, tournament_id) for at, game_id, tournament_id in rows)

    def note_arena(self, arena_id: int, since: int) -> None:
        self.arenas[arena_id] = min(since, self.arenas.get(arena_id, FOREVER))

    def __call__(self) -> None:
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
        for since, arenas in replays.items():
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
            history = read_history(self.community_id, arenas, since, most_seats=SHORT_REPLAY_SEATS)
        except TooLongError:
            return False
        publish([(replay, replay.run()) for replay in prepare(history, arenas, since)])
        return True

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
    return staleness.left_marks

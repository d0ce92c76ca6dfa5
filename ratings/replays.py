"""A replay of one arena: read its inputs, run the fold, publish the outcome."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.utils import timezone

from arenas.signals import tournaments_changed
from communities.database import execute, fetch, id_list, insert_rows
from ratings.careers import Rewound, rewind
from ratings.engine.careers import Entry
from ratings.engine.definitions import Definition
from ratings.engine.events import Contest, Grant
from ratings.engine.fold import Fold, Move
from ratings.engine.instants import to_instant
from ratings.history import History
from ratings.models import LeagueChange, LedgerEntry, Publication, Standing
from ratings.systems.leagues import BEGINNING, FOREVER

STANDING_COLUMNS = ("arena_id", "player_id", "at", "rating", "points", "matches", "league", "top_until")
MOVE_COLUMNS = ("arena_id", "player_id", "at", "match_id", "before", "after")


@dataclass
class Replay:
    arena_id: int
    definition: Definition
    since: int
    contests: list[Contest]
    grants: list[Grant]
    start: Rewound

    def run(self, before_match: Callable[[Contest], None] | None = None) -> Fold:
        """Runs once: the fold takes over the starting careers, and each match is let go as its entries are made."""
        fold = Fold(self.definition, self.start.careers, self.since, arena_id=self.arena_id)
        self.contests.reverse()
        fold.run((self.contests.pop() for _ in range(len(self.contests))), self.grants, before_match=before_match)
        fold.record_lapses(to_instant(timezone.now()))
        return fold


def prepare(history: History, arenas: Mapping[int, Definition], since: int) -> list[Replay]:
    """Replays of these arenas from one moment, in one query however many they are."""
    history, starts = history.since(since), {}
    if since > BEGINNING:
        reviews_everyone = any(each.last_review >= since for each in arenas.values())
        starts = rewind(arenas, since, None if reviews_everyone else history.player_ids(), with_overtaken=True)
    return [
        Replay(
            arena_id,
            definition,
            since,
            history.contests_in(definition.scope),
            history.grants[arena_id],
            starts.get(arena_id, Rewound()),
        )
        for arena_id, definition in arenas.items()
    ]


def entries_since(arena_ids: Collection[int], since: int, limit: int = FOREVER) -> dict[int, int]:
    """How many stored entries a replay would erase, by arena. Counting stops at `limit`."""
    rows = fetch(
        f"""SELECT arena_id, COUNT(*) FROM (
            SELECT s.arena_id FROM ratings_standing s JOIN ratings_ledgerentry e
            ON e.arena_id = s.arena_id AND e.player_id = s.player_id AND e.at >= {since:d}
            WHERE s.arena_id IN {id_list(arena_ids)} AND s.at >= {since:d} LIMIT {limit:d}
        ) stale GROUP BY arena_id"""
    )
    return dict.fromkeys(arena_ids, 0) | dict(rows)


def publish(results: Sequence[tuple[Replay, Fold]]) -> None:
    """Replace the replayed stretches. Call it inside a write."""
    for replay, _ in results:
        _erase(replay)
    insert_rows(LedgerEntry, Entry._fields, [entry for _, fold in results for entry in fold.ledger])
    insert_moves([move for _, fold in results for move in fold.moves])
    updates = ", ".join(f"{column} = excluded.{column}" for column in STANDING_COLUMNS[2:])
    insert_rows(
        Standing,
        STANDING_COLUMNS,
        [standing for _, fold in results for standing in standings_of(fold)],
        f"ON CONFLICT (player_id, arena_id) DO UPDATE SET {updates}",
    )
    if tournament_ids := set(filter(None, (replay.definition.scope.tournament_id for replay, _ in results))):
        tournaments_changed.send(Replay, tournament_ids=tournament_ids)


def publish_definitions(arenas: Mapping[int, Definition]) -> None:
    rows = [(arena_id, definition.text) for arena_id, definition in arenas.items()]
    insert_rows(Publication, ("arena_id", "text"), rows, "ON CONFLICT (arena_id) DO UPDATE SET text = excluded.text")


def insert_moves(moves: Sequence[Move]) -> None:
    insert_rows(LeagueChange, MOVE_COLUMNS, moves)


def standings_of(fold: Fold) -> Iterable[tuple]:
    points = fold.definition.system.points
    for player_id, career in fold.careers.items():
        yield (
            fold.arena_id, player_id, career.at, career.rating, points(career.state),
            career.matches, career.league, career.top_until,
        )  # fmt: skip


def _erase(replay: Replay) -> None:
    where = f"arena_id = {replay.arena_id:d}"
    stretch = ""
    if replay.since > BEGINNING:
        if not replay.start.overtaken:
            return
        where += f" AND player_id IN {id_list(replay.start.overtaken)}"
        stretch = f" AND at >= {replay.since:d}"
    execute(f"DELETE FROM ratings_ledgerentry WHERE {where}{stretch}")
    execute(f"DELETE FROM ratings_leaguechange WHERE {where}{stretch}")
    execute(f"DELETE FROM ratings_standing WHERE {where}")

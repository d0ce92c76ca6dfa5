"""Finding a file's matches among those that reached the site another way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import groupby
from typing import NamedTuple

from arenas.drafts import MatchDraft
from arenas.importing.rosters import Games
from arenas.models.imports import Import
from arenas.readers.records import SHEET
from arenas.undo import after_merges
from communities.database import fetch, stored_time
from communities.models import Community
from communities.times import EARLIEST
from ratings.systems.outcomes import Outcome, judge

# One person notes when a game begins, and another when it ends.
CLOCKS_DIFFER_BY = timedelta(hours=2)
MOST_COMPARED = 200  # matches of one day, game, table and winner


class Sighting(NamedTuple):
    """A match as one source has it."""

    match: object  # the same for every version of one match
    at: datetime
    game_id: int
    seats: Sequence[tuple]
    source: str  # empty if it was recorded on the site


class Lookalikes:
    def __init__(self, games: Games, zone: tzinfo) -> None:
        self._games, self._zone = games, zone

    def among(self, new: Sequence[Sighting], recorded: Iterator[Sighting]) -> dict[int, object]:
        """By a new match's index, the recorded one that it is. Each recorded match accounts for one at most."""
        tables = {self._table(each) for each in new}
        exact, alike = defaultdict(list), defaultdict(list)
        for each in recorded:
            is_told_apart_by_id = each.source == new[0].source != SHEET
            if not is_told_apart_by_id and (table := self._table(each)) in tables:
                sides, winners = self._result(each)
                exact[table, each.at, sides, _scores(each)].append(each.match)
                alike[table, winners].append(each)
        found, taken, rest = {}, set(), []
        for index, each in enumerate(new if exact else ()):
            table, (sides, winners) = self._table(each), self._result(each)
            twins = exact.get((table, each.at, sides, _scores(each)), [])
            while twins and twins[-1] in taken:
                twins.pop()
            if twins:
                found[index] = twins.pop()
                taken.add(found[index])
            else:
                rest.append((index, (table, winners)))
        for index, key in rest:
            for other in alike.get(key, [])[:MOST_COMPARED]:
                if other.match not in taken and self._could_be_one(new[index], other):
                    found[index] = other.match
                    taken.add(other.match)
                    break
        return found

    def _table(self, sighting: Sighting) -> tuple:
        players = sorted({seat[0] or 0 for seat in sighting.seats})
        return sighting.at.astimezone(self._zone).date(), sighting.game_id, *players

    def _result(self, sighting: Sighting) -> tuple[tuple, frozenset]:
        outcome = judge(sighting.seats, self._games.by_id[sighting.game_id].low_wins)
        if not isinstance(outcome, Outcome):
            return (), frozenset()
        ranked = [(rank, *sorted(each or 0 for each in side)) for side, rank in zip(*outcome[:2], strict=True)]
        return tuple(sorted(ranked)), frozenset(each for rank, *side in ranked if rank == 1 for each in side)

    def _could_be_one(self, one: Sighting, other: Sighting) -> bool:
        are_sheets = one.source == other.source == SHEET
        are_timed = time.min not in (one.at.astimezone(self._zone).time(), other.at.astimezone(self._zone).time())
        if are_timed and abs(one.at - other.at) > (timedelta() if are_sheets else CLOCKS_DIFFER_BY):
            return False
        scores = _scores(one), _scores(other)
        if all(scores) and scores[0] != scores[1]:
            return False
        return not are_sheets or self._result(one) == self._result(other)


def recorded_between(
    community: Community, first: datetime, last: datetime, sources: Mapping[int | None, str]
) -> Iterator[Sighting]:
    """The matches of those days, as they are now and as they were before any correction or deletion."""
    days = timedelta(days=2)
    rows = fetch(
        """SELECT m.id, m.played_at, m.game_id, r.player_id, r.team, r.score, r.place
        FROM arenas_match m JOIN arenas_result r ON r.match_id = m.id
        WHERE m.community_id = %s AND m.played_at >= %s AND m.played_at <= %s
        ORDER BY m.played_at DESC, m.id DESC""",
        [community.pk, stored_time(max(first, EARLIEST + days) - days), stored_time(last + days)],
    )
    for (match_id, at, game_id), seats in groupby(_drained(rows), lambda row: row[:3]):
        moment = at if at.tzinfo else at.replace(tzinfo=UTC)
        yield Sighting(match_id, moment, game_id, [row[3:] for row in seats], sources.get(match_id, ""))
    yield from _former_versions(community, sources)


def _former_versions(community: Community, sources: Mapping[int | None, str]) -> Iterator[Sighting]:
    entries = community.audit_entries.filter(subject="match", verb__in=["changed", "deleted"], before__isnull=False)
    # What an undone import brought is gone without trace.
    for created in community.imports.filter(state=Import.State.UNDONE).values_list("created", flat=True):
        if created.get("matches"):
            entries = entries.exclude(subject_id__range=created["matches"])
    logged = list(entries.values_list("subject_id", "before"))
    drafts = after_merges(community, [MatchDraft.from_json(before or {}) for _match_id, before in logged])
    for (match_id, _before), draft in zip(logged, drafts, strict=True):
        yield Sighting(match_id, draft.played_at, draft.game_id, draft.seats, sources.get(match_id, ""))


def _drained(rows: list[tuple]) -> Iterator[tuple]:
    while rows:
        yield rows.pop()


def _scores(sighting: Sighting) -> tuple:
    return tuple(sorted({(seat[0] or 0, seat[2]) for seat in sighting.seats if seat[2] is not None}))

"""Today's board beside the board that other rules would give: at once when that is quick, else through a job.

A job stores only careers, by player id, as they stood after its last match. Names, today's board and
the matches played since are read each time the preview is shown.
"""

from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from arenas.models import Arena
from arenas.rulebooks import Rulebook
from communities.database import snapshot
from ratings import jobs
from ratings.boards import Board, read_board
from ratings.careers import rewind
from ratings.definitions import definition_of
from ratings.engine.careers import Career
from ratings.engine.definitions import Definition
from ratings.engine.fold import Fold
from ratings.engine.instants import to_instant
from ratings.engine.ranking import Row, rank, row_for
from ratings.fingerprints import history_basis, rules_fingerprint, still_holds
from ratings.history import TooLongError, read_history, without_cycle_collection
from ratings.models import Job
from ratings.systems.leagues import BEGINNING

PREVIEW = "ratings.previews.preview_in_background"
MAX_ENTRIES_AT_ONCE = 100_000  # about a second
MAX_STORED_PREVIEWS = 10  # of one arena
RETRY_FAILED_AFTER = timedelta(minutes=1)


@dataclass
class Comparison:
    before: Row | None
    after: Row

    @property
    def places_gained(self) -> int:
        return self.before.rank - self.after.rank if self.before and self.before.rank and self.after.rank else 0

    @property
    def changes_league(self) -> bool:
        return self.before is not None and self.before.league != self.after.league


@dataclass
class Preview:
    today: Board
    rows: list[Comparison]  # in the order of the board that would result


def preview_or_job(arena: Arena, rulebook: Rulebook) -> Preview | Job:
    """The preview, or the job that it waits for, which may have failed. Asking again adds no work."""
    fingerprint = rules_fingerprint(definition_of(arena, rulebook))
    latest = jobs.of_arena(arena, PREVIEW).filter(arguments__fingerprint=fingerprint).first()
    if latest and (not latest.finished_at or _failed_just_now(latest)):
        return latest
    try:
        return preview(arena, rulebook, stored=latest.result if latest else None, max_entries=MAX_ENTRIES_AT_ONCE)
    except TooLongError:
        return _start_job(arena, rulebook, fingerprint)


def preview(
    arena: Arena, rulebook: Rulebook, *, stored: dict[str, Any] | None = None, max_entries: int | None = None
) -> Preview:
    """Writes nothing. It carries on from a job's `stored` result, if that still holds."""
    definition = definition_of(arena, rulebook)
    with snapshot(), without_cycle_collection():
        today = read_board(arena)
        at = to_instant(today.at)
        if stored and stored["rules"] == rules_fingerprint(definition) and still_holds(arena.pk, stored["basis"]):
            since, state_type = stored["basis"]["until"] + 1, definition.system.state_type
            careers = {player_id: Career.from_json(state_type, each) for player_id, each in stored["careers"]}
        else:
            since, careers = _shared_past(arena, definition, today)
        history = read_history(arena.community_id, {arena.pk: definition}, since, max_entries=max_entries)
        players = arena.community.players.filter(retired__in=[False, arena.is_finished])
        listed = list(players.values_list("id", "name", "sort_key"))
        fold = Fold(definition, careers, since, keep_ledger=False)
        fold.run(history.contests_in(definition.scope), history.grants[arena.pk], until=at)

    rules = definition.rules_at(at)
    contenders = [
        (
            player_id,
            name,
            key,
            rules.system.points(career.state),
            career.matches,
            career.league,
            career.top_until,
        )
        for player_id, name, key in listed
        if (career := careers.get(player_id))
    ]
    before = {row.player_id: row for row in today.rows}
    rows = [
        row_for(placing, careers[placing.player_id], rules, at) for placing in rank(contenders, at, arena.min_matches)
    ]
    return Preview(today, [Comparison(before.get(row.player_id), row) for row in rows])


def preview_in_background(
    community_id: int, report: jobs.Report, arena_id: int, rulebook: dict[str, Any], fingerprint: str
) -> dict[str, Any] | None:
    """`fingerprint` is there to find the job by. The result has its own, as the arena may have changed meanwhile."""
    with without_cycle_collection():
        with snapshot():
            arena = Arena.objects.filter(community=community_id, pk=arena_id).first()
            if arena is None:
                return None
            definition, today = definition_of(arena, Rulebook.from_json(rulebook)), read_board(arena, limit=1)
            since, careers = _shared_past(arena, definition, today)
            history = read_history(community_id, {arena_id: definition}, since)
            contests, grants = history.contests_in(definition.scope), history.grants[arena_id]
            # No further than the last event, so that a match which is entered late still comes after it.
            latest = arena.community.matches.aggregate(at=Max("played_at", default=today.at))["at"]
            last = max(since - 1, to_instant(latest), *(grant.at for grant in grants))
            basis = history_basis(arena_id, min(last, to_instant(today.at)))
        done = count()
        Fold(definition, careers, since, keep_ledger=False).run(
            contests, grants, until=basis["until"], before_match=lambda _: report(next(done) / len(contests))
        )
    return {
        "rules": rules_fingerprint(definition),
        "basis": basis,
        "careers": [[player_id, career.as_json()] for player_id, career in careers.items()],
    }


def _shared_past(arena: Arena, definition: Definition, today: Board) -> tuple[int, dict[int, Career]]:
    """The instant from which the ledger cannot answer for these rules, and the careers just before it."""
    if today.settling:
        return BEGINNING, {}
    since = min(definition.first_difference(today.definition), to_instant(today.at) + 1)
    return since, rewind({arena.pk: definition}, since)[arena.pk].careers if since > BEGINNING else {}


@transaction.atomic
def _start_job(arena: Arena, rulebook: Rulebook, fingerprint: str) -> Job:
    oldest = jobs.of_arena(arena, PREVIEW).values_list("id", flat=True)[MAX_STORED_PREVIEWS - 1 :]
    Job.objects.filter(id__in=list(oldest)).delete()
    arguments = {"arena_id": arena.pk, "rulebook": rulebook.as_json(), "fingerprint": fingerprint}
    return jobs.enqueue(arena.community_id, PREVIEW, **arguments)


def _failed_just_now(job: Job) -> bool:
    return job.failed and job.finished_at is not None and job.finished_at > timezone.now() - RETRY_FAILED_AFTER

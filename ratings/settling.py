"""Long replays: computed from a snapshot outside the lock, then published, each arena whole."""

from collections import defaultdict
from datetime import datetime

from django.db.models import Min

from arenas.models import Arena
from communities.database import execute, id_list, refresh_statistics, snapshot
from communities.writing import writing
from ratings.definitions import definitions_of
from ratings.engine.definitions import Definition
from ratings.engine.events import Contest
from ratings.engine.fold import Fold
from ratings.history import read_history, without_cycle_collection
from ratings.jobs import Report, ignore_progress
from ratings.models import Job, StaleMark
from ratings.replays import Replay, entries_since, prepare, publish, publish_definitions
from ratings.staleness import SETTLE, Staleness
from ratings.systems.leagues import BEGINNING

# Arenas are published together up to this size: more would hold memory and the lock, fewer would cost commits.
MAX_ENTRIES_PER_WRITE = 40_000


def settle(community_id: int, report: Report = ignore_progress) -> None:
    """Replay every marked arena of a community. Any number of processes may do so at once."""
    while _marks_left(community_id):
        with without_cycle_collection():
            _settle_marks(community_id, report)
    refresh_statistics()


def rebuild(community_id: int, report: Report = ignore_progress) -> None:
    with writing(community_id):
        arena_ids = Arena.objects.filter(community=community_id).values_list("id", flat=True)
        StaleMark.objects.bulk_create(StaleMark(arena_id=arena_id, since=BEGINNING) for arena_id in arena_ids)
    settle(community_id, report)


def is_settling(community_id: int) -> bool:
    return StaleMark.objects.filter(arena__community=community_id).exists()


def settling_progress(community_id: int) -> float:
    running = Job.objects.filter(community=community_id, function=SETTLE, finished_at=None).order_by("id")
    return running.values_list("progress", flat=True).first() or 0.0


def oldest_unsettled() -> datetime | None:
    return StaleMark.objects.aggregate(oldest=Min("created_at"))["oldest"]


def _marks_left(community_id: int) -> bool:
    # Under the lock, so that a write which counted on this job has committed.
    with writing(community_id):
        return is_settling(community_id)


def _settle_marks(community_id: int, report: Report) -> None:
    with snapshot():
        marks = defaultdict(list)
        for mark in StaleMark.objects.filter(arena__community=community_id):
            marks[mark.arena_id].append(mark)
        by_moment: dict[int, dict[int, Definition]] = defaultdict(dict)
        definitions = definitions_of(Arena.objects.filter(id__in=marks).order_by("id"))
        for arena_id, definition in definitions.items():
            by_moment[min(mark.since for mark in marks[arena_id])][arena_id] = definition
        if not by_moment:
            return  # Another replay has just finished.
        history = read_history(community_id, definitions, min(by_moment))
        replays = [replay for since, arenas in by_moment.items() for replay in prepare(history, arenas, since)]
        stale = {pk: count for since, arenas in by_moment.items() for pk, count in entries_since(arenas, since).items()}
    # The longest comes last, when it alone holds the history and can free it as its ledger grows.
    del history
    replays.sort(key=lambda replay: len(replay.contests))

    total, done = sum(len(replay.contests) for replay in replays), 0

    def count(_contest: Contest) -> None:
        nonlocal done
        done += 1
        if not done % 1000:
            report(done / total)

    marks_read = {arena_id: {mark.pk for mark in each} for arena_id, each in marks.items()}
    ready: list[tuple[Replay, Fold]] = []
    entries = 0
    for replay in replays:
        fold = replay.run(count)
        replaced = max(len(fold.ledger), stale[replay.arena_id])
        if ready and entries + replaced > MAX_ENTRIES_PER_WRITE:
            _publish_current(community_id, ready, marks_read)
            ready, entries = [], 0
        ready.append((replay, fold))
        entries += replaced
    _publish_current(community_id, ready, marks_read)


def _publish_current(community_id: int, ready: list[tuple[Replay, Fold]], marks_read: dict[int, set[int]]) -> None:
    with writing(community_id) as write:
        marks: dict[int, dict[int, int]] = defaultdict(dict)
        for mark in StaleMark.objects.filter(arena__community=community_id):
            marks[mark.arena_id][mark.pk] = mark.since
        # Where a mark that was read has gone, another replay published first, or the arena was deleted.
        current = [each for each in ready if marks_read[each[0].arena_id] <= marks[each[0].arena_id].keys()]
        definitions = {replay.arena_id: replay.definition for replay, _ in current}
        publish(current)
        publish_definitions(definitions)
        execute(f"DELETE FROM ratings_stalemark WHERE arena_id IN {id_list(definitions)}")
        # What was recorded meanwhile is settled under this lock, or steady recording would starve the arena.
        staleness = write.finisher(Staleness)
        staleness.is_part_of_settling = True
        for arena_id in definitions:
            for mark_id in marks[arena_id].keys() - marks_read[arena_id]:
                staleness.note_arena(arena_id, marks[arena_id][mark_id])
                staleness.redefined.add(arena_id)

"""Long replays: computed from a snapshot outside the lock, then published one arena at a time."""

from collections import defaultdict
from datetime import datetime

from django.db.models import Min

from arenas.models import Arena
from communities.database import execute, id_list, snapshot
from communities.writing import writing
from ratings.definitions import definitions_of
from ratings.engine.definitions import Definition
from ratings.engine.events import Contest
from ratings.engine.fold import Fold
from ratings.history import without_cycle_collection
from ratings.jobs import Report, ignore_progress
from ratings.models import Job, StaleMark
from ratings.replays import Replay, prepare, publish, publish_definitions
from ratings.staleness import SETTLE, Staleness
from ratings.systems.leagues import BEGINNING


def settle(community_id: int, report: Report = ignore_progress) -> None:
    """Replay every marked arena of a community. Any number of processes may do so at once."""
    while _marks_left(community_id):
        with without_cycle_collection():
            _settle_marks(community_id, report)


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
        for arena_id, definition in definitions_of(Arena.objects.filter(id__in=marks).order_by("id")).items():
            by_moment[min(mark.since for mark in marks[arena_id])][arena_id] = definition
        replays = [replay for since, arenas in by_moment.items() for replay in prepare(community_id, arenas, since)]

    total, done = sum(len(replay.contests) for replay in replays), 0

    def count(_contest: Contest) -> None:
        nonlocal done
        done += 1
        if not done % 1000:
            report(done / total)

    for replay in replays:
        _publish_if_current(community_id, replay, replay.run(count), {mark.pk for mark in marks[replay.arena_id]})


def _publish_if_current(community_id: int, replay: Replay, fold: Fold, marks_read: set[int]) -> None:
    with writing(community_id) as write:
        marks = dict(StaleMark.objects.filter(arena=replay.arena_id).values_list("id", "since"))
        if not marks_read <= marks.keys():
            return  # Another replay published first, or the arena is gone.
        publish([(replay, fold)])
        publish_definitions({replay.arena_id: replay.definition})
        execute(f"DELETE FROM ratings_stalemark WHERE id IN {id_list(marks)}")
        # What was recorded meanwhile is settled under this lock, or steady recording would starve the arena.
        staleness = write.finisher(Staleness)
        for mark_id in marks.keys() - marks_read:
            staleness.note_arena(replay.arena_id, marks[mark_id])
            staleness.redefined.add(replay.arena_id)
        staleness.is_part_of_settling = True

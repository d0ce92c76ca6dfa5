"""Background work as leased database rows, so that a lost message or a dead worker loses nothing.

A job's function is named by its dotted path and called as `function(community_id, report, **arguments)`.
It returns a JSON value, and must be safe to run again after a crash.
"""

import fcntl
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from arenas.models import Arena
from communities.writing import writing
from ratings.models import Job

logger = logging.getLogger(__name__)

Report = Callable[[float], None]  # takes progress, from 0 to 1

LEASE = timedelta(seconds=10)
HEARTBEAT_SECONDS = 0.5
MOST_ATTEMPTS = 5
FIRST_RETRY = timedelta(seconds=15)  # each later wait is four times as long

# Set by the web server. Commands, workers and the shell do long work themselves.
answer_without_waiting = False


class TryLaterError(Exception):
    """Raised by a job whose outside service failed."""


def ignore_progress(_fraction: float) -> None:
    pass


def enqueue(community_id: int | None, function: str, **arguments: Any) -> Job:
    job = Job.objects.create(community_id=community_id, function=function, arguments=arguments)
    # With no Redis there is no way from here to the worker, whose lookout finds the job instead.
    if settings.REDIS_URL:
        transaction.on_commit(lambda: Thread(target=hint, args=[job.pk], daemon=True).start())
    return job


def run_or_enqueue(community_id: int, function: str) -> None:
    """Have `function` run after the present write: in a worker for a web request, else right here."""
    with writing(community_id) as write:
        if not answer_without_waiting:
            write.afterwards.append(lambda: import_string(function)(community_id, ignore_progress))
        elif not Job.objects.filter(community=community_id, function=function, finished_at=None, attempts=0).exists():
            enqueue(community_id, function)


def hint(job_id: int) -> None:
    # Celery takes a tenth of a second and 20 MB to import, which commands and most web processes never need.
    from kombu.exceptions import KombuError

    from config.celery import app

    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as broker:
            app.send_task("ratings.tasks.run_job", [job_id], connection=broker, retry=False, expires=LEASE.seconds)
    except (KombuError, OSError):
        logger.warning("The broker is away; a worker will find job %d in the database.", job_id)


def of_arena(arena: Arena, function: str) -> QuerySet[Job]:
    """The jobs of `function` that have this arena's id as their `arena_id`, newest first."""
    of_function = Job.objects.filter(community=arena.community_id, function=function)
    return of_function.filter(arguments__arena_id=arena.pk).order_by("-id")


def claimable() -> QuerySet[Job]:
    """Unfinished jobs that nobody holds. A community runs one job of each function at a time."""
    held = Job.objects.filter(
        community=OuterRef("community"),
        function=OuterRef("function"),
        finished_at=None,
        leased_until__gt=timezone.now(),
    )
    is_free = Q(leased_until=None) | Q(leased_until__lte=timezone.now())
    return Job.objects.filter(is_free, ~Exists(held), finished_at=None).order_by("id")


def run(job_id: int) -> None:
    """Run a job, unless it is finished or someone else holds it."""
    if job := claimable().filter(id=job_id).first():
        with _turn(job) as granted:
            if granted and _claim(job_id):
                job.refresh_from_db()
                _carry_out(job)


@contextmanager
def _turn(job: Job) -> Iterator[bool]:
    """On SQLite any long write holds up the heartbeat, so a lock, which dies with its process, backs the lease."""
    if connection.vendor != "sqlite":
        yield True
        return
    folder = settings.DATA_DIR / "locks"
    folder.mkdir(exist_ok=True)
    with (folder / f"{job.community_id}-{job.function}").open("a") as lock:
        granted = False
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            granted = True
        yield granted


def _claim(job_id: int) -> bool:
    free = claimable().filter(id=job_id)
    return bool(free.update(leased_until=timezone.now() + LEASE, attempts=F("attempts") + 1))


def _carry_out(job: Job) -> None:
    outcome: dict[str, Any] = {"failed": True}
    try:
        # A job that keeps killing its worker must not do so for ever.
        if job.attempts <= MOST_ATTEMPTS:
            with _heartbeat(job.pk) as report:
                result = import_string(job.function)(job.community_id, report, **job.arguments)
            outcome = {"result": result, "progress": 1}
    except (OperationalError, InterfaceError):
        raise  # The database is away: the lease runs out, and the job is tried again.
    except TryLaterError:
        if job.attempts < MOST_ATTEMPTS:
            Job.objects.filter(id=job.pk).update(leased_until=timezone.now() + FIRST_RETRY * 4 ** (job.attempts - 1))
            return
        logger.error("Job %d (%s) is given up after %d tries.", job.pk, job.function, job.attempts)
    except Exception:
        logger.exception("Job %d (%s) failed.", job.pk, job.function)
    if job.community_id is None:
        outcome["arguments"] = {}  # mail holds addresses and one-time links
    Job.objects.filter(id=job.pk, finished_at=None).update(finished_at=timezone.now(), **outcome)


@contextmanager
def _heartbeat(job_id: int) -> Iterator[Report]:
    """Store progress and renew the lease from a connection that is outside the job's transactions."""
    progress, done = 0.0, Event()

    def report(fraction: float) -> None:
        nonlocal progress
        progress = fraction

    def beat() -> None:
        while not done.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError, InterfaceError):
                unfinished = Job.objects.filter(id=job_id, finished_at=None)
                unfinished.update(progress=progress, leased_until=timezone.now() + LEASE)
            connection.close_if_unusable_or_obsolete()
        connection.close()

    Thread(target=beat, daemon=True).start()
    try:
        yield report
    finally:
        done.set()

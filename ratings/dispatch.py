"""How a worker finds jobs and shares itself between them."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock, Thread

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from communities.database import fetch
from config import processes
from ratings import jobs
from ratings.staleness import SETTLE

logger = logging.getLogger(__name__)

# Separate allowances, so that imports and searches never hold up settling, nor either a periodic task.
MOST_SETTLING = 4
MOST_OTHERS = 2
THREADS = MOST_SETTLING + MOST_OTHERS + 4

_running: dict[int, bool] = {}  # by job id: is it settling?
_bookkeeping = Lock()
_interpreter = Lock()


def run(job_id: int) -> None:
    """Run a job now, unless this worker has no room for it; then the lookout offers it again."""
    function = jobs.claimable().filter(id=job_id).values_list("function", flat=True).first()
    if function is None:
        return
    with _slot(job_id, function) as granted:
        if not granted:
            return
        if _interpreter.acquire(blocking=False):
            try:
                jobs.run(job_id)
            finally:
                _interpreter.release()
        else:
            # Beside a thread that computes, another waits 5 ms for the interpreter at every row it reads or writes.
            with processes.start("run_job", job_id) as child:
                child.wait()


def _has_room(job_id: int, function: str) -> bool:
    is_settling = function == SETTLE
    alike = list(_running.values()).count(is_settling)
    return job_id not in _running and alike < (MOST_SETTLING if is_settling else MOST_OTHERS)


@contextmanager
def _slot(job_id: int, function: str) -> Iterator[bool]:
    with _bookkeeping:
        if granted := _has_room(job_id, function):
            _running[job_id] = function == SETTLE
    try:
        yield granted
    finally:
        if granted:
            del _running[job_id]


def start_lookout() -> None:
    """Watch for jobs that no message reached: with no Redis all of them, which is why it then looks so often."""

    def watch() -> None:
        while True:
            time.sleep(0.5 if settings.REDIS_URL else 0.1)
            try:
                offer_waiting_jobs()
            except (DatabaseError, InterfaceError) as error:
                logger.warning("Cannot look for jobs: %s", error)
                connection.close()
                time.sleep(1)

    Thread(target=watch, daemon=True).start()


def offer_waiting_jobs() -> None:
    # Plain SQL first, as an idle site asks this ten times a second.
    if not fetch("SELECT 1 FROM ratings_job WHERE finished_at IS NULL LIMIT 1"):
        return
    for job_id, function in jobs.claimable().values_list("id", "function"):
        if not _has_room(job_id, function):
            continue
        if settings.REDIS_URL:  # Its message went astray, and another might too.
            Thread(target=_run_without_broker, args=[job_id], daemon=True).start()
        else:
            jobs.hint(job_id)


def _run_without_broker(job_id: int) -> None:
    with suppress(DatabaseError, InterfaceError):
        run(job_id)
    connection.close()

"""How a worker finds jobs and shares itself between them."""

import logging
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Lock, Thread

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from communities.database import fetch
from config import processes
from ratings import jobs
from ratings.staleness import SETTLE

logger = logging.getLogger(__name__)

# Separate allowances, so that imports and searches never hold up settling or mail, nor any of them a periodic task.
MOST_SETTLING = 4
MOST_OTHERS = 2
SLOTS = {"settling": MOST_SETTLING, "mail": 1, "other": MOST_OTHERS}
THREADS = sum(SLOTS.values()) + 4

_running: dict[int, str] = {}  # by job id: its kind of slot
_bookkeeping = Lock()
_interpreter = Lock()
_without_broker = ThreadPoolExecutor(sum(SLOTS.values()))


def run(job_id: int) -> None:
    """Run a job now, unless this worker has no room for it; then the lookout offers it again."""
    job = jobs.claimable().filter(id=job_id).values_list("community", "function").first()
    if job is None:
        return
    with _slot(job_id, kind := _kind_of(*job)) as granted:
        if not granted:
            return
        if kind == "mail":  # It only waits.
            jobs.run(job_id)
        elif _interpreter.acquire(blocking=False):
            try:
                jobs.run(job_id)
            finally:
                _interpreter.release()
        else:
            # Beside a thread that computes, another waits 5 ms for the interpreter at every row it reads or writes.
            connection.close()
            with processes.start("run_job", job_id) as child:
                child.wait()


def _kind_of(community_id: int | None, function: str) -> str:
    return "mail" if community_id is None else "settling" if function == SETTLE else "other"


def _has_room(job_id: int, kind: str, taken: Mapping[int, str]) -> bool:
    return job_id not in taken and list(taken.values()).count(kind) < SLOTS[kind]


@contextmanager
def _slot(job_id: int, kind: str) -> Iterator[bool]:
    with _bookkeeping:
        if granted := _has_room(job_id, kind, _running):
            _running[job_id] = kind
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
    taken = _running.copy()
    for job_id, community_id, function in jobs.claimable().values_list("id", "community", "function"):
        if not _has_room(job_id, kind := _kind_of(community_id, function), taken):
            continue
        taken[job_id] = kind
        if settings.REDIS_URL:  # Its message went astray, and another might too.
            _without_broker.submit(_run_without_broker, job_id)
        else:
            jobs.hint(job_id)


def _run_without_broker(job_id: int) -> None:
    with suppress(DatabaseError, InterfaceError):
        run(job_id)
    connection.close()

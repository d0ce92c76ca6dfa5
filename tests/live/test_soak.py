"""`make soak` runs these at full length, and prints the figures."""

import os
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from threading import Event

import psycopg
import pytest

from tests.live.client import LONG_HISTORY, Client, history, references_in
from tests.live.servers import eventually
from tests.live.soak import Reader, Scorer, change_rules, scores_of, stall_requests, wait_for_share

pytestmark = pytest.mark.soak

CLIENTS = 16
OPERATIONS = int(os.environ.get("SOAK_OPERATIONS", "400"))
KILLS = int(os.environ.get("SOAK_KILLS", "4"))
STALLED = 300
IDLE_SECONDS = 32
IDLE_AT = (0.25, 0.55)  # shares of the operations
MAX_CONNECTIONS = 2 * 16 + 2 * 26  # as documented, for two web processes and two workers
MAX_READ_SECONDS = 1


@pytest.mark.parametrize("kills", [0, KILLS], ids=["calm", "faults"])
def test_no_confirmed_match_is_lost_and_no_rating_is_wrong(new_site, stack, kills, request):
    site = new_site(stack)
    redis = request.getfixturevalue("redis") if stack == "postgresql" else None
    site.load(history(LONG_HISTORY))
    token = site.run("create_token", "club", "--role", "admin").strip()
    site.up("--workers", 2 if redis else 1)
    (awake := Event()).set()
    scorers = [Scorer(site, token, seed, awake) for seed in range(CLIENTS)]
    admin, reader = Client(site, token), Reader(site, token, awake)

    began = time.monotonic()
    with crowd(site, reader) as (pool, finished):
        work = [pool.submit(scorer.work, len(range(scorer.seed, OPERATIONS, CLIENTS))) for scorer in scorers]
        changes = pool.submit(change_rules, admin, awake, finished)
        backup = pool.submit(back_up_midway, site, scorers, finished)
        connections = pool.submit(most_connections, site, finished)
        faults = [
            pool.submit(idle, scorers, awake, finished),
            pool.submit(kill_processes, site, scorers, kills, finished),
        ]
        faults += [pool.submit(interrupt_redis, redis, scorers, finished)] if redis and kills else []
        for each in work + faults:
            each.result()
    took = time.monotonic() - began - IDLE_SECONDS * len(IDLE_AT)

    eventually(lambda: site.health()["unsettled_seconds"] == 0)
    site.run("verify")
    stored = admin.rows("matches/")
    assert len(stored) == LONG_HISTORY + sum(len(scorer.confirmed) for scorer in scorers)
    assert {
        match["id"]: (match["reference"], datetime.fromisoformat(match["played_at"]), scores_of(match["results"]))
        for match in stored
        if match["reference"].startswith("new-")
    } == {match_id: facts for scorer in scorers for match_id, facts in scorer.confirmed.items()}
    seconds = statistics.quantiles([each for scorer in scorers for each in scorer.seconds], n=100)

    meanwhile = restore_under_load(site, scorers, reader)
    safety = new_site(stack)
    safety.run("restore", next(site.data.glob("backups/before-restore-*")))
    for each in site, safety:
        eventually(lambda: each.attempt("verify").returncode == 0)  # noqa: B023 (called at once)
    restored, replaced = references_in(site), references_in(safety)
    assert backup.result() - {reference for scorer in scorers for reference in scorer.deleted} <= restored
    assert {match["reference"] for match in stored} <= replaced
    assert meanwhile & restored
    assert meanwhile - restored == meanwhile & replaced

    print(
        f"\n{stack}, {kills} kills: {OPERATIONS} operations in {took:.0f} s, median {seconds[49] * 1000:.0f} ms, "
        f"99th percentile {seconds[98] * 1000:.0f} ms; {changes.result()} rule changes; {len(reader.seconds)} reads, "
        f"the slowest {max(reader.seconds) * 1000:.0f} ms; {sum(scorer.repeats for scorer in scorers)} requests "
        f"repeated after a kill and {sum(scorer.refusals for scorer in scorers)} after a 503; {len(meanwhile)} matches "
        f"confirmed around the restore; at most {connections.result()} connections"
    )
    assert max(reader.seconds) < MAX_READ_SECONDS
    assert connections.result() <= MAX_CONNECTIONS
    assert "Traceback" not in site.log() or (redis and kills)
    assert not redis or "deadlock" not in request.getfixturevalue("postgresql").log()


@contextmanager
def crowd(site, reader):
    """Threads to work in and the event that ends them, beside the reader and the requests that never finish."""
    finished = Event()
    with ThreadPoolExecutor(CLIENTS + 10) as pool:
        others = [
            pool.submit(reader.read_until, finished),
            pool.submit(stall_requests, site, STALLED, reader.awake, finished),
        ]
        try:
            yield pool, finished
        finally:
            finished.set()
    for each in others:
        each.result()


def restore_under_load(site, scorers, reader):
    """Returns the references that were confirmed meanwhile."""
    with crowd(site, reader) as (pool, finished):
        recording = [pool.submit(scorer.record_until, finished) for scorer in scorers]
        site.run("restore", "backup.gz", "--replace")
    return {reference for each in recording for reference in each.result()}


def back_up_midway(site, scorers, finished):
    """Returns the references that were confirmed before the backup began."""
    wait_for_share(scorers, OPERATIONS / 3, finished)
    confirmed = {facts[0] for scorer in scorers for facts in list(scorer.confirmed.values())}
    site.run("backup", "backup.gz")
    return confirmed


def idle(scorers, awake, finished):
    for share in IDLE_AT:
        wait_for_share(scorers, OPERATIONS * share, finished)
        awake.clear()
        finished.wait(IDLE_SECONDS)
        awake.set()


def most_connections(site, finished):
    most = 0
    if url := site.variables.get("DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as database:
            while not finished.wait(0.5):
                others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
                most = max(most, database.execute(others).fetchone()[0])
    return most


def kill_processes(site, scorers, kills, finished):
    """A web process gets time to be replaced, so that one of the two is always there to read from."""
    chooser = random.Random(0)
    for number in range(kills):
        wait_for_share(scorers, OPERATIONS * (number + 1) / (kills + 2), finished)
        kind = "worker" if number % 2 else "web"
        chooser.choice(eventually(lambda: site.children(kind))).kill()  # noqa: B023 (called at once)
        finished.wait(8 if kind == "web" else 0)


def interrupt_redis(redis, scorers, finished):
    wait_for_share(scorers, OPERATIONS * 0.4, finished)
    redis.stop()
    wait_for_share(scorers, OPERATIONS * 0.7, finished)
    redis.start()

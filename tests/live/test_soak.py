"""`make soak` runs these at full length, and prints the figures."""

import csv
import io
import os
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from threading import Event

import pytest

from tests.live.client import LONG_HISTORY, Client, history
from tests.live.servers import eventually
from tests.live.soak import Scorer, change_rules, read_boards, scores_of, wait_for_share

pytestmark = pytest.mark.soak

CLIENTS = 16
OPERATIONS = int(os.environ.get("SOAK_OPERATIONS", "400"))
KILLS = int(os.environ.get("SOAK_KILLS", "4"))


@pytest.mark.parametrize("kills", [0, KILLS], ids=["calm", "faults"])
def test_no_confirmed_match_is_lost_and_no_rating_is_wrong(new_site, stack, kills, request):
    site = new_site(stack)
    redis = request.getfixturevalue("redis") if stack == "postgresql" else None
    site.load(history(LONG_HISTORY))
    token = site.run("create_token", "club", "--role", "admin").strip()
    site.up("--workers", 2 if redis else 1)
    scorers, admin = [Scorer(site, token, seed) for seed in range(CLIENTS)], Client(site, token)

    finished, began = Event(), time.monotonic()
    with ThreadPoolExecutor(CLIENTS + 5) as pool:
        work = [pool.submit(scorer.work, len(range(scorer.seed, OPERATIONS, CLIENTS))) for scorer in scorers]
        changes = pool.submit(change_rules, admin, finished)
        boards = pool.submit(read_boards, Client(site, token), finished)
        backup = pool.submit(back_up_midway, site, scorers, finished)
        faults = [pool.submit(kill_processes, site, scorers, kills, finished)]
        faults += [pool.submit(interrupt_redis, redis, scorers, finished)] if redis and kills else []
        try:
            for each in work:
                each.result()
        finally:
            finished.set()
    took = time.monotonic() - began
    for fault in faults:
        fault.result()

    eventually(lambda: site.health()["unsettled_seconds"] == 0)
    site.run("verify")
    stored = admin.rows("matches/")
    assert len(stored) == LONG_HISTORY + sum(len(scorer.confirmed) for scorer in scorers)
    assert {
        match["id"]: (match["reference"], datetime.fromisoformat(match["played_at"]), scores_of(match["results"]))
        for match in stored
        if match["reference"].startswith("new-")
    } == {match_id: facts for scorer in scorers for match_id, facts in scorer.confirmed.items()}
    assert "Traceback" not in site.log() or (redis and kills)
    assert not redis or "deadlock" not in request.getfixturevalue("postgresql").log()

    restored = new_site(stack)
    restored.run("restore", site.folder / "backup.gz")
    restored.run("verify")
    references = {row["match"] for row in csv.DictReader(io.StringIO(restored.run("export", "club", "matches")))}
    assert backup.result() - {reference for scorer in scorers for reference in scorer.deleted} <= references

    seconds = statistics.quantiles([each for scorer in scorers for each in scorer.seconds], n=100)
    print(
        f"\n{stack}, {kills} kills: {OPERATIONS} operations in {took:.0f} s, median {seconds[49] * 1000:.0f} ms, "
        f"99th percentile {seconds[98] * 1000:.0f} ms; {sum(scorer.repeats for scorer in scorers)} requests repeated, "
        f"{changes.result()} rule changes, {boards.result()} whole boards read"
    )


def back_up_midway(site, scorers, finished):
    """Returns the references that were confirmed before the backup began."""
    wait_for_share(scorers, OPERATIONS / 3, finished)
    confirmed = {facts[0] for scorer in scorers for facts in list(scorer.confirmed.values())}
    site.run("backup", "backup.gz")
    return confirmed


def kill_processes(site, scorers, kills, finished):
    chooser = random.Random(0)
    for number in range(kills):
        wait_for_share(scorers, OPERATIONS * (number + 1) / (kills + 2), finished)
        kind = "worker" if number % 2 else "web"
        chooser.choice(eventually(lambda: site.children(kind))).kill()  # noqa: B023 (called at once)


def interrupt_redis(redis, scorers, finished):
    wait_for_share(scorers, OPERATIONS * 0.4, finished)
    redis.stop()
    wait_for_share(scorers, OPERATIONS * 0.7, finished)
    redis.start()

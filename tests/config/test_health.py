from datetime import timedelta

import time_machine
from django.utils import timezone

from config.health import OVERDUE
from ratings import jobs
from ratings.models import Job
from tests.club import run_jobs


def test_an_idle_site_is_healthy(client, db):
    assert client.get("/healthz").json() == {"status": "ok", "database": "ok", "cache": "ok", "unsettled_seconds": 0}


def test_a_replay_that_nobody_runs_fails_the_probe_until_it_is_run(client, club, long_replays):
    long_replays()
    club.play("A", "B")
    assert client.get("/healthz").status_code == 200
    with time_machine.travel(timezone.now() + OVERDUE + timedelta(seconds=1)):
        overdue = client.get("/healthz")
        assert overdue.status_code == 503
        assert overdue.json()["unsettled_seconds"] > OVERDUE.total_seconds()
        run_jobs()
        assert client.get("/healthz").status_code == 200


def test_so_does_any_other_job_that_nobody_starts(client, community):
    jobs.enqueue(community.pk, "ratings.settling.rebuild")
    with time_machine.travel(timezone.now() + OVERDUE + timedelta(seconds=1)):
        assert client.get("/healthz").json()["status"] == "failing"


def test_a_job_fails_the_probe_once_its_worker_has_died_and_not_before(client, community):
    running, _behind_it = (jobs.enqueue(community.pk, "ratings.settling.rebuild") for _ in range(2))
    last_beat = timezone.now() + 2 * OVERDUE
    Job.objects.filter(pk=running.pk).update(attempts=1, leased_until=last_beat + jobs.LEASE)
    with time_machine.travel(last_beat):
        assert client.get("/healthz").json()["status"] == "ok"
    Job.objects.exclude(pk=running.pk).delete()
    with time_machine.travel(last_beat + 2 * OVERDUE):
        assert client.get("/healthz").json()["status"] == "failing"

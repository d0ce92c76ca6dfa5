from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from threading import Event, Semaphore
from types import SimpleNamespace

import pytest
import time_machine
from django.db import OperationalError, connection
from django.utils import timezone

from communities.models import Community
from ratings import dispatch, jobs, tasks
from ratings.models import Job
from ratings.settling import is_settling
from tests.club import run_jobs

calls = []
started, release = Semaphore(0), Event()


def note(_community_id, _report, fail=None):
    calls.append(fail)
    if fail:
        raise {"database": OperationalError, "bug": ZeroDivisionError}[fail]
    return "done"


def linger(_community_id, _report):
    started.release()
    release.wait(60)


@pytest.fixture(autouse=True)
def _afresh():
    calls.clear()
    release.clear()


def after_the_lease(times=1):
    return time_machine.travel(timezone.now() + jobs.LEASE * 1.5 * times)


def test_a_task_delivered_twice_runs_its_job_once(community):
    job = jobs.enqueue(community.pk, f"{__name__}.note")
    tasks.run_job(job.pk)
    tasks.run_job(job.pk)
    assert (calls, Job.objects.get().result) == ([None], "done")


def test_a_job_that_lost_its_database_is_tried_again_but_not_for_ever(community):
    job = jobs.enqueue(community.pk, f"{__name__}.note", fail="database")
    for attempt in range(jobs.MOST_ATTEMPTS):
        with after_the_lease(attempt):
            with pytest.raises(OperationalError):
                jobs.run(job.pk)
            jobs.run(job.pk)  # still leased
    with after_the_lease(jobs.MOST_ATTEMPTS):
        jobs.run(job.pk)
    assert (len(calls), Job.objects.get().failed) == (jobs.MOST_ATTEMPTS, True)


def test_a_job_with_a_bug_fails_at_once(community):
    jobs.run(jobs.enqueue(community.pk, f"{__name__}.note", fail="bug").pk)
    assert Job.objects.get().failed


def test_the_sweep_adopts_a_replay_whose_process_died(club, long_replays):
    long_replays()
    club.play("A", "B")
    Job.objects.all().delete()
    with after_the_lease():
        tasks.sweep()
        run_jobs()
    assert not is_settling(club.community.pk)


@pytest.mark.django_db(transaction=True)
def test_long_jobs_hold_up_neither_settling_nor_each_others_interpreter(club, long_replays, monkeypatch):
    def run(job_id):
        try:
            dispatch.run(job_id)
        finally:
            connection.close()

    def start_process(_command, job_id):
        apart.append(job_id)
        return nullcontext(SimpleNamespace(wait=lambda: jobs.run(job_id)))

    apart, offered = [], []
    monkeypatch.setattr("config.processes.start", start_process)
    monkeypatch.setattr(jobs, "hint", offered.append)
    monkeypatch.setattr("django.conf.settings.REDIS_URL", "")
    others = [Community.objects.create(slug=f"other-{n}", name="Other") for n in range(dispatch.MOST_OTHERS + 1)]
    *running, waiting = [jobs.enqueue(other.pk, f"{__name__}.linger").pk for other in others]
    with ThreadPoolExecutor() as threads:
        try:
            for job_id in running:
                threads.submit(run, job_id)
                assert started.acquire(timeout=60)
            long_replays()
            club.play("A", "B")
            settling = Job.objects.get(community=club.community).pk
            dispatch.run(waiting)
            dispatch.run(settling)
            assert not is_settling(club.community.pk)
            assert Job.objects.get(pk=waiting).attempts == 0
            assert apart == [*running[1:], settling]
        finally:
            release.set()
    dispatch.offer_waiting_jobs()
    assert offered == [waiting]


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only there does a write hold up the heartbeat.")
def test_a_lease_that_runs_out_during_a_long_write_does_not_free_a_living_job(community, monkeypatch):
    def run_and_close(job_id):
        jobs.run(job_id)
        connection.close()

    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", 600)  # as if it were waiting for the write
    job, next_of_its_kind = (jobs.enqueue(community.pk, f"{__name__}.linger") for _ in range(2))
    with ThreadPoolExecutor() as threads:
        try:
            threads.submit(run_and_close, job.pk)
            assert started.acquire(timeout=60)
            monkeypatch.setattr(f"{__name__}.linger", note)
            for attempt in range(1, jobs.MOST_ATTEMPTS + 2):
                with after_the_lease(attempt):
                    jobs.run(job.pk)
                    jobs.run(next_of_its_kind.pk)
        finally:
            release.set()
    assert calls == []
    assert list(Job.objects.order_by("id").values_list("attempts", "failed")) == [(1, False), (0, False)]
    with after_the_lease():
        jobs.run(next_of_its_kind.pk)
    assert calls == [None]

from datetime import timedelta
from threading import BoundedSemaphore

from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from communities.receipts import forget_old_receipts
from ratings import jobs
from ratings.lapses import record_lapses
from ratings.models import Job, StaleMark
from ratings.staleness import SETTLE

JOBS_KEPT_FOR = timedelta(days=30)

# Fewer than a worker has threads, so that imports and searches never hold up settling.
_slots_for_other_jobs = BoundedSemaphore(2)


@shared_task
def run_job(job_id: int) -> None:
    if Job.objects.filter(id=job_id, function=SETTLE).exists():
        jobs.run(job_id)
    elif _slots_for_other_jobs.acquire(blocking=False):
        try:
            jobs.run(job_id)
        finally:
            _slots_for_other_jobs.release()


@shared_task
def sweep() -> None:
    """Start the jobs that no message reached, and adopt the marks that a dead process left."""
    a_while_ago = timezone.now() - jobs.LEASE
    abandoned = StaleMark.objects.filter(created_at__lt=a_while_ago).values_list("arena__community", flat=True)
    for community_id in set(abandoned):
        lately = Q(finished_at=None) | Q(finished_at__gt=a_while_ago)
        if not Job.objects.filter(lately, community=community_id, function=SETTLE).exists():
            jobs.enqueue(community_id, SETTLE)
    for job_id in jobs.claimable().values_list("id", flat=True):
        jobs.hint(job_id)


@shared_task
def review_top_leagues() -> int:
    return record_lapses()


@shared_task
def forget_old_work() -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - JOBS_KEPT_FOR).delete()
    forget_old_receipts()

from datetime import timedelta

from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from communities import database
from communities.receipts import forget_old_receipts
from ratings import dispatch, jobs
from ratings.lapses import record_lapses
from ratings.models import Job, StaleMark
from ratings.staleness import SETTLE

JOBS_KEPT_FOR = timedelta(days=30)


@shared_task
def run_job(job_id: int) -> None:
    dispatch.run(job_id)


@shared_task
def sweep() -> None:
    """Adopt the marks that a dead process left."""
    a_while_ago = timezone.now() - jobs.LEASE
    abandoned = StaleMark.objects.filter(created_at__lt=a_while_ago).values_list("arena__community", flat=True)
    for community_id in set(abandoned):
        lately = Q(finished_at=None) | Q(finished_at__gt=a_while_ago)
        if not Job.objects.filter(lately, community=community_id, function=SETTLE).exists():
            jobs.enqueue(community_id, SETTLE)


@shared_task
def review_top_leagues() -> int:
    return record_lapses()


@shared_task
def refresh_statistics() -> None:
    database.refresh_statistics()


@shared_task
def forget_old_work() -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - JOBS_KEPT_FOR).delete()
    forget_old_receipts()

"""`/healthz`: 503 when this process cannot do its job, and "degraded" for what it can work around."""

from datetime import timedelta
from http import HTTPStatus

from django.core.cache import caches
from django.db import DatabaseError, InterfaceError
from django.db.models import Min
from django.db.models.functions import Coalesce
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from config.caches import ForgivingRedisCache
from ratings import jobs
from ratings.settling import oldest_unsettled

# Far longer than the longest replay, so work this old means that no worker is running.
OVERDUE = timedelta(minutes=5)


@never_cache
def healthz(_request: HttpRequest) -> JsonResponse:
    cache = caches["default"]
    cache_works = not isinstance(cache, ForgivingRedisCache) or cache.is_reachable()
    try:
        waited = _longest_wait()
    except (DatabaseError, InterfaceError):
        waited = None
    works = waited is not None and waited < OVERDUE
    return JsonResponse(
        {
            "status": "failing" if not works else "ok" if cache_works else "degraded",
            "database": "down" if waited is None else "ok",
            "cache": "ok" if cache_works else "down",
            "unsettled_seconds": None if waited is None else round(waited.total_seconds(), 1),
        },
        status=HTTPStatus.OK if works else HTTPStatus.SERVICE_UNAVAILABLE,
    )


def _longest_wait() -> timedelta:
    """A job waits until it is started, and again once its worker has died, but not behind one that is running."""
    waiting = jobs.claimable().exclude(community=None)  # mail may be queueing for a slow server
    unattended = waiting.aggregate(since=Min(Coalesce("leased_until", "created_at")))["since"]
    moments = [moment for moment in (oldest_unsettled(), unattended) if moment]
    return timezone.now() - min(moments) if moments else timedelta()

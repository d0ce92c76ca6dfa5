from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from arenas.models.imports import Import

UPLOADS_KEPT_FOR = timedelta(days=1)


@shared_task
def forget_old_uploads() -> None:
    Import.objects.filter(state__in=Import.PENDING, at__lt=timezone.now() - UPLOADS_KEPT_FOR).delete()

from typing import Any

from celery.beat import Service
from django.conf import settings
from django.core.management import CommandError

from config.celery import app
from config.commands import SiteCommand


class Command(SiteCommand):
    help = "Send the periodic tasks to the workers, through Redis. `up` does so by itself."

    def handle(self, **_: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("A separate beat needs REDIS_URL. Without Redis, each worker runs its own.")
        Service(app, scheduler_cls=settings.CELERY_BEAT_SCHEDULER).start()

import warnings
from argparse import ArgumentParser
from typing import Any

from celery.beat import EmbeddedService
from celery.exceptions import SecurityWarning
from django.conf import settings

from config.celery import app
from config.commands import SiteCommand
from ratings import dispatch


class Command(SiteCommand):
    help = "Run a Celery worker. `up` starts one by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--beat", action="store_true", help="Also send the periodic tasks.")

    def handle(self, *, beat: bool, **_: Any) -> None:
        # Celery's advice to root names an option that this command lacks. Messages are JSON, never pickles.
        warnings.simplefilter("ignore", SecurityWarning)
        worker = app.Worker(
            pool_cls="threads",
            concurrency=dispatch.THREADS,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        # Without Redis, messages travel in memory, so only a beat in this process can reach the worker.
        if beat or not settings.REDIS_URL:
            EmbeddedService(app, thread=True, scheduler_cls=settings.CELERY_BEAT_SCHEDULER).start()
        dispatch.start_lookout()
        worker.start()

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore

from config.backups.rotation import keep_daily_backup
from config.submissions import forget_old_submissions


@shared_task
def back_up_daily() -> None:
    keep_daily_backup()


@shared_task
def forget_old_sessions() -> None:
    SessionStore.clear_expired()
    forget_old_submissions()

from celery import shared_task

from config.backups.rotation import keep_daily_backup


@shared_task
def back_up_daily() -> None:
    keep_daily_backup()

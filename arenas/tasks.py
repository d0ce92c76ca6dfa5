from celery import shared_task

from arenas import seasons


@shared_task
def open_next_seasons() -> int:
    return seasons.open_next_seasons()

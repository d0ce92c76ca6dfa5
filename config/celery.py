import os
import sys

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Checks import every page and route, which a worker never needs in memory.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

_import_path = sys.path.copy()
app = Celery("leaguehall")
sys.path[:] = _import_path  # Celery puts the working folder first, where any stray file would shadow a module.

app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.setup_logging.connect
def keep_djangos_logging(**_: object) -> None:
    """Celery replaces the logging set-up unless something listens here."""

"""The backups that the site takes by itself, in the data folder."""

import shutil
import time
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from config.backups.saving import SCRATCH, save_backup

KEPT_OF_EACH_KIND = 7
DAY_SECONDS = 24 * 3600


def keep_backup(kind: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{kind}-{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3.gz"
    save_backup(path)
    for old in sorted(folder.glob(f"{kind}-*.sqlite3.gz"))[:-KEPT_OF_EACH_KIND]:
        old.unlink(missing_ok=True)
    return path


def keep_daily_backup() -> Path | None:
    """Today's, unless it exists. A PostgreSQL server is left to its operator's schedule."""
    _remove_leftovers()
    todays = settings.DATA_DIR.glob(f"backups/daily-{timezone.now():%Y-%m-%d}-*")
    return keep_backup("daily") if connection.vendor == "sqlite" and not any(todays) else None


def _remove_leftovers() -> None:
    """Of backups whose process was killed."""
    for path in [*settings.DATA_DIR.glob(f"{SCRATCH}*/"), *settings.DATA_DIR.glob(f"backups/.{SCRATCH}*")]:
        if path.stat().st_mtime < time.time() - DAY_SECONDS:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

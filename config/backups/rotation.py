"""The backups that the site takes by itself, in the data folder."""

import shutil
import time
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from communities.models import Community
from config.backups.saving import SCRATCH, save_backup

KEPT_OF_EACH_KIND = 7
DAY_SECONDS = 24 * 3600


def keep_backup(kind: str) -> Path:
    path = _path_for_now(kind)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    save_backup(path)
    return path


def prune_backups(kind: str, *spared: Path) -> None:
    """Call it once the work that a backup guards has succeeded.

    Those dated after now stay and are not counted: either they or the clock are wrong, and nothing tells which.
    """
    now = _path_for_now(kind)
    earlier = sorted(path for path in now.parent.glob(f"{kind}-*.sqlite3.gz") if path <= now)
    for old in set(earlier[:-KEPT_OF_EACH_KIND]).difference(spared):
        old.unlink(missing_ok=True)


def keep_daily_backup() -> Path | None:
    """Today's, unless it exists. A PostgreSQL server is left to its operator's schedule."""
    _remove_leftovers()
    if connection.vendor != "sqlite" or any(settings.DATA_DIR.glob(f"backups/daily-{timezone.now():%Y-%m-%d}-*")):
        return None
    path = keep_backup("daily")
    # A site that was started afresh after a mishap must not push out the backups that are still to be restored.
    if Community.objects.exists():
        prune_backups("daily")
    return path


def _path_for_now(kind: str) -> Path:
    return settings.DATA_DIR / "backups" / f"{kind}-{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3.gz"


def _remove_leftovers() -> None:
    """Of backups whose process was killed."""
    for path in [*settings.DATA_DIR.glob(f"{SCRATCH}*/"), *settings.DATA_DIR.glob(f"backups/.{SCRATCH}*")]:
        if path.stat().st_mtime < time.time() - DAY_SECONDS:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

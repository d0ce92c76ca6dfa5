"""The site's settings, with a throwaway data folder and names of their own in Redis."""

# ruff: noqa: E402
import atexit
import os
import shutil
import tempfile

os.environ["LEAGUEHALL_DATA"] = tempfile.mkdtemp(prefix="leaguehall-test-")
atexit.register(shutil.rmtree, os.environ["LEAGUEHALL_DATA"], ignore_errors=True)

from config.settings import *  # noqa: F403
from config.settings import CACHES, DATA_DIR, DATABASES

CACHES["default"]["KEY_PREFIX"] = CACHES["throttle"]["KEY_PREFIX"] = CELERY_TASK_DEFAULT_QUEUE = DATA_DIR.name
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads and the live server have connections of their own, as in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

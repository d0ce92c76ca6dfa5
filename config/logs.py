"""Log lines without secrets: invitations, share links and one-time links are part of a URL's path."""

import logging
import re

LOG_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
PASSWORD_IN_URL = re.compile(r"(://[^/:@\s]*:)\S+@")
# While the database or Redis is away, every periodic task fails, and a hundred lines of traceback would add nothing.
OUTAGES = {"OperationalError", "SchedulingError", "ConnectionError"}
DAMAGED = re.compile("disk image is malformed|file is not a database")  # SQLite's words


def database_trouble(error: Exception) -> str:
    advice = ". Stop the site, move leaguehall.sqlite3* out of the data folder, and restore a backup."
    return f"The database reports: {error}{advice if DAMAGED.search(str(error)) else ''}"


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        if record.name == "django.security.DisallowedHost":
            line = line.partition("\n")[0].replace("ALLOWED_HOSTS", "LEAGUEHALL_HOSTS")
        if record.name.startswith("celery") and record.exc_info and type(record.exc_info[1]).__name__ in OUTAGES:
            line = line.partition("\n")[0]
        if path := getattr(getattr(record, "request", None), "path", "").lstrip("/"):
            match = record.request.resolver_match  # type: ignore[attr-defined]
            # Django escapes the path in its own messages.
            for spelling in {path, path.encode("unicode_escape").decode()}:
                line = line.replace(f"/{spelling}", f"/{match.route if match else '…'}")
        return PASSWORD_IN_URL.sub(r"\1…@", line)

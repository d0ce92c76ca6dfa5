import gzip
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from django.conf import settings
from django.db import connection, transaction

from communities.database import snapshot
from config.backups.tables import migrate_file, opened, replace_tables
from ratings.jobs import Report, ignore_progress

SCRATCH = "leaguehall-scratch-"


def scratch_folder() -> TemporaryDirectory[str]:
    """In the data folder, which is private and on a disk, as the system's temporary folder may not be."""
    return TemporaryDirectory(prefix=SCRATCH, dir=settings.DATA_DIR)


def save_backup(path: Path, report: Report = ignore_progress) -> None:
    """One consistent state of the whole site, taken without holding up writers. The file appears whole or never."""
    with scratch_folder() as folder:
        copy = Path(folder) / "backup.sqlite3"
        if connection.vendor == "sqlite":
            # On a connection of its own, since a restore calls this while it holds the write lock.
            with (
                connection.wrap_database_errors,
                closing(sqlite3.connect(connection.settings_dict["NAME"])) as source,
                closing(sqlite3.connect(copy)) as target,
            ):
                source.backup(target)
                _require_sound(target)
        else:
            migrate_file(copy)
            with opened(copy) as file, file.constraint_checks_disabled(), transaction.atomic(file.alias), snapshot():
                replace_tables(connection, file, lambda fraction: report(0.8 * fraction))
        report(0.8)
        _compress(copy, path)


def _require_sound(copy: sqlite3.Connection) -> None:
    """Pages are copied unread, so without this, copies of a damaged file would push the good backups out."""
    if (verdict := copy.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(f"database disk image is malformed ({' '.join(verdict.split())})")


def _compress(source: Path, path: Path) -> None:
    # A temporary file is readable by its owner alone, as a file with password hashes should be.
    with NamedTemporaryFile(prefix=f".{SCRATCH}", dir=path.parent, delete=False) as draft:
        try:
            with source.open("rb") as plain, gzip.GzipFile("", "wb", 3, draft) as packed:
                shutil.copyfileobj(plain, packed)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)

"""Django's backend, but it never checkpoints beside a writer.

Before SQLite 3.51.3 that can lose commits: see "The WAL-Reset Bug" in https://sqlite.org/wal.html. SQLite's own
checkpoints run after the write lock is released, and even a FULL one goes ahead without the lock if that is taken.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from config.sqlite3.schema import DatabaseSchemaEditor

MAX_WAL_BYTES = 4_000_000
CHECKPOINT_WAIT_SECONDS = 0.02


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = DatabaseSchemaEditor
    changes_seen = 0

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA wal_autocheckpoint=0")
        # The file is cut back to this when the log starts over, so a larger one is due for a checkpoint.
        connection.execute(f"PRAGMA journal_size_limit={MAX_WAL_BYTES}")
        self.changes_seen = 0
        return connection

    def commit(self) -> None:
        super().commit()
        if self.connection and self.connection.total_changes != self.changes_seen:
            self.changes_seen = self.connection.total_changes
            # The commit stands whatever happens here, and the next one tries again.
            with suppress(sqlite3.OperationalError, FileNotFoundError):
                self._checkpoint_if_due()

    def _checkpoint_if_due(self) -> None:
        path = self.settings_dict["NAME"]
        if Path(f"{path}-wal").stat().st_size > MAX_WAL_BYTES:
            with closing(sqlite3.connect(path, CHECKPOINT_WAIT_SECONDS)) as lock_holder:
                lock_holder.execute("BEGIN IMMEDIATE")
                self.connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

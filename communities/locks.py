"""Waiting for the database's locks. Commands and workers wait; a web request gives up, and is run again later."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError, connections, transaction

from communities.database import deferred_transaction, execute

WRITES = ("INSERT", "UPDATE", "DELETE")
TAKE_LOCK = "UPDATE communities_community SET revision ="  # a write that changes no data
LOCK_NOT_AVAILABLE = "55P03"  # PostgreSQL's code


def set_lock_timeout(seconds: float) -> None:
    """For this thread, before it connects."""
    database: Any = connections["default"]
    database.lock_timeout = seconds
    if database.vendor == "sqlite":
        options = database.settings_dict["OPTIONS"] | {"timeout": seconds}
        database.settings_dict = database.settings_dict | {"OPTIONS": options}


def with_lock_timeout() -> str:
    """An SQL condition that is true, and gives the rest of the transaction this thread's timeout.

    It costs no round trip, and unlike a setting of the session it works through PgBouncer.
    """
    database = connections["default"]
    if database.vendor == "postgresql" and (seconds := getattr(database, "lock_timeout", None)):
        return f"set_config('lock_timeout', '{seconds * 1000:.0f}', true) IS NOT NULL"
    return "TRUE"


def is_lock_timeout(error: BaseException) -> bool:
    cause = error.__cause__
    is_busy = getattr(cause, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    return is_busy or getattr(cause, "sqlstate", None) == LOCK_NOT_AVAILABLE


def is_locked(slug: str) -> bool:
    """Whether a write to this community, or with no slug to the site's other tables, would time out now."""
    try:
        with transaction.atomic():
            execute(f"SELECT {with_lock_timeout()}")
            execute(f"{TAKE_LOCK} revision WHERE slug = %s", [slug])
            transaction.set_rollback(True)
    except OperationalError as error:
        return is_lock_timeout(error)
    return False


@contextmanager
def lazy_transaction() -> Iterator[None]:
    """A transaction that locks nothing until it writes, so that hashing a password in it holds up nobody."""
    database: Any = connections["default"]
    if database.vendor == "sqlite" and not database.in_atomic_block:
        with deferred_transaction(), database.execute_wrapper(_LockBeforeWriting()):
            yield
    else:
        with transaction.atomic():
            execute(f"SELECT {with_lock_timeout()}")
            yield


class _LockBeforeWriting:
    """Left alone, SQLite would refuse the first write if anyone else had written since the first read."""

    is_locked = False

    def __call__(self, run: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]) -> Any:
        if not self.is_locked and sql.lstrip().startswith(WRITES):
            database = context["connection"]
            with database.wrap_database_errors:
                database.connection.commit()
                try:
                    database.connection.execute("BEGIN IMMEDIATE")
                finally:
                    # The commit ended those of the open `atomic()` blocks, none of which has written yet.
                    for savepoint in filter(None, database.savepoint_ids):
                        database.connection.execute(database.ops.savepoint_create_sql(savepoint))
            self.is_locked = True
        return run(sql, parameters, many, context)


class WriteLog:
    """An `execute_wrapper` that notes what became of the writes made under it."""

    has_committed = False
    has_timed_out = False

    def __call__(self, run: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]) -> Any:
        try:
            result = run(sql, parameters, many, context)
        except OperationalError as error:
            self.has_timed_out |= is_lock_timeout(error)
            raise
        if sql.lstrip().startswith(WRITES) and not sql.startswith(TAKE_LOCK):
            context["connection"].on_commit(self._note_commit)
        return result

    @property
    def has_uncommitted(self) -> bool:
        """Django forgets the callbacks of whatever was rolled back."""
        return any(self._note_commit in each for each in connections["default"].run_on_commit)

    def _note_commit(self) -> None:
        self.has_committed = True

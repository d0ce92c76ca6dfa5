"""Whether the database is empty, older, current or newer than this code, and what follows from that."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from communities.database import fetch

Migrations = set[tuple[str, str]]  # app and name

ADVISORY_LOCK = 0x4C454147


def applied_migrations() -> Migrations:
    return set(MigrationRecorder(connection).applied_migrations())


def missing_migrations(applied: Migrations, holder: str = "database") -> Migrations:
    """What `applied` lacks. Refuses migrations that this code has never heard of."""
    loader = MigrationLoader(None, load=False)
    loader.load_disk()
    known = set(loader.disk_migrations)
    squashed = {old for migration in loader.disk_migrations.values() for old in migration.replaces}
    if unknown := applied - known - squashed:
        raise CommandError(
            f"This {holder} was made by a newer Leaguehall (it has migration {'.'.join(min(unknown))}). "
            "Upgrade Leaguehall to open it."
        )
    return known - applied


def require_current_schema() -> None:
    """Set up an empty database, and refuse an older or a newer one."""
    if not _is_new_file() and not missing_migrations(applied_migrations()):
        return
    with site_lock():
        applied = applied_migrations()
        if not applied:
            require_unicode()
            call_command(migrate.Command(), verbosity=0)
        elif missing_migrations(applied):
            raise CommandError("This database was made by an older Leaguehall. Upgrade it with `leaguehall migrate`.")


def require_unicode() -> None:
    """In any other encoding the site would start, and then fail at the first name in another script."""
    if connection.vendor == "postgresql" and (encoding := fetch("SHOW server_encoding")[0][0]) != "UTF8":
        raise CommandError(
            f"DATABASE_URL must name a database in UTF-8, and this one is in {encoding}. "
            "Make one with `createdb --encoding=UTF8 --template=template0`."
        )


def _is_new_file() -> bool:
    """Its first connection turns WAL on, which fails rather than waits if another process is doing the same."""
    path = Path(connection.settings_dict["NAME"])
    return connection.vendor == "sqlite" and not (path.exists() and path.stat().st_size)


@contextmanager
def site_lock() -> Iterator[None]:
    """Keep processes that start together, on any machine, from setting the site up at once."""
    if connection.vendor == "sqlite":
        from filelock import FileLock  # slow to import, and seldom needed

        with FileLock(settings.DATA_DIR / "site.lock"):
            yield
    else:
        # In a transaction of its own: PgBouncer would leave a session's lock with a connection that it lends to others.
        with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder, holder.cursor() as cursor:
            holder.set_autocommit(False)
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
            yield

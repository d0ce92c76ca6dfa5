"""Copies every table of the site from one database to another, of either kind."""

import os
import subprocess
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.apps import apps
from django.core.management import CommandError
from django.db import connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.models import AutoField, Model

from config import processes
from config.models import KeyFingerprint
from ratings.jobs import Report

# These need no conversion between the databases, and nearly all values are of them.
PLAIN_TYPES = ("AutoField", "IntegerField", "CharField", "TextField", "SlugField", "FloatField", "ForeignKey")


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """A scratch SQLite file as a database that the ORM can use, by its `alias`."""
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}
    described = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "OPTIONS": options}
    database = DatabaseWrapper(connections.configure_settings({"default": described})["default"], str(path))
    connections[database.alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[database.alias]


def migrate_file(path: Path) -> None:
    """In a process whose default database it is, so that no data migration can touch the site's by mistake."""
    variables = processes.environment(
        DATABASE_URL=f"sqlite:///{quote(os.fspath(path))}",
        LEAGUEHALL_DATA=str(path.parent),
        DJANGO_SETTINGS_MODULE="config.settings",
    )
    command = processes.python("config", "migrate", "--skip-checks")
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise CommandError(f"The backup's tables could not be brought up to date:\n{done.stderr}")


def site_models() -> list[type[Model]]:
    """Without the key's fingerprint, which belongs to the machines and not to the data."""
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model is not KeyFingerprint and not model._meta.proxy]


def replace_tables(source: Any, target: Any, report: Report, keep: Collection[type[Model]] = ()) -> None:
    """Call it in a transaction of `target`. No id that either side has given out is given out again."""
    sizes = {model: model._base_manager.using(source.alias).count() for model in site_models() if model not in keep}
    with target.cursor() as cursor:
        for model in sizes:
            cursor.execute(f"DELETE FROM {model._meta.db_table}")  # TRUNCATE would stop PostgreSQL's readers
    done = 0
    for model, size in sizes.items():
        _insert(target, model, _rows(source, target, model))
        if isinstance(model._meta.pk, AutoField):
            table = model._meta.db_table
            _set_last_id(target, table, max(_last_id(source, table), _last_id(target, table)))
        done += size
        report(done / max(1, sum(sizes.values())))


def _rows(source: Any, target: Any, model: type[Model]) -> Iterator[list[Any]]:
    fields = model._meta.local_concrete_fields
    special = [(at, field) for at, field in enumerate(fields) if not field.get_internal_type().endswith(PLAIN_TYPES)]
    values = model._base_manager.using(source.alias).order_by("pk").values_list(*(field.attname for field in fields))
    for row in map(list, values.iterator(chunk_size=5000)):
        for at, field in special:
            row[at] = field.get_db_prep_save(row[at], target)
        yield row


def _insert(target: Any, model: type[Model], rows: Iterable[list[Any]]) -> None:
    columns = [target.ops.quote_name(field.column) for field in model._meta.local_concrete_fields]
    table = f"{model._meta.db_table} ({', '.join(columns)})"
    with target.cursor() as cursor:
        if target.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", rows)
        else:
            with target.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def _last_id(database: Any, table: str) -> int:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                f"SELECT GREATEST(MAX(id), pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))) FROM {table}",
                [table],
            )
        return cursor.fetchone()[0] or 0


def _set_last_id(database: Any, table: str, last: int) -> None:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        elif last:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])

"""The few things for which the ORM is too slow or too general, on SQLite and PostgreSQL alike."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from typing import Any

from django.db import connection, connections, transaction
from django.db.models import Model

ROWS_PER_STATEMENT = 400
STATEMENTS_PER_CALL = 100  # Django holds all of a call's parameters until it ends.
FEWEST_ROWS_TO_COPY = 50


def fetch(sql: str, parameters: Sequence[Any] = ()) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def fetch_lazily(sql: str, parameters: Sequence[Any] = (), *, in_chunks: bool = False) -> Generator[tuple]:
    """`in_chunks` leaves the unread rows with PostgreSQL too, at the price of more round trips."""
    with connection.chunked_cursor() if in_chunks else connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        while rows := cursor.fetchmany(2000):
            yield from rows


def execute(sql: str, parameters: Sequence[Any] = ()) -> int:
    """Run a statement and return how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.rowcount


def id_list(ids: Iterable[int]) -> str:
    """An operand for IN. Written out, because a statement takes only so many parameters."""
    return f"({', '.join(str(int(each)) for each in ids) or 'NULL'})"


def stored_time(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


def insert_rows(model: type[Model], columns: Sequence[str], rows: Sequence[tuple], on_conflict: str = "") -> None:
    """Insert ready-made values, in order, several times faster than `bulk_create`. Sends no signals."""
    target = f"{model._meta.db_table} ({', '.join(columns)})"
    if connection.vendor == "postgresql" and len(rows) > FEWEST_ROWS_TO_COPY and not on_conflict:
        with connection.wrap_database_errors, connection.cursor().copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        return
    placeholders = f"({', '.join(['%s'] * len(columns))})"
    # OR FAIL spares SQLite a journal for each statement; an error rolls the whole transaction back anyway.
    insert = "INSERT OR FAIL" if connection.vendor == "sqlite" else "INSERT"
    start = 0
    while size := min(len(rows) - start, ROWS_PER_STATEMENT):
        starts = range(start, len(rows) - size + 1, size)[:STATEMENTS_PER_CALL]
        with connection.cursor() as cursor:
            cursor.executemany(
                f"{insert} INTO {target} VALUES {', '.join([placeholders] * size)} {on_conflict}",
                [tuple(chain.from_iterable(rows[first : first + size])) for first in starts],
            )
        start = starts[-1] + size


def refresh_statistics() -> None:
    """Tell PostgreSQL's planner about tables that have doubled. Until autovacuum does, if it is on, it scans them."""
    if connection.vendor != "postgresql" or connection.in_atomic_block:
        return
    for (table,) in fetch(
        """SELECT oid::regclass::text FROM pg_class
        WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND pg_has_role(relowner, 'USAGE')
        AND pg_relation_size(oid) / 8192 > 2 * relpages + 10"""
    ):
        execute(f"ANALYZE (SKIP_LOCKED) {table}")


@contextmanager
def snapshot() -> Iterator[None]:
    """Read one consistent state of the database over several queries, without blocking writers."""
    database: Any = connections["default"]
    if database.in_atomic_block:
        yield
    elif database.vendor == "sqlite":
        with deferred_transaction():
            yield
    else:
        with transaction.atomic():
            execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


@contextmanager
def deferred_transaction() -> Iterator[None]:
    """On SQLite, one that does not begin by taking the write lock."""
    database: Any = connections["default"]
    database.ensure_connection()
    usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
    try:
        with transaction.atomic():
            yield
    finally:
        database.transaction_mode = usual

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, transaction

from communities.database import execute, fetch
from communities.models import Community

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="It is about SQLite's write-ahead log."),
]


def can_another_write():
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
        try:
            other.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
    return True


def test_the_log_stays_short_and_is_checkpointed_only_while_nobody_else_can_write(community):
    def note(statement):
        if "wal_checkpoint" in statement:
            beside_a_writer.append(can_another_write())

    beside_a_writer, sizes = [], []
    assert fetch("PRAGMA wal_autocheckpoint") == [(0,)]
    connection.connection.set_trace_callback(note)
    try:
        for number in range(30):
            with transaction.atomic():
                execute(f"UPDATE {Community._meta.db_table} SET description = %s", [f"{number:02}" * 500_000])
            sizes.append(Path(f"{connection.settings_dict['NAME']}-wal").stat().st_size)
    finally:
        connection.connection.set_trace_callback(None)
    assert set(beside_a_writer) == {False}
    assert max(sizes[5:]) < 8_000_000

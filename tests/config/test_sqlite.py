import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from django.db import OperationalError, connection, transaction

from communities.database import execute, fetch
from communities.locks import is_lock_timeout, lazy_transaction
from communities.models import Community, Role
from tests.access.routes import ROUTES
from tests.access.world import furnish

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="It is about SQLite's log and its one lock."),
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


def test_a_lazy_transaction_locks_at_its_first_write_and_keeps_its_savepoints(community):
    with lazy_transaction(), transaction.atomic():
        with suppress(ZeroDivisionError), transaction.atomic():
            assert Community.objects.exists()
            assert can_another_write()
            Community.objects.update(name="Taken back")
            assert not can_another_write()
            raise ZeroDivisionError
        Community.objects.update(description="Kept")
    assert Community.objects.values_list("name", "description").get() == ("The Club", "Kept")


def test_a_held_lock_is_reported_as_one_from_inside_a_savepoint(community):
    [(usual,)] = fetch("PRAGMA busy_timeout")
    execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError) as raised, lazy_transaction(), transaction.atomic():
            Community.objects.update(name="Refused")
    execute(f"PRAGMA busy_timeout = {usual}")
    assert is_lock_timeout(raised.value)


def test_no_page_takes_the_write_lock_to_be_read(club, member_with, client):
    values, locking, statements = furnish(club), [], []
    client.force_login(member_with(Role.OWNER))
    pages = [template.format(**values) for template in ROUTES if not template.startswith("/api/")]
    pages.append("/c/club/tonight/?player={player}&player={other}&sides=2&team_size=1&shuffle=0".format(**values))
    connection.connection.set_trace_callback(statements.append)
    try:
        for page in pages:
            statements.clear()
            client.get(page)
            locking += [page] * ("BEGIN IMMEDIATE" in statements)
    finally:
        connection.connection.set_trace_callback(None)
    assert locking == []

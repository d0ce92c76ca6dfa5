import pytest
from django.db import connection

from communities.database import ROWS_PER_STATEMENT, fetch, insert_rows, refresh_statistics
from communities.models import Community, Player


def add_players(count):
    community = Community.objects.create(slug="club", name="Club")
    rows = [(community.pk, f"P{number}", f"p{number}", "", "", False, False) for number in range(count)]
    insert_rows(Player, ("community_id", "name", "name_key", "sort_key", "external_id", "retired", "anonymised"), rows)
    return [row[1] for row in rows]


@pytest.mark.parametrize("count", [0, 1, ROWS_PER_STATEMENT, 2 * ROWS_PER_STATEMENT + 1])
def test_rows_are_inserted_in_order(db, count):
    names = add_players(count)
    assert list(Player.objects.order_by("id").values_list("name", flat=True)) == names


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite's plans rest on no statistics.")
def test_the_planner_learns_of_a_table_that_has_grown(transactional_db):
    add_players(5000)
    refresh_statistics()
    assert fetch("SELECT reltuples FROM pg_class WHERE relname = 'communities_player'") == [(5000,)]

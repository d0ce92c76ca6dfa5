"""Giving keys to names that were stored or archived under other rules. Nobody is merged."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from communities.names import LOOKALIKE_MARK, name_key, name_keys

Row = dict[str, Any]


def set_name_keys(named: Iterable[Row], aliases: Iterable[Row] = (), alias_column: str = "name_key") -> None:
    """Of lookalikes in one namespace, the first gets the plain key, and the others one with their spelling."""
    taken: dict[str, str] = {}
    for row in named:
        row["name_key"] = _take_key(row["name"], taken)
    for row in aliases:
        # A key that was numbered to set its alias aside stays so.
        if name_key(row[alias_column].partition(LOOKALIKE_MARK)[0]) == name_key(row["name"]):
            row[alias_column] = _take_key(row["name"], taken)


def store_columns(table: QuerySet, rows: Iterable[Row], *columns: str) -> None:
    """For a migration. The first column is unique, and one row's new value may be another's old one."""
    rows, key = list(rows), columns[0]
    stored = dict(table.values_list("id", key))
    moved = [table.model(id=row["id"], **{key: f"\n{row['id']}"}) for row in rows if row[key] != stored[row["id"]]]
    table.bulk_update(moved, [key], batch_size=500)
    instances = [table.model(id=row["id"], **{column: row[column] for column in columns}) for row in rows]
    table.bulk_update(instances, columns, batch_size=500)


def _take_key(name: str, taken: dict[str, str]) -> str:
    lookalike_key, key = name_keys(name)
    return key if key and taken.setdefault(key, lookalike_key) == lookalike_key else lookalike_key

"""Bulk changes that follow the models' own foreign keys, so that a model added later is never forgotten."""

from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.models import Exists, Model, OuterRef, QuerySet


def keys_to(model: type[Model]) -> list[Any]:
    """Every enforced foreign key to a model, those of many-to-many tables included."""
    relations: Any = model._meta.get_fields(include_hidden=True)
    keys: list[Any] = [each.field for each in relations if isinstance(each, models.ManyToOneRel)]
    return [key for key in keys if key.db_constraint]


def repoint(source: Model, target: Model) -> None:
    """Make all that points at `source` point at `target`. Where only one row may, the target's own stays."""
    for key in keys_to(type(source)):
        rows = key.model._base_manager
        for others, condition in _unique_with(key):
            twins = rows.filter(condition, **{key.name: target}, **{name: OuterRef(name) for name in others})
            rows.filter(condition, Exists(twins), **{key.name: source}).delete()
        rows.filter(**{key.name: source}).update(**{key.name: target})


def delete_with_dependants(rows: QuerySet, path: tuple[type[Model], ...] = ()) -> None:
    """One DELETE per foreign key, with no row loaded and no signal sent. Call it in a transaction."""
    for key in keys_to(rows.model):
        # Other keys stay within a community, and their rows go by a cascade of their own.
        if key.remote_field.on_delete is models.CASCADE and key.model not in (*path, rows.model):
            dependants = key.model._base_manager.filter(**{f"{key.name}__in": rows})
            delete_with_dependants(dependants, (*path, rows.model))
    rows._raw_delete(rows.db)


def _unique_with(key: Any) -> Iterator[tuple[set[str], models.Q]]:
    """For each uniqueness rule that involves a key: its other fields, and its condition."""
    meta = key.model._meta
    rules = [(each.fields, each.condition) for each in meta.constraints if isinstance(each, models.UniqueConstraint)]
    rules += [(fields, None) for fields in meta.unique_together]
    if key.unique:
        rules.append(([key.name], None))
    for fields, condition in rules:
        if key.name in fields:
            yield set(fields) - {key.name}, condition or models.Q()

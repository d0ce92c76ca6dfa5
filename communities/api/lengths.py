"""Refusing an overlong list before any of its items is looked at, which DRF would do first."""

from collections.abc import Iterator, Mapping, Sized
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

MAX_ITEMS = 20_000  # in all the lists and mappings of one request


def check_lengths(serializer: serializers.Serializer, data: Mapping[str, Any]) -> None:
    total = 0
    for path, field, items in _collections(serializer, data, ()):
        total += len(items)
        limit = getattr(field, "max_length", None)
        if limit is not None and len(items) > limit:
            raise serializers.ValidationError({path: _("Send at most %(limit)d items.") % {"limit": limit}})
        if total > MAX_ITEMS:
            message = _("A request has at most %(limit)d items in all its lists.") % {"limit": MAX_ITEMS}
            raise serializers.ValidationError({path: message})


def _collections(field: Any, data: Any, path: tuple[Any, ...]) -> Iterator[tuple[str, Any, Sized]]:
    """Each list or mapping that validation would go through, before those inside it."""
    if not isinstance(data, list | Mapping):
        return
    if isinstance(field, serializers.Serializer):
        for name, inner in field.fields.items():
            if name in data and isinstance(data, Mapping) and not inner.read_only:
                yield from _collections(inner, data[name], (*path, name))
    elif hasattr(field, "child") or isinstance(field, serializers.MultipleChoiceField):
        yield ".".join(map(str, path)), field, data
        for key, item in data.items() if isinstance(data, Mapping) else enumerate(data):
            yield from _collections(getattr(field, "child", None), item, (*path, key))

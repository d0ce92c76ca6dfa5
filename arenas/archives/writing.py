"""Writing an archive."""

import json
from collections.abc import Iterator
from datetime import datetime
from io import TextIOBase
from typing import Any

from django.db.models import BigIntegerField

from arenas.archives.sections import FORMAT, SECTIONS, SETTINGS, VERSION, Section
from communities.database import snapshot
from communities.models import Community
from communities.permissions import Action, Actor

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=datetime.isoformat).encode


def write_archive(actor: Actor, target: TextIOBase) -> None:
    """One consistent state, a row to a line. What is empty, null or false is left out."""
    actor.require(Action.SEE_HIDDEN)
    with snapshot():
        community = Community.objects.get(pk=actor.community.pk)
        settings = {name: getattr(community, name) for name in SETTINGS}
        target.write(_encode({"format": FORMAT, "version": VERSION, "community": settings})[:-1])
        for section in SECTIONS:
            target.write(f',\n"{section.name}":[')
            separator = "\n"
            for row in _rows(section, community):
                target.write(separator + _encode(row))
                separator = ",\n"
            target.write("]")
        target.write("}\n")


def _rows(section: Section, community: Community) -> Iterator[dict[str, Any]]:
    names = [field.name for field in section.fields]
    # JavaScript would round a 64-bit number.
    digests = [field.name for field in section.fields if type(field) is BigIntegerField]
    kept = {field.name for field in section.fields if field.has_default() and field.get_default()}
    for values in section.rows_of(community).values_list(*names).iterator(10_000):
        row = {
            name: value
            for name, value in zip(names, values, strict=True)
            if (value is not None and value is not False and value != "") or name in kept
        }
        for name in digests:
            if name in row:
                row[name] = str(row[name])
        yield row

"""Telling a team, "Ada & Bo", from a name, "Trinidad & Tobago"."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from arenas.readers.records import Entry, seat_name
from communities.names import name_key

JOINER = re.compile(r"[&+＆]")


def teams_among(names: Collection[str], is_player: Callable[[str], object]) -> dict[str, list[str]]:
    """The members of each joined name of which a part also plays alone, or with others."""
    joined = {}
    for name in names:
        parts = [part.strip() for part in JOINER.split(name)]
        if len(parts) > 1 and all(parts) and not is_player(name):
            joined[name] = parts
    if not joined:
        return {}
    company = defaultdict(set)
    for name in names:
        keys = frozenset(map(name_key, joined.get(name, [name])))
        for key in keys:
            company[key].add(keys)
    return {
        name: list(map(seat_name, parts))
        for name, parts in joined.items()
        if any(len(company[name_key(part)]) > 1 or is_player(part) for part in parts)
    }


def with_teams(entries: Sequence[Entry], teams: dict[str, list[str]]) -> list[Entry]:
    seated = []
    for number, entry in enumerate(entries, 1):
        if entry.name in teams:
            label = entry.team or (str(number) if not any(each.team for each in entries) else f"{number}a")
            seated += [entry._replace(name=name, team=label) for name in teams[entry.name]]
        else:
            seated.append(entry)
    return seated

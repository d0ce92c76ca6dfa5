"""Telling a team, "Ada & Bo", from a name, "Trinidad & Tobago"."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from arenas.readers import limits
from arenas.readers.records import Entry, seat_name, too_many_matches
from communities.names import name_key

JOINER = re.compile(r"[&+＆]")
# These also stand inside names, as in "Bodø/Glimt" and "Smith, John", so they need more evidence.
SLASH, COMMA = re.compile("/"), re.compile("[,;]")


def teams_among(names: Collection[str], is_player: Callable[[str], object]) -> dict[str, list[str]]:
    """The members of each joined name of which a part also plays alone, or with others."""
    joined, members = {}, 0
    for name in names:
        joiner = next((each for each in (JOINER, SLASH, COMMA) if each.search(name)), None)
        if joiner and all(parts := [part.strip() for part in joiner.split(name)]) and not is_player(name):
            joined[name] = joiner, parts
            if (members := members + len(parts)) > limits.MAX_SEATS:
                raise too_many_matches()
    if not joined:
        return {}
    company = defaultdict(set)
    for name in names:
        keys = frozenset(map(name_key, joined[name][1] if name in joined else [name]))
        for key in keys:
            company[key].add(keys)

    def plays_apart(part: str, joiner: re.Pattern) -> bool:
        key = name_key(part)
        return bool(is_player(part)) or (frozenset([key]) in company[key] if joiner is COMMA else len(company[key]) > 1)

    return {
        name: list(map(seat_name, parts))
        for name, (joiner, parts) in joined.items()
        if (any if joiner is JOINER else all)(plays_apart(part, joiner) for part in parts)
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

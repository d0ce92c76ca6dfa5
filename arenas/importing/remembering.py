"""What a community's imports and names tell the readers of its next import."""

import re
from itertools import islice

from arenas.models.imports import Import
from arenas.readers.memory import Memory
from communities.models import Community
from communities.names import name_key

MAX_SHEETS = 1000  # the latest


def memory_of(community: Community) -> Memory:
    if not community.pk:
        return Memory()
    imports = community.imports.filter(state=Import.State.DONE).order_by("-at").values_list("id", "choices")
    sheets = (each | {"batch": batch_id} for batch_id, choices in imports[:MAX_SHEETS] for each in choices)
    named = community.players, community.player_aliases, community.games, community.game_aliases
    names = (name for rows in named for name in rows.values_list("name", flat=True) if not name.isascii())
    return Memory(
        list(islice(sheets, MAX_SHEETS)),
        frozenset(word for name in names for word in re.findall(r"\w+", name_key(name))),
    )

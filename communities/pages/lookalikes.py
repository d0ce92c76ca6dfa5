"""Names from release 1.0.0 that now count as one, for an admin to merge or rename."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from communities.models import Community, PlayerAlias
from communities.names import LOOKALIKE_MARK

Group = list[tuple[str, str]]  # names, each with the address at which it is edited


def lookalikes(community: Community) -> list[tuple[str, Group]]:
    """A former name counts only for players, where an admin can forget it."""
    players = [
        community.players.values_list("name_key", "name", "id"),
        community.player_aliases.filter(kind=PlayerAlias.Kind.NAME).values_list("key", "name", "player_id"),
    ]
    games = [community.games.values_list("name_key", "name", "slug")]
    members = [community.memberships.values_list("user__username_key", "user__username", "id")]
    kinds = (_("Players"), "player-edit", players), (_("Games"), "game-edit", games), (_("Members"), "member", members)
    return [(label, group) for label, route, tables in kinds for group in _groups(community, route, tables)]


def _groups(community: Community, route: str, tables: list[QuerySet]) -> Iterator[Group]:
    holders: dict[str, dict[int | str, str]] = defaultdict(dict)
    for table in tables:
        for key, name, holder in table:
            # A former name that shows nothing leaves nothing to mend.
            if (shared := key.partition(LOOKALIKE_MARK)[0]) or table is tables[0]:
                holders[shared].setdefault(holder, name)
    for key, names in sorted(holders.items()):
        if len(names) > 1 or not key:
            yield [(name, reverse(route, args=[community.slug, holder])) for holder, name in names.items()]

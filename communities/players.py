"""Adding and changing players, and finding them again by any handle they have had."""

import re
from bisect import bisect_left
from collections.abc import Callable, Container, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from communities import audit
from communities.database import fetch
from communities.digests import Digests
from communities.models import Community, Player, PlayerAlias
from communities.models.players import EXTERNAL_ID_LENGTH
from communities.names import LOOKALIKE_MARK, NAME_LENGTH, clean_name, find_by_name, name_key, name_keys
from communities.permissions import Action, Actor
from communities.writing import writing

Kind = PlayerAlias.Kind
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# Plain SQL, since a batch asks for each of its newcomers under the lock. A present handle comes last, and so wins.
BY_NAME = """
    SELECT key, player_id FROM communities_playeralias WHERE community_id = %s AND kind = 'name' AND key IN (%s, %s)
    UNION ALL SELECT name_key, id FROM communities_player WHERE community_id = %s AND name_key IN (%s, %s)
"""
# The last condition repeats the unique index's own, so that the index is used.
BY_EXTERNAL_ID = """
    SELECT key, player_id FROM communities_playeralias WHERE community_id = %s AND kind = 'external_id' AND key = %s
    UNION ALL SELECT external_id, id FROM communities_player
    WHERE community_id = %s AND external_id = %s AND NOT (external_id = '')
"""


def player_named(community: Community, name: str) -> Player | None:
    return _by_id(community, _id_by_name(community, name))


def player_with_external_id(community: Community, external_id: str) -> Player | None:
    return _by_id(community, _id_by_external_id(community, external_id))


def surviving_player_ids(community: Community, ids: Iterable[int]) -> dict[int, int]:
    """For each of `ids` that was merged away, the player it became."""
    aliases = community.player_aliases.filter(kind=Kind.MERGED_ID, key__in=[str(each) for each in ids])
    return {int(key): player_id for key, player_id in aliases.values_list("key", "player_id")}


def ids_of(player: Player) -> set[int]:
    """The player's id, and the ids of those who were merged into them."""
    return {player.pk, *map(int, player.aliases.filter(kind=Kind.MERGED_ID).values_list("key", flat=True))}


def free_player_name(name: str, taken_keys: Container[str]) -> str:
    """The name itself, or for a namesake "Lev (2)"."""
    return _free_name(name, lambda candidate: name_key(candidate) in taken_keys)


def taken_name_keys(community: Community) -> set[str]:
    former = community.player_aliases.filter(kind=Kind.NAME).values_list("key", flat=True)
    return {*community.players.values_list("name_key", flat=True), *former}


def create_player(actor: Actor, name: str, external_id: str = "") -> Player:
    """Refuses a name that is taken, unless different outside ids show the two to be namesakes."""
    actor.require(Action.SCORE if external_id else Action.RECORD)
    name, external_id = clean_name(name), clean_external_id(external_id)
    with writing(actor.community.pk):
        _refuse_taken_id(actor.community, external_id)
        return _create(actor, name, external_id, player_named(actor.community, name))


def find_or_create_player(actor: Actor, name: str = "", external_id: str = "") -> tuple[Player, bool]:
    """The player that a game server means, and whether they are new. Outside ids are matched before names."""
    actor.require(Action.SCORE)
    community, external_id = actor.community, clean_external_id(external_id)
    with writing(community.pk):
        digests = Digests(community)
        if external_id and (known := _by_id(community, _holder_of(community, external_id, digests))):
            return known, False
        namesake = player_named(community, name)
        player = namesake or _by_id(community, digests.player_id(Kind.NAME, name))
        if player is None or (external_id and (player.external_id or digests.had_external_id(player.pk))):
            return _create(actor, clean_name(name), external_id, namesake), True
        if external_id and player.anonymised:
            digests.remember(player, Kind.EXTERNAL_ID, external_id)
        elif external_id:
            _store(actor, player, {"external_id": external_id})
        return player, False


def update_player(
    actor: Actor,
    player: Player,
    *,
    name: str | None = None,
    external_id: str | None = None,
    retired: bool | None = None,
) -> Player:
    """Rename, retire or bring back. A former name stays as an alias, so that old files still find the player.

    A member may rename their own player. All else is for admins.
    """
    actor.require(Action.RECORD)
    with writing(actor.community.pk):
        player = actor.community.players.get(pk=player.pk)
        if player.user_id is None or player.user_id != actor.user_id or (external_id, retired) != (None, None):
            actor.require(Action.ADMINISTER)
        wanted = {
            "name": None if name is None or name == player.name else clean_name(name),
            "external_id": external_id and clean_external_id(external_id),
            "retired": retired,
        }
        changes = {field: value for field, value in wanted.items() if value not in (None, getattr(player, field))}
        if player.anonymised and (named := sorted(changes.keys() - {"retired"})):
            raise ValidationError(dict.fromkeys(named, _("An anonymised player cannot be identified again.")))
        if "external_id" in changes:
            _refuse_taken_id(actor.community, str(changes["external_id"]), but_for=player)
        if "name" in changes:
            _give_up_name(player, str(changes["name"]))
        if changes:
            _store(actor, player, changes)
    return player


def delete_player(actor: Actor, player: Player) -> None:
    """For one who never played. The log keeps no name, since nobody is left to anonymise."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        player = actor.community.players.get(pk=player.pk)
        audit.log(actor, player, "deleted")
        player.delete()
        _pass_key_on(actor.community, player.name_key)


def forget_alias(actor: Actor, alias: PlayerAlias) -> None:
    """Free a former name or outside id for someone else."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        alias = actor.community.player_aliases.get(pk=alias.pk, kind__in=[Kind.NAME, Kind.EXTERNAL_ID])
        audit.log(actor, alias.player, "alias removed", before={alias.kind: str(alias)})
        alias.delete()
        if alias.kind == Kind.NAME:
            _pass_key_on(actor.community, alias.key)


def add_alias(player: Player, kind: str, key: str, name: str = "") -> None:
    PlayerAlias.objects.update_or_create(
        community_id=player.community_id, kind=kind, key=key, defaults={"player": player, "name": name}
    )


def _create(actor: Actor, name: str, external_id: str, namesake: Player | None) -> Player:
    if namesake:
        if not (external_id and namesake.external_id):
            raise _name_taken(namesake)
        name = _free_name(name, lambda candidate: _id_by_name(actor.community, candidate) is not None)
    player = Player.objects.create(community=actor.community, name=name, external_id=external_id)
    audit.log(actor, player, "created")
    return player


def _free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """Searches by halves, since a game server may bring thousands who are all called "Player"."""

    def numbered(number: int) -> str:
        suffix = f" ({number})"
        return name[: NAME_LENGTH - len(suffix)].rstrip() + suffix if number > 1 else name

    free = 1
    while is_taken(numbered(free)):
        free *= 2
    return numbered(bisect_left(range(free), True, free // 2 + 1, key=lambda each: not is_taken(numbered(each))))


def _store(actor: Actor, player: Player, changes: dict[str, Any]) -> None:
    audit.log(actor, player, "changed", before={field: getattr(player, field) for field in changes}, after=changes)
    for field, value in changes.items():
        setattr(player, field, value)
    player.save()


def _give_up_name(player: Player, new_name: str) -> None:
    if (namesake := player_named(player.community, new_name)) and namesake != player:
        raise _name_taken(namesake)
    add_alias(player, Kind.NAME, player.name_key, player.name)
    player.aliases.filter(kind=Kind.NAME, key__in=name_keys(new_name)).delete()


def _pass_key_on(community: Community, key: str) -> None:
    """A freed key goes to the oldest lookalike, or a third spelling would make a second player."""
    if heir := community.players.filter(name_key__startswith=key + LOOKALIKE_MARK).order_by("id").first():
        community.players.filter(pk=heir.pk).update(name_key=key)


def _name_taken(namesake: Player) -> ValidationError:
    return ValidationError({"name": _("%(name)s is already a player here.") % {"name": namesake.name}})


def clean_external_id(external_id: str) -> str:
    external_id = external_id.strip()
    if len(external_id) > EXTERNAL_ID_LENGTH or not external_id.isprintable():
        message = _("Enter text of at most %(limit)d characters.") % {"limit": EXTERNAL_ID_LENGTH}
        raise ValidationError({"external_id": message})
    return external_id


def _refuse_taken_id(community: Community, external_id: str, but_for: Player | None = None) -> None:
    if external_id and _holder_of(community, external_id, Digests(community)) not in (None, but_for and but_for.pk):
        raise ValidationError({"external_id": _("Another player has this outside id.")})


def _holder_of(community: Community, external_id: str, digests: Digests) -> int | None:
    return _id_by_external_id(community, external_id) or digests.player_id(Kind.EXTERNAL_ID, external_id)


def _id_by_name(community: Community, name: str) -> int | None:
    values = [community.pk, *name_keys(name)]
    return find_by_name(dict(fetch(BY_NAME, values * 2)), name) if _is_storable(name) else None


def _id_by_external_id(community: Community, external_id: str) -> int | None:
    rows = fetch(BY_EXTERNAL_ID, [community.pk, external_id] * 2) if _is_storable(external_id) else []
    return dict(rows).get(external_id)


def _is_storable(text: str) -> bool:
    return not UNSTORABLE.search(text)


def _by_id(community: Community, player_id: int | None) -> Player | None:
    return community.players.get(pk=player_id) if player_id else None

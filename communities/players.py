"""Adding and changing players, and finding them again by any handle they have had."""

from collections.abc import Container, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from communities import audit
from communities.digests import Digests
from communities.models import Community, Player, PlayerAlias
from communities.models.players import EXTERNAL_ID_LENGTH
from communities.names import NAME_LENGTH, clean_name, name_key
from communities.permissions import Action, Actor
from communities.writing import writing

Kind = PlayerAlias.Kind


def player_named(community: Community, name: str) -> Player | None:
    key = name_key(name)
    return community.players.filter(name_key=key).first() or _by_alias(community, Kind.NAME, key)


def player_with_external_id(community: Community, external_id: str) -> Player | None:
    # The exclusion repeats the unique index's condition, so that the index is used.
    current = community.players.exclude(external_id="").filter(external_id=external_id)
    return current.first() or _by_alias(community, Kind.EXTERNAL_ID, external_id)


def surviving_player_ids(community: Community, ids: Iterable[int]) -> dict[int, int]:
    """For each of `ids` that was merged away, the player it became."""
    aliases = community.player_aliases.filter(kind=Kind.MERGED_ID, key__in=[str(each) for each in ids])
    return {int(key): player_id for key, player_id in aliases.values_list("key", "player_id")}


def free_player_name(name: str, taken_keys: Container[str]) -> str:
    """The name itself, or for a namesake "Lev (2)"."""
    candidate, number = name, 1
    while name_key(candidate) in taken_keys:
        number += 1
        suffix = f" ({number})"
        candidate = name[: NAME_LENGTH - len(suffix)].rstrip() + suffix
    return candidate


def taken_name_keys(community: Community) -> set[str]:
    former = community.player_aliases.filter(kind=Kind.NAME).values_list("key", flat=True)
    return {*community.players.values_list("name_key", flat=True), *former}


def create_player(actor: Actor, name: str, external_id: str = "") -> Player:
    """Refuses a name that is taken, unless different outside ids show the two to be namesakes."""
    actor.require(Action.SCORE if external_id else Action.RECORD)
    name, external_id = clean_name(name), _clean_external_id(external_id)
    with writing(actor.community.pk):
        _refuse_taken_id(actor.community, external_id)
        if namesake := player_named(actor.community, name):
            if not (external_id and namesake.external_id):
                raise _name_taken(namesake)
            name = free_player_name(name, taken_name_keys(actor.community))
        player = Player.objects.create(community=actor.community, name=name, external_id=external_id)
        audit.log(actor, player, "created")
    return player


def find_or_create_player(actor: Actor, name: str = "", external_id: str = "") -> tuple[Player, bool]:
    """The player that a game server means, and whether they are new. Outside ids are matched before names."""
    actor.require(Action.SCORE)
    community, external_id = actor.community, _clean_external_id(external_id)
    with writing(community.pk):
        if external_id and (known := _holder_of(community, external_id)):
            return known, False
        name, digests = clean_name(name), Digests(community)
        player = player_named(community, name) or _by_id(community, digests.player_id(Kind.NAME, name_key(name)))
        if player is None or (external_id and (player.external_id or digests.had_external_id(player.pk))):
            return create_player(actor, name, external_id), True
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
    """Rename, retire or bring back. A former name stays as an alias, so that old files still find the player."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        player = actor.community.players.get(pk=player.pk)
        wanted = {
            "name": None if name is None else clean_name(name),
            "external_id": external_id and _clean_external_id(external_id),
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


def forget_alias(actor: Actor, alias: PlayerAlias) -> None:
    """Free a former name or outside id for someone else."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        alias = actor.community.player_aliases.get(pk=alias.pk, kind__in=[Kind.NAME, Kind.EXTERNAL_ID])
        audit.log(actor, alias.player, "alias removed", before={alias.kind: str(alias)})
        alias.delete()


def add_alias(player: Player, kind: str, key: str, name: str = "") -> None:
    PlayerAlias.objects.update_or_create(
        community_id=player.community_id, kind=kind, key=key, defaults={"player": player, "name": name}
    )


def _store(actor: Actor, player: Player, changes: dict[str, Any]) -> None:
    audit.log(actor, player, "changed", before={field: getattr(player, field) for field in changes}, after=changes)
    for field, value in changes.items():
        setattr(player, field, value)
    player.save()


def _give_up_name(player: Player, new_name: str) -> None:
    if (namesake := player_named(player.community, new_name)) and namesake != player:
        raise _name_taken(namesake)
    add_alias(player, Kind.NAME, player.name_key, player.name)
    player.aliases.filter(kind=Kind.NAME, key=name_key(new_name)).delete()


def _name_taken(namesake: Player) -> ValidationError:
    return ValidationError({"name": _("%(name)s is already a player here.") % {"name": namesake.name}})


def _clean_external_id(external_id: str) -> str:
    external_id = external_id.strip()
    if len(external_id) > EXTERNAL_ID_LENGTH or not external_id.isprintable():
        message = _("Enter text of at most %(limit)d characters.") % {"limit": EXTERNAL_ID_LENGTH}
        raise ValidationError({"external_id": message})
    return external_id


def _refuse_taken_id(community: Community, external_id: str, but_for: Player | None = None) -> None:
    if external_id and _holder_of(community, external_id) not in (None, but_for):
        raise ValidationError({"external_id": _("Another player has this outside id.")})


def _holder_of(community: Community, external_id: str) -> Player | None:
    known = player_with_external_id(community, external_id)
    return known or _by_id(community, Digests(community).player_id(Kind.EXTERNAL_ID, external_id))


def _by_alias(community: Community, kind: str, key: str) -> Player | None:
    return community.players.filter(aliases__community=community, aliases__kind=kind, aliases__key=key).first()


def _by_id(community: Community, player_id: int | None) -> Player | None:
    return community.players.get(pk=player_id) if player_id else None

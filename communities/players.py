"""Adding players, and finding them again by any handle they have had."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from communities import audit
from communities.models import Community, Player, PlayerAlias
from communities.names import clean_name, name_key
from communities.permissions import Action, Actor
from communities.writing import writing


def player_named(community: Community, name: str) -> Player | None:
    players, key = Player.objects.filter(community=community), name_key(name)
    by_alias = players.filter(aliases__community=community, aliases__kind=PlayerAlias.Kind.NAME, aliases__key=key)
    return players.filter(name_key=key).first() or by_alias.first()


def create_player(actor: Actor, name: str) -> Player:
    actor.require(Action.RECORD)
    name = clean_name(name)
    with writing(actor.community.pk):
        if namesake := player_named(actor.community, name):
            raise ValidationError({"name": _("%(name)s is already a player here.") % {"name": namesake.name}})
        player = Player.objects.create(community=actor.community, name=name)
        audit.log(actor, player, "created")
    return player


def surviving_player_ids(community: Community, ids: Iterable[int]) -> dict[int, int]:
    """For each of `ids` that was merged away, the player it became."""
    aliases = community.player_aliases.filter(kind=PlayerAlias.Kind.MERGED_ID, key__in=[str(each) for each in ids])
    return {int(key): player_id for key, player_id in aliases.values_list("key", "player_id")}

"""Erasing who a player was, while their matches, and so everyone's ratings, stay."""

from collections.abc import Collection

from arenas.models import Adjustment, RuleVersion
from communities import audit
from communities.digests import Digests, PartDigests
from communities.members import remove_member
from communities.models import Player, PlayerAlias, Role
from communities.permissions import Action, Actor
from communities.signals import player_anonymised
from communities.writing import writing
from ratings.mentions import Mention, Mentions, entries_about, handles_of

Kind = PlayerAlias.Kind
CLAIMS = "claimed", "unclaimed"


def mentions_of(player: Player, also: str = "") -> list[Mention]:
    """Every text with any part of the player's names, or of `also`, even once the player is anonymised."""
    return Mentions(player, also).all()


def anonymise_player(actor: Actor, player: Player, erase: Collection[str] | None = None, also: str = "") -> Player:
    """`erase` holds the keys of the mentions to rewrite, by default the player's own. It can be repeated.

    Only salted digests of the names and outside ids remain, so that a later import cannot bring them back.
    """
    actor.require(Action.ADMINISTER)
    player = actor.community.players.get(pk=player.pk)
    if erase is None and player.anonymised:
        # Searching by digests is too slow to do under the lock.
        erase = [each.key for each in mentions_of(player, also) if each.is_own]
    with writing(actor.community.pk):
        player = actor.community.players.get(pk=player.pk)
        mentions = Mentions(player, also, erase)
        mentions.erase({each.key for each in mentions.all() if each.is_own} if erase is None else set(erase))
        PartDigests(player).remember(mentions.parts)
        audit.log(actor, player, "erased again" if player.anonymised else "anonymised")
        if not player.anonymised:
            for user_id in _accounts_of(player):
                _detach_account(actor, user_id)
            _erase_record(player, mentions.eraser.replacement)
        player_anonymised.send(Player, player=player)
        actor.community.refresh_from_db()  # its name or address may have been among the mentions
    return player


def _accounts_of(player: Player) -> set[int]:
    """The present one, and any that left the community as this player. An unlinked one may have claimed in error."""
    held: set[int | None] = set()
    claims = entries_about(player).filter(verb__in=CLAIMS).order_by("id")
    for before, after in claims.values_list("before", "after"):
        held = (held - {(before or {}).get("user_id")}) | {(after or {}).get("user_id")}
    members = player.community.memberships.values_list("user", flat=True)
    return set(filter(None, [player.user_id, *held.difference(members)]))


def _detach_account(actor: Actor, user_id: int) -> None:
    """A username names its holder too, on the list of members and beside all that they recorded."""
    community = actor.community
    for membership in community.memberships.filter(user=user_id).exclude(role=Role.OWNER):
        remove_member(actor, membership)
    community.matches.filter(recorded_by=user_id).update(recorded_by=None)
    for rows in community.audit_entries, community.imports:
        rows.filter(user=user_id).update(user=None)
    for model in Adjustment, RuleVersion:
        model.objects.filter(arena__community=community, author=user_id).update(author=None)
    for side in "before", "after":
        for key in "user_id", "recorded_by_id", "author_id":
            for entry in community.audit_entries.filter(**{f"{side}__{key}": user_id}):
                getattr(entry, side)[key] = None
                entry.save()


def _erase_record(player: Player, new_name: str) -> None:
    entries_about(player).filter(verb__in=CLAIMS).update(user=None)  # people mostly claim for themselves
    entries_about(player).update(before=None, after=None)
    digests = Digests(player.community)
    for kind, handle in list(handles_of(player)):
        digests.remember(player, kind, handle)
    player.aliases.filter(kind__in=[Kind.NAME, Kind.EXTERNAL_ID]).delete()
    player.claims.all().delete()
    player.invitations.all().delete()
    player.name, player.external_id, player.user, player.anonymised = new_name, "", None, True
    player.save()

"""Tying an account to a player's record."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from communities import audit
from communities.models import Community, Player
from communities.models.invitations import Claim, Invitation
from communities.permissions import Action, Actor
from communities.players import create_player
from communities.writing import writing


def claimable_players(community: Community) -> QuerySet[Player]:
    return community.players.filter(user=None, anonymised=False)


def waiting_claims(community: Community) -> QuerySet[Claim]:
    return community.claims.filter(is_rejected=False)


def needs_approval(actor: Actor) -> bool:
    trusting = actor.community.invitations.filter(trusted=actor.user_id, expires_at__gt=timezone.now())
    return not (actor.can(Action.ADMINISTER) or trusting.exists())


def claim_player(actor: Actor, player: Player) -> Claim | None:
    """The claim that now waits for an admin, in place of any earlier one, or None if it took effect at once."""
    user_id = _person(actor)
    with writing(actor.community.pk):
        if not needs_approval(actor):
            _link(actor, player, user_id)
            return None
        player = _free_for(actor.community, player, user_id)
        # A new id, so that an admin's open page cannot approve a choice that it does not show.
        actor.community.claims.filter(user=user_id).delete()
        return actor.community.claims.create(user_id=user_id, player=player)


def join_as_new_player(actor: Actor, name: str) -> Player:
    """A record with no history is nobody else's, so it needs no approval."""
    with writing(actor.community.pk):
        return _link(actor, create_player(actor, name), _person(actor))


def approve_claim(actor: Actor, claim: Claim) -> Player:
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        claim = waiting_claims(actor.community).get(pk=claim.pk)
        return _link(actor, claim.player, claim.user_id)


def reject_claim(actor: Actor, claim: Claim) -> None:
    """An admin turns it down, or its maker withdraws it, even once it is turned down."""
    if claim.user_id != actor.user_id:
        actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        claim = actor.community.claims.get(pk=claim.pk)
        if claim.user_id == actor.user_id:
            claim.delete()
        elif not claim.is_rejected:
            audit.log(actor, claim.player, "claim rejected", before={"user_id": claim.user_id})
            claim.is_rejected = True
            claim.save()


def link_player(actor: Actor, player: Player, user_id: int) -> Player:
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        return _link(actor, player, user_id)


def unlink_player(actor: Actor, player: Player) -> Player:
    """For an admin, or the person whose record it is."""
    with writing(actor.community.pk):
        player = actor.community.players.get(pk=player.pk)
        if player.user_id is None or player.user_id != actor.user_id:
            actor.require(Action.ADMINISTER)
        if player.user_id:
            audit.log(actor, player, "unclaimed", before={"user_id": player.user_id})
            player.user = None
            player.save()
    return player


def _person(actor: Actor) -> int:
    actor.require(Action.RECORD)
    if actor.user_id is None:
        raise PermissionDenied(_("Only a person can claim a player."))
    return actor.user_id


def _free_for(community: Community, player: Player, user_id: int) -> Player:
    if not community.memberships.filter(user=user_id).exists():
        raise ValidationError({"user": _("This account is not a member of the community.")})
    if own := community.players.filter(user=user_id).first():
        raise ValidationError({"player": _("This account already plays as %(name)s.") % {"name": own.name}})
    if free := claimable_players(community).filter(pk=player.pk).first():
        return free
    raise ValidationError({"player": _("This player cannot be claimed. Ask an admin if the record is yours.")})


def _link(actor: Actor, player: Player, user_id: int) -> Player:
    community = actor.community
    player = _free_for(community, player, user_id)
    player.user_id = user_id
    player.save()
    community.claims.filter(user=user_id).delete()
    player.claims.update(is_rejected=True)
    player.invitations.all().delete()
    Invitation.trusted.through.objects.filter(invitation__community=community, user=user_id).delete()
    audit.log(actor, player, "claimed", after={"user_id": user_id})
    return player

"""Making, accepting and revoking invitations and read-only links."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from communities import audit
from communities.claims import claimable_players, link_player
from communities.members import admit, check_grantable
from communities.models import Community, Player, Role, User
from communities.models.invitations import Invitation, ShareLink
from communities.names import clean_name
from communities.permissions import Action, Actor
from communities.writing import writing

USUAL_DAYS = 7
MOST_DAYS = 365
MOST_USES = 100_000


def open_invitations(community: Community) -> QuerySet[Invitation]:
    """Those that admins may see: an owner link is the operator's, and would let them take the community."""
    return Invitation.objects.usable().filter(community=community).exclude(role=Role.OWNER)


def create_invitation(
    actor: Actor,
    role: int = Role.MEMBER,
    *,
    days: int = USUAL_DAYS,
    max_uses: int | None = None,
    player: Player | None = None,
    skips_approval: bool = False,
) -> Invitation:
    """One that carries a player's record, or makes an admin, works once."""
    actor.require(Action.ADMINISTER)
    check_grantable(role)
    for field, value, limit in ("days", days, MOST_DAYS), ("max_uses", max_uses, MOST_USES):
        if value is not None and not 1 <= value <= limit:
            raise ValidationError({field: _("Enter a number from 1 to %(limit)d.") % {"limit": limit}})
    with writing(actor.community.pk):
        if player and not claimable_players(actor.community).filter(pk=player.pk).exists():
            raise ValidationError({"player": _("This player has an account already, or is anonymised.")})
        return _issue(
            actor,
            days,
            role=role,
            player=player,
            max_uses=1 if player or role == Role.ADMIN else max_uses,
            skips_approval=skips_approval,
        )


def create_owner_link(actor: Actor) -> Invitation:
    """Whoever accepts it becomes the owner. It replaces any earlier one."""
    actor.require(Action.OWN)
    with writing(actor.community.pk):
        actor.community.invitations.filter(role=Role.OWNER).delete()
        return _issue(actor, USUAL_DAYS, role=Role.OWNER, max_uses=1)


def create_founder_link() -> Invitation:
    """Admits one person to sign-up, and to no community."""
    return Invitation.objects.create(expires_at=timezone.now() + timedelta(days=USUAL_DAYS), max_uses=1)


def revoke_invitation(actor: Actor, invitation: Invitation) -> None:
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        invitation = actor.community.invitations.exclude(role=Role.OWNER).get(pk=invitation.pk)
        audit.log(actor, invitation, "revoked", before={"role": invitation.role})
        invitation.delete()


def accept_invitation(user: User, invitation: Invitation) -> None:
    """It never lowers a role, and someone who gains nothing by it does not use it up."""
    community = invitation.community
    if community is None:
        _use(invitation)
        return
    with writing(community.pk):
        if not has_something_for(user, invitation):
            return
        _use(invitation)
        invitation.refresh_from_db()
        # The invitation carries its maker's authority; the log names who used it.
        bearer = Actor.operator(community, user.pk)
        admit(bearer, user, invitation.role)
        if bearer.player_id is None and invitation.player:
            link_player(bearer, invitation.player, user.pk)
        elif bearer.player_id is None and invitation.skips_approval:
            invitation.trusted.add(user)


def has_something_for(user: User, invitation: Invitation) -> bool:
    if invitation.community is None:
        return False
    person = Actor.person(invitation.community, user.pk)
    offers_a_player = invitation.player_id or invitation.skips_approval
    return person.role < invitation.role or bool(offers_a_player and person.player_id is None)


def create_share_link(actor: Actor, label: str) -> ShareLink:
    actor.require(Action.ADMINISTER)
    label = clean_name(label, "label")
    with writing(actor.community.pk):
        link = ShareLink.objects.create(community=actor.community, label=label, created_by_id=actor.user_id)
        audit.log(actor, link, "created", after={"label": label})
    return link


def revoke_share_link(actor: Actor, link: ShareLink) -> None:
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        link = actor.community.share_links.get(pk=link.pk)
        audit.log(actor, link, "revoked", before={"label": link.label})
        link.delete()


def _issue(actor: Actor, days: int, **terms: Any) -> Invitation:
    expires_at = timezone.now() + timedelta(days=days)
    invitation = actor.community.invitations.create(created_by_id=actor.user_id, expires_at=expires_at, **terms)
    audit.log(actor, invitation, "created", after={"role": invitation.role, "player_id": invitation.player_id})
    return invitation


def _use(invitation: Invitation) -> None:
    # A conditional update, so that two people cannot both take the last use.
    if not Invitation.objects.usable().filter(pk=invitation.pk).update(uses=F("uses") + 1):
        raise ValidationError(_("This invitation no longer works. Ask for a new one."))

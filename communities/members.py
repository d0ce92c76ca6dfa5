"""Who belongs to a community, and in which role. It has one owner, who must hand it over before leaving."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from communities import audit
from communities.models import Membership, Role, User
from communities.models.invitations import Invitation, InvitationQuerySet
from communities.permissions import Action, Actor
from communities.tokens import end_tokens
from communities.writing import writing

GRANTABLE_ROLES = (Role.MEMBER, Role.SCORER, Role.ADMIN)


def check_grantable(role: int) -> None:
    if role not in GRANTABLE_ROLES:
        raise ValidationError({"role": _("Choose member, scorer or admin. Only the owner can name a new owner.")})


def set_role(actor: Actor, membership: Membership, role: int) -> Membership:
    actor.require(Action.ADMINISTER)
    check_grantable(role)
    with writing(actor.community.pk):
        membership = _other_than_owner(actor, membership)
        if role < Role.ADMIN:
            _revoke_invitations(actor, ways_back(membership))
        _store_role(actor, membership, role)
    return membership


def remove_member(actor: Actor, membership: Membership) -> None:
    """An admin removes anyone but the owner, and anyone else may leave. Their player and matches stay."""
    if membership.user_id != actor.user_id:
        actor.require(Action.ADMINISTER)
    community = actor.community
    with writing(community.pk):
        membership = _other_than_owner(actor, membership)
        _revoke_invitations(actor, ways_back(membership))
        end_tokens(actor, membership.user_id)
        community.players.filter(user=membership.user_id).update(user=None)
        community.claims.filter(user=membership.user_id).delete()
        verb = "left" if membership.user_id == actor.user_id else "removed"
        audit.log(actor, membership, verb, before=_as_json(membership))
        membership.delete()


def hand_over(actor: Actor, membership: Membership) -> None:
    """The former owner stays as an admin."""
    actor.require(Action.OWN)
    with writing(actor.community.pk):
        heir = actor.community.memberships.get(pk=membership.pk)
        for owner in actor.community.memberships.filter(role=Role.OWNER).exclude(pk=heir.pk):
            _store_role(actor, owner, Role.ADMIN)
        _store_role(actor, heir, Role.OWNER)
        actor.community.invitations.filter(role=Role.OWNER).delete()


def admit(actor: Actor, user: User, role: int) -> Membership:
    """Give a user at least this role."""
    actor.require(Action.OWN if role == Role.OWNER else Action.ADMINISTER)
    with writing(actor.community.pk):
        membership, is_new = Membership.objects.get_or_create(
            community=actor.community, user=user, defaults={"role": min(role, Role.ADMIN)}
        )
        if is_new:
            audit.log(actor, membership, "joined", after=_as_json(membership))
        if role == Role.OWNER:
            hand_over(actor, membership)
        else:
            _store_role(actor, membership, max(role, membership.role))
    return membership


def delete_account(user: User) -> None:
    """The user's players and matches stay. Refused while they own a community."""
    with transaction.atomic():
        memberships = user.memberships.select_related("community").order_by("community")
        if owned := [each.community.name for each in memberships if each.role == Role.OWNER]:
            message = _("First hand over or delete the communities that this account owns: %(names)s.")
            raise ValidationError(message % {"names": ", ".join(owned)})
        for membership in memberships:
            remove_member(Actor(membership.community, membership.role, user.pk), membership)
        user.delete()


def ways_back(membership: Membership) -> InvitationQuerySet:
    """What goes with an admin: the invitations that they made, and any that would make them an admin again."""
    known = Invitation.objects.filter(
        Q(created_by=membership.user_id) | Q(role=Role.ADMIN), community=membership.community_id
    )
    return known if membership.role >= Role.ADMIN else known.none()


def _other_than_owner(actor: Actor, membership: Membership) -> Membership:
    membership = actor.community.memberships.get(pk=membership.pk)
    if membership.role == Role.OWNER:
        raise ValidationError({"role": _("The owner must hand the community over first.")})
    return membership


def _revoke_invitations(actor: Actor, invitations: InvitationQuerySet) -> None:
    for invitation in invitations.usable():
        audit.log(actor, invitation, "revoked", before={"role": invitation.role})
    invitations.delete()


def _store_role(actor: Actor, membership: Membership, role: int) -> None:
    if role != membership.role:
        before = _as_json(membership)
        membership.role = role
        membership.save()
        audit.log(actor, membership, "changed", before=before, after=_as_json(membership))


def _as_json(membership: Membership) -> dict[str, int]:
    return {"user_id": membership.user_id, "role": membership.role}

"""Keeps revoked and erased, in restored data, what the data that it replaces had revoked or erased."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from allauth.account.models import EmailAddress
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model

from communities.founding import update_community
from communities.members import delete_account, hand_over, remove_member, set_role
from communities.models import Community, Membership, Player, PlayerAlias, Role, User
from communities.models.invitations import Invitation, ShareLink
from communities.models.tokens import Token
from communities.permissions import Actor
from config.backups.signals import CREDENTIALS
from config.models.revocations import Revocation, owner_created_at
from ratings.anonymising import anonymise_player, mentions_of
from ratings.mentions import handles_of

Kind = Revocation.Kind
Step = Callable[[Any], object]  # takes the restored row

DIGESTS = PlayerAlias.Kind.DIGEST, PlayerAlias.Kind.PART_DIGEST
MODELS: dict[str, type[Model]] = {
    Kind.TOKEN: Token,
    Kind.SHARE_LINK: ShareLink,
    Kind.INVITATION: Invitation,
    Kind.PUBLICITY: Community,
    Kind.ROLE: Membership,
    Kind.NAME: Player,
    Kind.MEMBERSHIP: Membership,
    Kind.CREDENTIALS: User,
    Kind.ACCOUNT: User,
}


class LaterRevocations:
    """Those that the site has and the backup lacks. Make it before the data is replaced, and `apply` it after."""

    def __init__(self, backup_alias: str) -> None:
        self.known = set(Revocation.objects.using(backup_alias).values_list("id", flat=True))
        self.later = [each for each in Revocation.objects.all() if each.pk not in self.known]
        distinct = {(each.kind, each.subject_id, each.owner_created_at): each for each in self.later}.values()
        in_order = sorted(distinct, key=lambda each: Kind.values.index(each.kind))
        self.steps = [
            (each, _step_for(each, old)) for each in in_order if (old := _subject_of(each, backup_alias)) is not None
        ]
        self.uses = dict(Invitation.objects.exclude(uses=0).values_list("secret", "uses"))
        self.owners = {
            (community_id, created_at): membership_id
            for membership_id, community_id, created_at in Membership.objects.filter(role=Role.OWNER).values_list(
                "id", "community", "community__created_at"
            )
        }

    def apply(self) -> Counter[str]:
        """Returns how many of each kind there were, by its label."""
        applied: Counter[str] = Counter()
        had_owner = list(Community.objects.filter(memberships__role=Role.OWNER))
        for revocation, step in self.steps:
            if step and (restored := _subject_of(revocation)):
                step(restored)
                applied[Kind(revocation.kind).label] += 1
        for community in had_owner:
            heir = community.memberships.filter(pk=self.owners.get((community.pk, community.created_at), 0)).first()
            if heir and not community.memberships.filter(role=Role.OWNER).exists():
                hand_over(Actor.operator(community), heir)
        for secret, uses in self.uses.items():
            Invitation.objects.filter(secret=secret, uses__lt=uses).update(uses=uses)
        # The steps were noted in their turn, but are no news.
        for noted in set(Revocation.objects.values_list("id", flat=True)) - self.known:
            Revocation.objects.filter(pk=noted).delete()
        Revocation.objects.bulk_create(self.later)
        return applied


def _subject_of(revocation: Revocation, database: str = DEFAULT_DB_ALIAS) -> Any:
    subject = MODELS[revocation.kind]._base_manager.using(database).filter(pk=revocation.subject_id).first()
    if subject is None or owner_created_at(subject) == revocation.owner_created_at:
        return subject
    # Where the owner was no longer known, the note has the time of another account of the same site.
    moment = revocation.owner_created_at
    return subject if moment and User.objects.using(database).filter(date_joined=moment).exists() else None


def _step_for(revocation: Revocation, old: Any) -> Step | None:
    """It holds what it needs of the present data. `old` is the subject as the backup has it."""
    present = _subject_of(revocation)
    match revocation.kind:
        case Kind.PUBLICITY:
            return None if present and present.is_public else _make_private
        case Kind.ROLE:
            return partial(_lower_role, present.role if present else Role.MEMBER)
        case Kind.NAME:
            return _anonymising_like(present or _merged_into(revocation.subject_id), old)
        case Kind.MEMBERSHIP:
            return _remove
        case Kind.CREDENTIALS:
            return partial(_copy_credentials, present, list(EmailAddress.objects.filter(user=revocation.subject_id)))
        case Kind.ACCOUNT:
            return _delete_account
    return lambda restored: restored.delete()


def _make_private(community: Community) -> None:
    update_community(Actor.operator(community), is_public=False)


def _lower_role(highest: int, membership: Membership) -> None:
    if membership.role > highest:
        _step_down(membership)
        set_role(Actor.operator(membership.community), membership, highest)


def _remove(membership: Membership) -> None:
    _step_down(membership)
    remove_member(Actor.operator(membership.community), membership)


def _step_down(membership: Membership) -> None:
    """The heir may not be in the backup, and then the community is left with no owner."""
    Membership.objects.filter(pk=membership.pk, role=Role.OWNER).update(role=Role.ADMIN)


def _merged_into(player_id: int) -> Player | None:
    heirs = Player.objects.filter(aliases__kind=PlayerAlias.Kind.MERGED_ID, aliases__key=str(player_id))
    return heirs.filter(anonymised=True).first()


def _anonymising_like(present: Player | None, old: Player) -> Step:
    """The texts that the admin chose to keep still stand in the present data, and its digests know any nickname."""
    if present is None:
        return lambda player: anonymise_player(Actor.operator(player.community), player)
    old_names = " ".join(handle for _kind, handle in handles_of(old))  # release 1.0.0 kept no digests of their parts
    kept_texts = {each.text for each in mentions_of(present, also=old_names)}
    digests = list(present.aliases.filter(kind__in=DIGESTS).values("kind", "key"))

    def anonymise(player: Player) -> None:
        aliases = [PlayerAlias(community=player.community, player=player, **each) for each in digests]
        PlayerAlias.objects.bulk_create(aliases, ignore_conflicts=True)
        erase = [each.key for each in mentions_of(player) if each.text not in kept_texts]
        anonymise_player(Actor.operator(player.community), player, erase)

    return anonymise


def _copy_credentials(present: User | None, addresses: list[EmailAddress], user: User) -> None:
    if present is None:
        user.set_unusable_password()
    else:
        for name in CREDENTIALS:
            setattr(user, name, getattr(present, name))
        EmailAddress.objects.filter(user=user).delete()
        EmailAddress.objects.bulk_create(addresses, ignore_conflicts=True)
    user.save()


def _delete_account(user: User) -> None:
    for membership in user.memberships.all():
        _step_down(membership)
    delete_account(user)

"""Notes what is revoked or erased, whichever page, route or command does it, for a later restore to honour."""

from typing import Any

from django.db.models.signals import pre_delete, pre_save
from django.dispatch import receiver

from communities.models import Community, Membership, Player, User
from communities.models.invitations import Invitation, ShareLink
from communities.models.tokens import Token
from communities.players import ids_of
from communities.signals import player_anonymised
from config.models import Revocation

Kind = Revocation.Kind

CREDENTIALS = ("password", "email", "is_active", "is_staff", "is_superuser")


@receiver(pre_delete, sender=Token)
@receiver(pre_delete, sender=ShareLink)
@receiver(pre_delete, sender=Invitation)
@receiver(pre_delete, sender=Membership)
@receiver(pre_delete, sender=User)
def note_deletion(instance: Any, origin: Any, **_: Any) -> None:
    # A deleted community is what a restore is for, and it comes back with its members.
    if getattr(origin, "model", type(origin)) is not Community:
        Revocation.note(instance._meta.model_name, instance)


@receiver(pre_save, sender=Membership)
def note_lowered_role(instance: Membership, **_: Any) -> None:
    if instance.pk and Membership.objects.filter(pk=instance.pk, role__gt=instance.role).exists():
        Revocation.note(Kind.ROLE, instance)


@receiver(pre_save, sender=Community)
def note_made_private(instance: Community, **_: Any) -> None:
    if instance.pk and not instance.is_public and Community.objects.filter(pk=instance.pk, is_public=True).exists():
        Revocation.note(Kind.PUBLICITY, instance)


@receiver(pre_save, sender=User)
def note_changed_credentials(instance: User, update_fields: Any, **_: Any) -> None:
    saved = {name: getattr(instance, name) for name in CREDENTIALS if update_fields is None or name in update_fields}
    if instance.pk and saved and User.objects.filter(pk=instance.pk).exclude(**saved).exists():
        Revocation.note(Kind.CREDENTIALS, instance)


@receiver(player_anonymised)
def note_erased_name(player: Player, **_: Any) -> None:
    # In a backup, those merged into the player may still stand apart.
    for player_id in ids_of(player):
        Revocation.note(Kind.NAME, Player(pk=player_id, community=player.community))

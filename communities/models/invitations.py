"""The ways into a community: invitations, claims to a player's record, and read-only links."""

import re
import secrets
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from communities.models.community import Community, Role
from communities.models.players import Player
from communities.names import NAME_LENGTH

SHARE_PARAMETER = "share"


def new_secret() -> str:
    return secrets.token_hex(16)


def as_secret(text: str | None) -> str:
    """What a visitor sent, made safe to look up: empty, which no link has, unless it has a secret's shape."""
    return text if text and re.fullmatch(r"[0-9a-f]{32}", text) else ""


class Link(models.Model):
    """Its secret is stored as it is, because admins show one QR code again and again."""

    secret = models.CharField(max_length=32, unique=True, default=new_secret, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.pk}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> Self:
        return self.filter(Q(max_uses=None) | Q(uses__lt=F("max_uses")), expires_at__gt=timezone.now())

    def with_secret(self, secret: str) -> Any:
        return self.usable().filter(secret=as_secret(secret)).select_related("community", "player").first()


class Invitation(Link):
    """Admits to sign-up and, unless it is a founder's, to a community. Revoking deletes it."""

    community = models.ForeignKey(Community, models.CASCADE, null=True, blank=True, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.MEMBER)
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="invitations")
    expires_at = models.DateTimeField()
    max_uses = models.PositiveIntegerField(null=True, blank=True)
    uses = models.PositiveIntegerField(default=0, editable=False)
    skips_approval = models.BooleanField(default=False, help_text="Those who accept it pick their player unchecked.")
    trusted = models.ManyToManyField(
        settings.AUTH_USER_MODEL, blank=True, related_name="+", help_text="Those who have yet to make that pick."
    )

    objects = InvitationQuerySet.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(uses__lte=F("max_uses")), name="invitation_not_overused")]

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.secret])


class ShareLink(Link):
    """Lets its holder read a private community. Revoking deletes it."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="share_links")
    label = models.CharField(max_length=NAME_LENGTH)

    def get_absolute_url(self) -> str:
        return reverse("board", args=[self.community.slug], query={SHARE_PARAMETER: self.secret})


class Claim(models.Model):
    """A member's word that a player's record is theirs, waiting for an admin."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="claims", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="claims")
    player = models.ForeignKey(Player, models.CASCADE, related_name="claims")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    is_rejected = models.BooleanField(default=False, help_text="Kept until its maker has seen so, or chooses again.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "user"], name="one_claim_per_user")]

    def __str__(self) -> str:
        return f"{self.user} as {self.player}"

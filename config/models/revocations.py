import uuid
from datetime import datetime
from typing import Any

from django.db import models

from communities.models import Community, User


def owner_created_at(subject: Any) -> datetime | None:
    """When its community or account was made. That tells it from another site's row with the same id."""
    if isinstance(subject, Community):
        return subject.created_at
    if isinstance(subject, User):
        return subject.date_joined
    owner = subject.community or getattr(subject, "owner", None)
    return owner and owner_created_at(owner)


class Revocation(models.Model):
    """Something was taken away, and restoring an older backup must not give it back. It holds no name or secret."""

    class Kind(models.TextChoices):
        """In the order in which a restore applies them. A deletion's is its model's name."""

        TOKEN = "token", "revoked API tokens"
        SHARE_LINK = "sharelink", "revoked share links"
        INVITATION = "invitation", "revoked invitations"
        PUBLICITY = "publicity", "communities made private"
        ROLE = "role", "lowered roles"
        NAME = "name", "anonymised players"
        MEMBERSHIP = "membership", "removed members"
        CREDENTIALS = "credentials", "accounts with a new password, address or rights"
        ACCOUNT = "user", "deleted accounts"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=12, choices=Kind)
    subject_id = models.BigIntegerField()
    owner_created_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.subject_id}"

    @classmethod
    def note(cls, kind: str, subject: models.Model) -> None:
        cls.objects.create(kind=kind, subject_id=subject.pk, owner_created_at=owner_created_at(subject))

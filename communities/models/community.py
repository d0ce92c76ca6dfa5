from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from communities.models.base import Fact
from communities.names import NAME_LENGTH, SLUG_LENGTH
from communities.writing import new_revision


@cache
def timezone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def validate_timezone(name: str) -> None:
    if name != "UTC" and name not in timezone_names():
        raise ValidationError(_("Unknown time zone. Use a name such as Europe/Berlin."))


class Community(models.Model):
    slug = models.SlugField(_("address"), max_length=SLUG_LENGTH, unique=True)
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    description = models.CharField(_("description"), max_length=500, blank=True)
    is_public = models.BooleanField(_("public"), default=False)
    timezone = models.CharField(_("time zone"), max_length=64, default="UTC", validators=[validate_timezone])
    created_at = models.DateTimeField(auto_now_add=True)
    # Random rather than counted, so that no rollback can bring a cached revision back.
    revision = models.CharField(max_length=16, default=new_revision, editable=False)

    class Meta:
        verbose_name_plural = "communities"
        constraints = [models.CheckConstraint(condition=~models.Q(slug=""), name="community_has_slug")]

    def __str__(self) -> str:
        return self.name

    def save(self, **kwargs: Any) -> None:
        self.revision = new_revision()
        if kwargs.get("update_fields"):
            kwargs["update_fields"] = {*kwargs["update_fields"], "revision"}
        with transaction.atomic():
            super().save(**kwargs)

    def get_absolute_url(self) -> str:
        return reverse("board", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    MEMBER = 1, _("Member")
    SCORER = 2, _("Scorer")
    ADMIN = 3, _("Admin")
    OWNER = 4, _("Owner")


class Membership(Fact):
    community = models.ForeignKey(Community, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.MEMBER)
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "user"], name="one_membership_per_user"),
            models.UniqueConstraint(fields=["community"], condition=models.Q(role=Role.OWNER), name="one_owner"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="membership_role_known"),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.community}"

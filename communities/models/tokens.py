from django.conf import settings
from django.db import models
from django.db.models import Q

from communities.models.community import Community, Role
from communities.names import NAME_LENGTH


class Token(models.Model):
    """A key to the API. Only its digest is kept, and `role` is a ceiling: its owner's present role is another."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    hint = models.CharField(max_length=8, editable=False, help_text="How the token begins.")
    name = models.CharField(max_length=NAME_LENGTH)
    community = models.ForeignKey(
        Community,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="tokens",
        help_text="Empty for a personal token that works in all of its owner's communities.",
    )
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="tokens")
    is_bot = models.BooleanField(default=False, help_text="It acts under its own name, not its owner's.")
    role = models.PositiveSmallIntegerField(choices=Role)
    barred_from = models.ManyToManyField(
        Community, blank=True, related_name="+", help_text="Those that its owner has left since it was made."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(is_bot=True, community__isnull=False, role__lt=Role.OWNER)
                | Q(is_bot=False, owner__isnull=False),
                name="token_of_bot_or_person",
            ),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="token_role_known"),
        ]

    def __str__(self) -> str:
        return self.name

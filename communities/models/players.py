from django.conf import settings
from django.db import models

from communities.models.base import Fact, NamedFact
from communities.models.community import Community
from communities.names import NAME_LENGTH

EXTERNAL_ID_LENGTH = 200


class Player(NamedFact):
    community = models.ForeignKey(Community, models.CASCADE, related_name="players", db_index=False)
    external_id = models.CharField(max_length=EXTERNAL_ID_LENGTH, blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="players")
    retired = models.BooleanField(default=False, help_text="Still rated, but off boards and pickers.")
    anonymised = models.BooleanField(default=False, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "name_key"], name="player_name_unique"),
            models.UniqueConstraint(
                fields=["community", "external_id"],
                condition=~models.Q(external_id=""),
                name="player_external_id_unique",
            ),
            models.UniqueConstraint(fields=["community", "user"], name="one_player_per_user"),
            models.CheckConstraint(condition=~models.Q(name_key=""), name="player_has_name"),
        ]
        indexes = [models.Index(fields=["community", "sort_key", "id"], name="player_by_name")]


class PlayerAlias(Fact):
    """Another handle that leads to a player, so that old files, clients and audit entries still do."""

    class Kind(models.TextChoices):
        NAME = "name"
        EXTERNAL_ID = "external_id"
        MERGED_ID = "merged_id"
        # A salted digest of an anonymised player's name or outside id.
        DIGEST = "digest"
        # The same of one word of such a name.
        PART_DIGEST = "part_digest"

    community = models.ForeignKey(Community, models.CASCADE, related_name="player_aliases", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="aliases")
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.NAME)
    key = models.TextField()
    name = models.CharField(max_length=NAME_LENGTH, blank=True)

    class Meta:
        verbose_name_plural = "player aliases"
        constraints = [models.UniqueConstraint(fields=["community", "kind", "key"], name="player_alias_unique")]

    def __str__(self) -> str:
        return self.name or self.key

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from arenas.slugs import free_arena_slug
from communities.models import Community
from communities.models.base import Fact, NamedFact
from communities.names import NAME_LENGTH, SLUG_LENGTH
from communities.writing import writing


class Game(NamedFact):
    community = models.ForeignKey(Community, models.CASCADE, related_name="games", db_index=False)
    slug = models.SlugField(max_length=SLUG_LENGTH, editable=False, db_index=False)
    low_wins = models.BooleanField(_("the lowest score wins"), default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "name_key"], name="game_name_unique"),
            models.UniqueConstraint(fields=["community", "slug"], name="game_slug_unique"),
            models.CheckConstraint(condition=~models.Q(name_key=""), name="game_has_name"),
        ]

    def save(self, **kwargs: Any) -> None:
        with writing(self.community_id):
            self.slug = self.slug or free_arena_slug(self.community, self.name, "game")
            super().save(**kwargs)


class GameAlias(Fact):
    """A game's former name, so that old files still find it. `merged_id` does the same for audit entries."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="game_aliases", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=NAME_LENGTH)
    name_key = models.TextField()
    merged_id = models.BigIntegerField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "game aliases"
        constraints = [models.UniqueConstraint(fields=["community", "name_key"], name="game_alias_unique")]

    def __str__(self) -> str:
        return self.name


class GameRedirect(Fact):
    """The slug of a game that was merged into this one, so that links to it and to its arena still lead somewhere."""

    community_path = "game__community_id"

    game = models.ForeignKey(Game, models.CASCADE, related_name="redirects")
    slug = models.SlugField(max_length=SLUG_LENGTH)

    def __str__(self) -> str:
        return self.slug

from django.db import models

from arenas.models.arenas import Arena
from arenas.models.games import Game
from communities.models import Community, Player
from communities.models.base import Fact


class Tournament(Fact):
    """Its name, slug and dates are those of its arena."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="tournaments")
    arena = models.OneToOneField(Arena, models.CASCADE, related_name="tournament")
    game = models.ForeignKey(Game, models.SET_NULL, null=True, blank=True, related_name="tournaments")

    def __str__(self) -> str:
        return self.arena.name


class Entrant(Fact):
    community_path = "tournament__community_id"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="entries")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="enter_once")]

    def __str__(self) -> str:
        return str(self.player)

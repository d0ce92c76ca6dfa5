"""Who was told to play whom. The results are ordinary matches."""

from django.db import models
from django.utils import timezone

from arenas.models.matches import Match
from arenas.models.tournaments import Tournament
from communities.models import Player
from communities.models.base import Fact


class Round(Fact):
    community_path = "tournament__community_id"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    paired_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="round_number_unique")]

    def __str__(self) -> str:
        return f"{self.tournament}, round {self.number}"


class Table(Fact):
    """A table with a single chair is a bye."""

    community_path = "round__tournament__community_id"

    round = models.ForeignKey(Round, models.CASCADE, related_name="tables", db_index=False)
    position = models.PositiveSmallIntegerField(help_text="From 0. In a knockout, its place in the bracket.")
    match = models.OneToOneField(Match, models.SET_NULL, null=True, blank=True, related_name="table")
    # Outlives the match, so that undoing a deletion brings the result back to this very table.
    last_match_id = models.BigIntegerField(null=True, blank=True, editable=False)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["round", "position"], name="table_position_unique")]

    def __str__(self) -> str:
        return f"{self.round}, position {self.position}"

    def clean(self) -> None:
        self.refuse_strangers("match")


class Chair(Fact):
    """After a merge of players, one player can hold two chairs in a round."""

    community_path = "table__round__tournament__community_id"

    table = models.ForeignKey(Table, models.CASCADE, related_name="chairs")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="chairs")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.player)

    def clean(self) -> None:
        self.refuse_strangers("player")

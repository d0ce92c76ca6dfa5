from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from arenas.models.games import Game
from arenas.models.tournaments import Tournament
from communities.models import Community, Player
from communities.models.base import Fact

REFERENCE_LENGTH = 200
TEAM_LENGTH = 120
LAST_PLACE = 1_000_000


class Match(Fact):
    """Matches are rated by time, then by id."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="matches", db_index=False)
    game = models.ForeignKey(Game, models.RESTRICT, related_name="matches", db_index=False)
    tournament = models.ForeignKey(
        Tournament, models.SET_NULL, null=True, blank=True, related_name="matches", db_index=False
    )
    played_at = models.DateTimeField(default=timezone.now)
    reference = models.CharField(max_length=REFERENCE_LENGTH, blank=True)
    forfeit = models.BooleanField(default=False)
    friendly = models.BooleanField(default=False)
    recorded_at = models.DateTimeField(default=timezone.now, editable=False)
    recorded_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["community", "played_at", "id"], name="match_by_time"),
            models.Index(fields=["game", "played_at", "id"], name="match_by_game"),
            models.Index(fields=["reference", "community"], name="match_by_reference"),
            models.Index(
                fields=["tournament"], condition=Q(tournament__isnull=False), name="match_by_tournament"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.game}, {self.played_at:%Y-%m-%d %H:%M}"


class Result(Fact):
    """One seat at a match. Seats with the same `team` form a side; one with no player is anonymous."""

    community_path = "match__community_id"

    match = models.ForeignKey(Match, models.CASCADE, related_name="results")
    player = models.ForeignKey(
        Player, models.RESTRICT, null=True, blank=True, related_name="results", db_index=False
    )
    team = models.CharField(max_length=TEAM_LENGTH, blank=True)
    score = models.FloatField(null=True, blank=True)
    place = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["player", "match"], name="result_by_player")]
        constraints = [
            models.CheckConstraint(condition=Q(place__gte=1), name="place_from_one"),
            models.CheckConstraint(condition=Q(score__range=(-1e308, 1e308)), name="score_finite"),
        ]

    def __str__(self) -> str:
        return str(self.player or "Anonymous")

import sys
from datetime import datetime

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.models.games import Game
from arenas.models.tournaments import Tournament
from communities.models import Community, Player
from communities.models.base import Fact
from communities.times import refuse_future

REFERENCE_LENGTH = 200
TEAM_LENGTH = 120
LAST_PLACE = 1_000_000
LARGEST_SCORE = sys.float_info.max


def check_result(score: float | None, place: int | None, team: str, prefix: str = "") -> None:
    # SQLite would store NaN as NULL, so no constraint can stand in for this.
    if score is not None and not -LARGEST_SCORE <= score <= LARGEST_SCORE:
        raise ValidationError({f"{prefix}score": _("A score must be a finite number.")})
    if place is not None and not (1 <= place <= LAST_PLACE and place == int(place)):
        raise ValidationError({f"{prefix}place": _("A place is a whole number, and the best is 1.")})
    if team and (len(team) > TEAM_LENGTH or "\0" in team):
        raise ValidationError(
            {f"{prefix}team": _("Enter text of at most %(limit)d characters.") % {"limit": TEAM_LENGTH}}
        )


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
            models.Index(fields=["tournament"], condition=Q(tournament__isnull=False), name="match_by_tournament"),
        ]

    def __str__(self) -> str:
        return f"{self.game}, {self.played_at:%Y-%m-%d %H:%M}"

    def clean(self) -> None:
        if isinstance(self.played_at, datetime) and self.played_at.tzinfo:
            refuse_future(self.played_at, "played_at")
        self.refuse_strangers("game", "tournament")


class Result(Fact):
    """One seat at a match. Seats with the same `team` form a side; one with no player is anonymous."""

    community_path = "match__community_id"

    match = models.ForeignKey(Match, models.CASCADE, related_name="results")
    player = models.ForeignKey(Player, models.RESTRICT, null=True, blank=True, related_name="results", db_index=False)
    team = models.CharField(max_length=TEAM_LENGTH, blank=True)
    score = models.FloatField(null=True, blank=True)
    place = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["player", "match"], name="result_by_player")]
        constraints = [
            models.CheckConstraint(condition=Q(place__gte=1), name="place_from_one"),
            models.CheckConstraint(condition=Q(score__range=(-LARGEST_SCORE, LARGEST_SCORE)), name="score_finite"),
        ]

    def __str__(self) -> str:
        return str(self.player or "Anonymous")

    def clean(self) -> None:
        check_result(self.score, self.place, self.team)
        self.refuse_strangers("player")

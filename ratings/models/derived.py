"""What the fold produces. All of it can be dropped and rebuilt.

Times here are instants (see `ratings.engine.instants`). References to players and matches carry no
constraint: while a replay runs, readers keep the old board whole, deleted matches included.
"""

from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from arenas.models import Adjustment, Arena, Match, Tournament
from communities.models import Player
from ratings.engine.definitions import Definition, parse_definition
from ratings.engine.instants import to_moment
from ratings.systems.leagues import TIERS, TOP

LEAGUES = list(enumerate(TIERS))
LOOSE: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False, "db_index": False}


class Publication(models.Model):
    """The definition that an arena's stored ledger was computed with, and must be read with."""

    arena = models.OneToOneField(Arena, models.CASCADE, primary_key=True, related_name="publication")
    text = models.TextField()

    def __str__(self) -> str:
        return str(self.arena)

    @property
    def definition(self) -> Definition:
        return parse_definition(self.text)


class StaleMark(models.Model):
    """The arena must be replayed from `since`. Never updated: a replay deletes just the marks it read."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="stale_marks")
    since = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.arena} from {self.since}"


class TournamentWinners(models.Model):
    """Who wins a tournament if nothing more is played. It has no row while that waits to be worked out."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True, related_name="winners")
    player_ids = models.JSONField()
    all_played = models.BooleanField()  # so they have won already, before it closes

    class Meta:
        verbose_name_plural = "tournament winners"

    def __str__(self) -> str:
        return str(self.tournament)


class PlayerInArena(models.Model):
    arena = models.ForeignKey(Arena, models.CASCADE, related_name="%(class)s_set", db_index=False)
    player = models.ForeignKey(Player, related_name="%(class)s_set", **LOOSE)
    at = models.BigIntegerField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"Player {self.player_id} in arena {self.arena_id}"

    @property
    def moment(self) -> datetime:
        return to_moment(self.at)


class LedgerEntry(PlayerInArena):
    """A player's whole career after a match, an adjustment, or (with neither) new league rules.

    Within an arena, ids ascend in rating order. They change when a stretch is replayed.
    """

    match = models.ForeignKey(Match, null=True, related_name="ledger", **LOOSE)
    adjustment = models.ForeignKey(Adjustment, null=True, related_name="ledger", **LOOSE)
    place = models.SmallIntegerField()  # ties read 1, 1, 3; 0 without a match
    rating = models.FloatField()
    change = models.FloatField()
    matches = models.IntegerField()
    league = models.SmallIntegerField(choices=LEAGUES)
    top_until = models.BigIntegerField()
    packed = models.BinaryField()

    class Meta:
        verbose_name_plural = "ledger entries"
        indexes = [
            models.Index(fields=["arena", "player", "at"], name="ledger_by_player"),
            models.Index(fields=["match"], name="ledger_by_match"),
        ]


class Standing(PlayerInArena):
    """What ordering a board needs from a player's latest ledger entry."""

    rating = models.FloatField()
    points = models.FloatField()
    matches = models.IntegerField()
    # As recorded: a lapse may be due. Readers use `league_at`.
    league = models.SmallIntegerField(choices=LEAGUES)
    top_until = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "arena"], name="one_standing"),
            models.CheckConstraint(condition=Q(league__range=(0, TOP)), name="standing_league_known"),
        ]
        indexes = [
            models.Index(fields=["arena", "-points", "league", "top_until"], name="standing_by_points"),
            models.Index(fields=["arena", "at"], name="standing_by_time"),
            models.Index(fields=["top_until"], condition=Q(league=TOP), name="standing_by_lapse"),
        ]


class LeagueChange(PlayerInArena):
    """A promotion or demotion. League rules that take effect in the future give changes dated then."""

    match = models.ForeignKey(Match, null=True, related_name="league_changes", **LOOSE)
    before = models.SmallIntegerField(choices=LEAGUES)
    after = models.SmallIntegerField(choices=LEAGUES)

    class Meta:
        constraints = [models.CheckConstraint(condition=~Q(before=models.F("after")), name="league_changes")]
        indexes = [
            models.Index(fields=["arena", "player", "at"], name="league_change_by_player"),
            models.Index(fields=["arena", "at"], name="league_change_by_time"),
        ]

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from arenas.models.arenas import Arena
from arenas.models.games import Game
from communities.models import Community, Player
from communities.models.base import Fact

LARGEST_TABLE = 6
MOST_ENTRANTS = 256
MOST_ROUNDS = 300


class Tournament(Fact):
    """Its name, slug and dates are those of its arena."""

    class Format(models.TextChoices):
        FREE = "free", _("Free play")
        SWISS = "swiss", _("Swiss")
        ROUND_ROBIN = "round_robin", _("Round robin")
        KNOCKOUT = "knockout", _("Knockout")

    community = models.ForeignKey(Community, models.CASCADE, related_name="tournaments")
    arena = models.OneToOneField(Arena, models.CASCADE, related_name="tournament")
    game = models.ForeignKey(Game, models.SET_NULL, null=True, blank=True, related_name="tournaments")
    format = models.CharField(_("format"), max_length=12, choices=Format, default=Format.FREE)
    table_size = models.PositiveSmallIntegerField(
        _("players at a table"), default=2, validators=[MinValueValidator(2), MaxValueValidator(LARGEST_TABLE)]
    )
    planned_rounds = models.PositiveSmallIntegerField(
        _("number of rounds"), null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(MOST_ROUNDS)]
    )
    seed_by_rating = models.BooleanField(_("seed by rating"), default=True)
    # The end that Finish gave its arena. A later end opens the tournament again.
    finished_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(table_size__range=(2, LARGEST_TABLE)), name="table_size_in_range")
        ]

    def __str__(self) -> str:
        return self.arena.name

    def clean(self) -> None:
        self.refuse_strangers("arena", "game")

    @property
    def state(self) -> str:
        """upcoming, running or finished."""
        return "finished" if self.arena.is_finished else "running" if self.arena.spans(timezone.now()) else "upcoming"

    @property
    def is_in_overtime(self) -> bool:
        return not self.arena.is_finished and self.arena.ends_at is not None and self.arena.ends_at < timezone.now()

    @property
    def has_rounds(self) -> bool:
        return self.format != self.Format.FREE

    @property
    def is_knockout(self) -> bool:
        return self.format == self.Format.KNOCKOUT


class Entrant(Fact):
    community_path = "tournament__community_id"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="entries")
    seed = models.PositiveIntegerField(default=0, help_text="Only the order matters: the lowest is the favourite.")
    withdrawn = models.BooleanField(default=False, help_text="Keeps their results, but is not paired.")

    class Meta:
        ordering = ["seed", "id"]
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="enter_once")]

    def __str__(self) -> str:
        return str(self.player)

    def clean(self) -> None:
        self.refuse_strangers("player")

from datetime import datetime
from functools import cached_property

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from arenas.models.games import Game
from communities.models import Community, Player
from communities.models.base import Fact
from communities.names import NAME_LENGTH, SLUG_LENGTH
from communities.times import refuse_future

LARGEST_ADJUSTMENT = 1_000_000


def closed_before(moment: datetime) -> Q:
    """`Arena.closes_at < moment`, for a query of arenas."""
    return Q(ends_at__lt=moment) & (Q(overtime_until=None) | Q(overtime_until__lt=moment))


class Arena(Fact):
    """A set of matches rated together, independently of every other arena."""

    class Kind(models.TextChoices):
        MAIN = "main", _("All games")
        GAME = "game", _("Game")
        TOURNAMENT = "tournament", _("Tournament")
        SEASON = "season", _("Season")
        CUSTOM = "custom", _("Custom")

    class Repeat(models.TextChoices):
        MONTHLY = "monthly", _("Monthly")
        QUARTERLY = "quarterly", _("Quarterly")
        YEARLY = "yearly", _("Yearly")

    community = models.ForeignKey(Community, models.CASCADE, related_name="arenas", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    slug = models.SlugField(max_length=SLUG_LENGTH, db_index=False)
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    system = models.CharField(_("rating system"), max_length=30, default="catch_up_elo")
    game = models.OneToOneField(Game, models.CASCADE, null=True, blank=True, related_name="arena")
    games = models.ManyToManyField(
        Game,
        verbose_name=_("games"),
        blank=True,
        related_name="custom_arenas",
        help_text=_("Choose none to count every game."),
    )
    starts_at = models.DateTimeField(_("start"), null=True, blank=True)
    ends_at = models.DateTimeField(_("end"), null=True, blank=True)
    # A tournament that is still being played goes on past its end: see `arenas.tournaments.overtime`.
    overtime_until = models.DateTimeField(null=True, blank=True, editable=False)
    min_sides = models.PositiveSmallIntegerField(_("fewest sides"), null=True, blank=True)
    max_sides = models.PositiveSmallIntegerField(_("most sides"), null=True, blank=True)
    min_matches = models.PositiveSmallIntegerField(_("matches needed to be ranked"), default=0)
    # Only the latest season of a series repeats: opening the next one hands this on.
    repeat = models.CharField(_("repeat"), max_length=10, choices=Repeat, blank=True)
    series_name = models.CharField(max_length=NAME_LENGTH, blank=True, editable=False)
    series_starts_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "slug"], name="arena_slug_unique"),
            models.UniqueConstraint(fields=["community"], condition=Q(kind="main"), name="one_main_arena"),
            models.CheckConstraint(
                condition=Q(kind="game", game__isnull=False)
                | Q(kind__in=["main", "tournament", "season", "custom"], game__isnull=True),
                name="arena_kind_fits_game",
            ),
            models.CheckConstraint(condition=Q(starts_at__lte=F("ends_at")), name="arena_starts_before_end"),
            models.CheckConstraint(condition=Q(min_sides__lte=F("max_sides")), name="arena_sides_in_order"),
            models.CheckConstraint(
                condition=~Q(kind__in=["season", "tournament"]) | Q(starts_at__isnull=False, ends_at__isnull=False),
                name="event_arena_has_dates",
            ),
            models.CheckConstraint(condition=Q(repeat="") | Q(kind="season"), name="only_seasons_repeat"),
        ]
        indexes = [models.Index(fields=["ends_at"], condition=~Q(repeat=""), name="repeating_seasons")]

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        """The name to show: the main arena's is in the reader's language."""
        return gettext("All games") if self.kind == self.Kind.MAIN else self.name

    @property
    def closes_at(self) -> datetime | None:
        """The last moment that counts."""
        return self.ends_at and max(self.ends_at, self.overtime_until or self.ends_at)

    @property
    def is_finished(self) -> bool:
        return self.closes_at is not None and self.closes_at < timezone.now()

    @cached_property
    def counted_games(self) -> list[Game]:
        """Of a custom arena, in the order to list them. With none, it counts every game."""
        return sorted(self.games.all(), key=lambda game: game.sort_key)

    def spans(self, moment: datetime) -> bool:
        return (self.starts_at or moment) <= moment <= (self.closes_at or moment)


class RuleVersion(Fact):
    """An arena's parameters from a moment on. The first version has no moment."""

    community_path = "arena__community_id"

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="versions")
    effective_from = models.DateTimeField(null=True, blank=True)
    parameters = models.JSONField(default=dict, blank=True, help_text="The system's and the leagues', by name.")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = [F("effective_from").asc(nulls_first=True)]
        constraints = [
            models.UniqueConstraint(fields=["arena", "effective_from"], name="one_version_per_moment"),
            models.UniqueConstraint(fields=["arena"], condition=Q(effective_from=None), name="one_first_version"),
        ]

    def __str__(self) -> str:
        return f"{self.arena} from {self.effective_from or 'the start'}"


class League(Fact):
    """A league that an arena has while one version of its rules is in force."""

    class Tier(models.TextChoices):
        NOVICE = "novice", _("Novice league")
        AMATEUR = "amateur", _("Amateur league")
        TOP = "top", _("Top league")

    community_path = "version__arena__community_id"

    version = models.ForeignKey(RuleVersion, models.CASCADE, related_name="leagues", db_index=False)
    tier = models.CharField(max_length=10, choices=Tier)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "tier"], name="league_once_per_version"),
            models.CheckConstraint(condition=Q(tier__in=["novice", "amateur", "top"]), name="league_tier_known"),
        ]

    def __str__(self) -> str:
        return self.get_tier_display()


class Adjustment(Fact):
    community_path = "arena__community_id"

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="adjustments", db_index=False)
    player = models.ForeignKey(Player, models.RESTRICT, related_name="adjustments")
    at = models.DateTimeField(_("date"), default=timezone.now)
    amount = models.FloatField(_("amount"))
    reason = models.CharField(_("reason"), max_length=200)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["arena", "at"], name="adjustment_by_time")]
        constraints = [
            models.CheckConstraint(
                condition=Q(amount__range=(-LARGEST_ADJUSTMENT, LARGEST_ADJUSTMENT)),
                name="adjustment_in_range",
            ),
            models.CheckConstraint(condition=~Q(reason=""), name="adjustment_has_reason"),
        ]

    def __str__(self) -> str:
        return f"{self.amount:+g} for {self.player}"

    def clean(self) -> None:
        if self.amount is not None and not 0 < abs(self.amount) <= LARGEST_ADJUSTMENT:
            message = gettext("Enter a number other than 0, of at most %(limit)d either way.")
            raise ValidationError({"amount": message % {"limit": LARGEST_ADJUSTMENT}})
        if self.at:
            refuse_future(self.at, "at")
        self.refuse_strangers("player")

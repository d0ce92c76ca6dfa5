"""Seasons that repeat: when one ends, the next is opened with the same rules."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from dateutil.relativedelta import relativedelta
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.models import Arena
from arenas.rulebooks import Rulebook, rulebook_of, store_rulebook
from arenas.slugs import free_arena_slug
from communities.names import NAME_LENGTH
from communities.times import LATEST
from communities.writing import writing

MONTHS: dict[str, int] = {Arena.Repeat.MONTHLY: 1, Arena.Repeat.QUARTERLY: 3, Arena.Repeat.YEARLY: 12}
MOST_SEASONS_TO_CATCH_UP = 240
MOMENT = timedelta(microseconds=1)


def begin_series(season: Arena) -> None:
    """Make this season the first of a series. Without an end, it lasts one period."""
    assert season.starts_at
    if season.repeat not in MONTHS:
        raise ValidationError({"repeat": _("Choose one of: %(choices)s.") % {"choices": ", ".join(MONTHS)}})
    oldest = timezone.now() - relativedelta(months=MONTHS[season.repeat] * MOST_SEASONS_TO_CATCH_UP)
    if not oldest <= season.starts_at < LATEST - timedelta(days=800):
        raise ValidationError({"starts_at": _("This date is out of range.")})
    season.series_starts_at = season.starts_at
    if season.ends_at is None:
        season.ends_at = _boundary_after(season, season.starts_at) - MOMENT
    elif season.ends_at < LATEST - timedelta(days=800):
        following = season.ends_at + MOMENT
        # A first season of odd length, such as the rest of this month, sets the rhythm by its end.
        if _boundary_after(season, season.ends_at) != following:
            season.series_starts_at = following


def open_next_seasons() -> int:
    """Open every season that is due, however many were missed. Returns how many."""
    opened = 0
    while due := list(
        Arena.objects.exclude(repeat="").filter(ends_at__lt=timezone.now()).values_list("id", "community")
    ):
        for arena_id, community_id in due:
            with writing(community_id):
                for season in Arena.objects.exclude(repeat="").filter(id=arena_id):
                    _open_after(season)
                    opened += 1
    return opened


def _open_after(season: Arena) -> None:
    assert season.ends_at
    starts_at = season.ends_at + MOMENT
    local = starts_at.astimezone(season.community.zone)
    period = f"{local:%Y}" if season.repeat == Arena.Repeat.YEARLY else f"{local:%Y-%m}"
    series_name = season.series_name or season.name
    name = f"{series_name[: NAME_LENGTH - len(period) - 1]} {period}"
    following = Arena.objects.create(
        community=season.community,
        kind=Arena.Kind.SEASON,
        name=name,
        slug=free_arena_slug(season.community, name, "season"),
        system=season.system,
        starts_at=starts_at,
        ends_at=_boundary_after(season, starts_at) - MOMENT,
        min_matches=season.min_matches,
        repeat=season.repeat,
        series_name=series_name,
        series_starts_at=season.series_starts_at or season.starts_at,
    )
    rulebook = rulebook_of(season)
    later = [each for each in rulebook.versions if each.effective_from and each.effective_from > starts_at]
    store_rulebook(
        following,
        Rulebook(season.system, [replace(rulebook.version_at(starts_at), effective_from=None), *later]),
    )
    season.repeat = ""
    season.save(update_fields=["repeat"])


def _boundary_after(season: Arena, moment: datetime) -> datetime:
    """Counted from the series' start on the local clock, so that 31 January leads to 31 March, not the 28th."""
    anchor = season.series_starts_at or season.starts_at
    assert anchor
    anchor, step = anchor.astimezone(season.community.zone), MONTHS[season.repeat]
    months = max(0, (moment.year - anchor.year - 1) * 12 // step * step)
    while (boundary := anchor + relativedelta(months=months)) <= moment:
        months += step
    return boundary.astimezone(UTC)

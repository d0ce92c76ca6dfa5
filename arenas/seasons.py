"""Seasons that repeat: when one ends, the next is opened with the same rules."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from dateutil.relativedelta import relativedelta
from django.core.exceptions import ValidationError
from django.db.models import Min, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.limits import MAX_SEASONS_TO_CATCH_UP, MONTHS
from arenas.models import Arena
from arenas.rulebooks import Rulebook, rulebook_of, store_rulebook
from arenas.slugs import free_arena_slug
from communities.names import NAME_LENGTH
from communities.times import LATEST
from communities.writing import writing

MOMENT = timedelta(microseconds=1)
# Such as 2026, 2026-03 or 2026/27.
PERIOD = re.compile(r"(?<!\d)(?P<year>\d{4})(?:(?P<joint>[-–/])(?P<rest>\d{4}|\d{2}))?(?!\d)")


def begin_series(season: Arena) -> None:
    """Make this season the first of a series. Without an end, it lasts one period."""
    assert season.starts_at
    if season.repeat not in MONTHS:
        raise ValidationError({"repeat": _("Choose one of: %(choices)s.") % {"choices": ", ".join(MONTHS)}})
    oldest = timezone.now() - relativedelta(months=MONTHS[season.repeat] * MAX_SEASONS_TO_CATCH_UP)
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


def refuse_second_series(season: Arena) -> None:
    """Repeating a season that has a successor would open every later season again."""
    if latest := _later_seasons(season).order_by("starts_at").last():
        message = _("This series goes on in “%(name)s”. Only its latest season can be set to repeat.")
        raise ValidationError({"repeat": message % {"name": latest.name}})


def rename_series(season: Arena, name: str) -> None:
    """Call it before a season is renamed. The latest lends its name to the series; an earlier one stays a member."""
    if _later_seasons(season).exists():
        season.series_name = season.series_name or season.name
    elif season.series_name:
        _series_of(season).filter(repeat="").update(series_name=name)
        season.series_name = name


def open_next_seasons() -> int:
    """Open every season that is due, however many were missed. Returns how many."""
    opened = 0
    while due := list(
        Arena.objects.exclude(repeat="").filter(ends_at__lt=timezone.now()).values_list("id", "community")
    ):
        for arena_id, community_id in due:
            with writing(community_id):
                for season in Arena.objects.exclude(repeat="").filter(id=arena_id):
                    opened += _open_after(season)
                    season.repeat = ""
                    season.save(update_fields=["repeat"])
    return opened


def _open_after(season: Arena) -> bool:
    """False if the series has that very season already: a series that was doubled goes on as one."""
    assert season.ends_at
    starts_at = season.ends_at + MOMENT
    rules = rulebook_of(season)
    later = [each for each in rules.versions if each.effective_from and each.effective_from > starts_at]
    rulebook = Rulebook(season.system, [replace(rules.version_at(starts_at), effective_from=None), *later])
    details = {
        "starts_at": starts_at,
        "ends_at": _boundary_after(season, starts_at) - MOMENT,
        "min_matches": season.min_matches,
    }
    if any(rulebook_of(twin) == rulebook for twin in _series_of(season).filter(**details)):
        return False
    name = _next_name(season, starts_at.astimezone(season.community.zone))
    following = Arena.objects.create(
        community=season.community,
        kind=Arena.Kind.SEASON,
        name=name,
        slug=free_arena_slug(season.community, name, "season"),
        system=season.system,
        repeat=season.repeat,
        series_name=season.series_name or season.name,
        series_starts_at=season.series_starts_at or season.starts_at,
        **details,
    )
    store_rulebook(following, rulebook)
    return True


def _next_name(season: Arena, starts_at: datetime) -> str:
    """The series' name with the new period, in place of any that it has. The 2000 of "Blitz 2000" is none."""
    series_name = season.series_name or season.name
    first_year = _series_of(season).aggregate(first=Min("starts_at", default=season.starts_at))["first"].year
    named = (each for each in PERIOD.finditer(series_name) if first_year - 1 <= int(each["year"]) <= starts_at.year)
    old = next(named, None)
    period = f"{starts_at:%Y}" if season.repeat == Arena.Repeat.YEARLY else f"{starts_at:%Y-%m}"
    if old is None:
        return f"{series_name[: NAME_LENGTH - len(period) - 1]} {period}"
    if season.repeat == Arena.Repeat.YEARLY and old["rest"] and str(int(old["year"]) + 1).endswith(old["rest"]):
        period += old["joint"] + str(starts_at.year + 1)[-len(old["rest"]) :]
    before, after = series_name[: old.start()], series_name[old.end() :]
    return f"{before[: NAME_LENGTH - len(period)]}{period}{after}"[:NAME_LENGTH].strip()


def _series_of(season: Arena) -> QuerySet[Arena]:
    """A series is known by its name, which its first season has as its own."""
    name = season.series_name or season.name
    seasons = Arena.objects.filter(community=season.community_id, series_starts_at__isnull=False)
    return seasons.filter(Q(series_name=name) | Q(series_name="", name=name))


def _later_seasons(season: Arena) -> QuerySet[Arena]:
    return _series_of(season).filter(starts_at__gt=season.starts_at).exclude(series_name="")


def _boundary_after(season: Arena, moment: datetime) -> datetime:
    """Counted from the series' start on the local clock, so that 31 January leads to 31 March, not the 28th."""
    anchor = season.series_starts_at or season.starts_at
    assert anchor
    anchor, step = anchor.astimezone(season.community.zone), MONTHS[season.repeat]
    months = max(0, (moment.year - anchor.year - 1) * 12 // step * step)
    while (boundary := anchor + relativedelta(months=months)) <= moment:
        months += step
    return boundary.astimezone(UTC)

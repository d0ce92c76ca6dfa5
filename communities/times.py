"""Dates as people type them, in a community's time zone."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

CLOCK_DRIFT = timedelta(minutes=5)
# A day clear of what `datetime` can hold, so that any moment can be shown in any time zone.
EARLIEST = datetime(1, 1, 3, tzinfo=UTC)
LATEST = datetime(9999, 12, 29, tzinfo=UTC)


def start_of_day(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time.min, zone)


def end_of_day(day: date, zone: tzinfo) -> datetime:
    # Where clocks go back at midnight, the day's last hour happens twice.
    return datetime.combine(day, time.max.replace(fold=1), zone)


def parse_moment(text: str, zone: tzinfo, field: str, *, is_end: bool = False) -> datetime:
    """An ISO 8601 time or date. A date alone is the start of that day, or its last moment if `is_end`."""
    try:
        moment = (end_of_day if is_end else start_of_day)(date.fromisoformat(text.strip()), zone)
    except ValueError:
        try:
            moment = datetime.fromisoformat(text.strip())
        except ValueError:
            raise ValidationError(
                {field: _("Enter a date such as 2026-03-01 or a time such as 2026-03-01T19:30:00Z.")}
            ) from None
    return in_range(moment if moment.tzinfo else moment.replace(tzinfo=zone), field)


def in_range(moment: datetime, field: str) -> datetime:
    if not EARLIEST <= moment <= LATEST:
        raise ValidationError({field: _("This date is out of range.")})
    return moment.astimezone(UTC)


def refuse_future(moment: datetime, field: str) -> None:
    if in_range(moment, field) > timezone.now() + CLOCK_DRIFT:
        raise ValidationError({field: _("This time is in the future.")})

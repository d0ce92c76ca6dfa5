"""Dates as people type them, in a community's time zone."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

CLOCK_DRIFT = timedelta(minutes=5)
# A day clear of what `datetime` can hold, so that any moment can be shown in any time zone.
EARLIEST = datetime(1, 1, 3, tzinfo=UTC)
LATEST = datetime(9999, 12, 29, tzinfo=UTC)
# Python alone would read the Unix time 1701011200 as 12 January 1701.
WRITTEN_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ](\d.*))?")
# In a URL, an offset's unencoded plus arrives as a space.
LOST_PLUS = re.compile(r"(?<=\d) {1,2}(?=\d\d(:?\d\d)?$)")


def start_of_day(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time.min, zone)


def end_of_day(day: date, zone: tzinfo) -> datetime:
    # Where clocks go back at midnight, the day's last hour happens twice.
    return datetime.combine(day, time.max.replace(fold=1), zone)


def parse_moment(text: str, zone: tzinfo, field: str, *, is_end: bool = False) -> datetime:
    """An ISO 8601 time or date. A date alone is the start of that day, or its last moment if `is_end`."""
    if written := WRITTEN_MOMENT.fullmatch(text.strip().upper()):
        with suppress(ValueError):
            day = date.fromisoformat(written[1])
            if written[2]:
                clock = time.fromisoformat(LOST_PLUS.sub("+", written[2]))
                moment = datetime.combine(day, clock, clock.tzinfo or zone)
            else:
                moment = (end_of_day if is_end else start_of_day)(day, zone)
            # 9999-12-31 is how many programs say "never".
            return in_range(min(moment, LATEST), field)
    raise ValidationError({field: _("Enter a date such as 2026-03-01 or a time such as 2026-03-01T19:30:00Z.")})


def in_range(moment: datetime, field: str) -> datetime:
    if not EARLIEST <= moment <= LATEST:
        raise ValidationError({field: _("This date is out of range.")})
    return moment.astimezone(UTC)


def refuse_future(moment: datetime, field: str) -> None:
    if in_range(moment, field) > timezone.now() + CLOCK_DRIFT:
        raise ValidationError({field: _("This time is in the future.")})

"""The engine and the derived tables count time in whole microseconds since 1970."""

from datetime import UTC, datetime, timedelta

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
NAIVE_EPOCH = EPOCH.replace(tzinfo=None)
MICROSECOND = timedelta(microseconds=1)


def to_instant(moment: datetime) -> int:
    """A naive time is UTC, as SQLite returns it."""
    return (moment - (EPOCH if moment.tzinfo else NAIVE_EPOCH)) // MICROSECOND


def to_moment(instant: int) -> datetime:
    return EPOCH + instant * MICROSECOND

from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError

from communities.times import parse_moment

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("text", "in_utc"),
    [
        ("2026-03-01", "2026-03-01 05:00"),
        ("2026-03-01T19:30:00Z", "2026-03-01 19:30"),
        (" 2026-03-01t19:30:00.123456789z ", "2026-03-01 19:30"),
        ("2026-03-01T19:30", "2026-03-02 00:30"),
        ("2026-03-01 02:00", "2026-03-01 07:00"),
        ("2026-03-01T19:30:00-02:00", "2026-03-01 21:30"),
        ("2026-03-01 19:30:00 +0200", "2026-03-01 17:30"),
        ("2026-03-01T19:30:00 02:00", "2026-03-01 17:30"),
        ("2026-03-01 19:30:00.5 0530", "2026-03-01 14:00"),
        ("9999-12-31T23:59:59", "9999-12-29 00:00"),
    ],
)
def test_times_are_read_as_programs_write_them(text, in_utc):
    assert f"{parse_moment(text, NEW_YORK, 'at'):%Y-%m-%d %H:%M}" == in_utc


@pytest.mark.parametrize(
    "text", ["", "1701011200", "2026-03-01+02:00", "2026-02-30", "2026-03-01T25:00", "2026-03-01T", "0001-01-01"]
)
def test_anything_else_is_refused_by_name(text):
    with pytest.raises(ValidationError) as refusal:
        parse_moment(text, NEW_YORK, "at")
    assert list(refusal.value.message_dict) == ["at"]

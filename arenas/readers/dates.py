"""Dates and times as people write them. A column settles the order of day and month, never one cell."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone
from functools import cache, lru_cache

from django.utils.translation import gettext as _

from arenas.readers.numbers import is_nothing
from arenas.readers.records import Options, Reading, UnreadableError
from communities.names import name_key

LANGUAGES = ("en", "ru", "uk", "de", "fr", "es", "it", "pt", "nl", "pl", "sv", "da")
FILLERS = {"st", "nd", "rd", "th", "of", "the", "at", "de", "er", "um", "à", "t", "г", "года", "год", "в", "го"}
SERIAL_EPOCH = datetime.fromisoformat("1899-12-30")
CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068, and 69 is 1969

ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII)
CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?= ?[ap]\.?m\b))"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)?"
    r" ?(?P<zone>(?:z|utc|gmt)?(?: ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?$)?)"
)
FIGURES = re.compile(r"(?<![\d?])(\d\d?) ?([-./ ]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d?])")


def parse_date(text: str, order: str = "dmy") -> datetime | None:
    """None for a missing date. A partial one is the start of its known part."""
    try:
        is_whole = ISO.fullmatch(text) and "-00" not in text[:10]
        return datetime.fromisoformat(text) if is_whole else _parse(name_key(text), order)
    except (ValueError, OverflowError):
        raise UnreadableError(_("This is not a date. Write it like 2026-03-01.")) from None


def parse_time(text: str) -> time | None:
    if is_nothing(text):
        return None
    key = re.sub(r"^(\d\d?)[.h](\d\d)$", r"\1:\2", name_key(text))
    with suppress(ValueError, UnreadableError):
        if clock := CLOCK.fullmatch(key):
            return _time_of(clock)
        if CLOCK.search(key) and (moment := parse_date(text)):
            return moment.timetz()
    raise UnreadableError(_("This is not a time of day. Write it like 19:30."))


def default_date(options: Options) -> datetime:
    """For a match whose date is missing."""
    if moment := parse_date(options.date, date_order({options.date: 0}, "", options, Reading(""))):
        return moment
    raise UnreadableError(_("The date is missing."), option="date")


def date_order(lines: Mapping[str, int], column: str, options: Options, reading: Reading) -> str:
    """The order of day, month and year in a column, given each distinct cell and the line where it first is."""
    if options.date_order:
        return options.date_order
    cells = {text: found for text in lines if not ISO.fullmatch(text) and (found := _figures(name_key(text)))}
    readings = {text: _readings(text, found) for text, found in cells.items()}
    readings = {text: each for text, each in readings.items() if each}
    if readings and all(len(each) == 1 for each in readings.values()):
        _note_half_converted(lines, reading)
    orders = [order for order in ("dmy", "mdy", "ymd") if all(order in each for each in readings.values())]
    if not orders:
        first = next(text for text, each in readings.items() if "dmy" not in each)
        other = next((text for text, each in readings.items() if not each.keys() & readings[first].keys()), first)
        message = _("The dates are in different orders: compare “%(other)s” on line %(line)d.")
        raise UnreadableError(
            message % {"other": other, "line": lines[other]}, lines[first], column, first, "date_order"
        )
    for text, each in readings.items():
        if len({each[order] for order in orders}) > 1:
            if "dmy" in orders and all(found[2] == "." for found in cells.values()):
                reading.note(_("Dates with dots are read day first."), lines[text], text, "date_order")
                return "dmy"
            raise UnreadableError(_("The dates read both ways."), lines[text], column, text, "date_order")
    return orders[0]


def _note_half_converted(lines: Mapping[str, int], reading: Reading) -> None:
    """A spreadsheet set to the other order converts 03/04 to the wrong date, and leaves 14/03 as text."""
    converted = [text for text in lines if ISO.fullmatch(text)]
    swappable = [text for text in converted if text[8:10] <= "12"]
    if len(swappable) == len(converted) and (text := next((t for t in swappable if t[5:7] != t[8:10]), None)):
        message = _("A spreadsheet seems to have converted only some dates, and may have swapped their day and month.")
        reading.note(message, lines[text], text)


def _figures(key: str) -> re.Match | None:
    found = FIGURES.search(CLOCK.sub(" ", key))
    return found if found and not re.search(r"[\d?]", found.string[: found.start()]) else None


def _readings(text: str, figures: re.Match) -> dict[str, datetime | None]:
    """The date in each order that makes it one. Only dashes are ever used after a leading two-digit year."""
    readings = {}
    for order in ("dmy", "mdy", "ymd") if figures[2] == "-" and len(figures[1]) == len(figures[4]) else ("dmy", "mdy"):
        with suppress(UnreadableError):
            readings[order] = parse_date(text, order)
    return readings


def _parse(key: str, order: str) -> datetime | None:
    if is_nothing(key) or re.fullmatch(r"[?./ -]+|0+([-./]0+){2}( 00:00(:00)?)?|\?{4}[-./].*", key):
        return None
    if re.fullmatch(r"\d{5}([.,]\d+)?", key):
        return SERIAL_EPOCH + timedelta(seconds=round(float(key.replace(",", ".")) * 86_400))
    if re.fullmatch(r"\d{8}(t\d{4,6}z?)?", key):
        return datetime.fromisoformat(key.upper())
    if re.fullmatch(r"1\d{9}(\d{3})?", key):
        return datetime.fromtimestamp(int(key.ljust(13, "0")) / 1000, UTC)
    clock = CLOCK.search(key)
    day = _day(key.replace(clock[0], " ") if clock else key, order)
    return datetime.combine(day, _time_of(clock)) if clock else day


@lru_cache(maxsize=4096)
def _day(text: str, order: str) -> datetime:
    numbers = re.findall(r"[\d?]+", text)
    month = _month_in([word for word in re.findall(r"[^\W\d]+", text) if word not in FILLERS])
    has_year_first = bool(numbers) and len(numbers[0]) == 4
    if month and len(numbers) == 2:
        year, day = numbers if has_year_first or (order == "ymd" and len(numbers[1]) < 4) else numbers[::-1]
        parts = [year, str(month), day]
    elif has_year_first and len(numbers) <= (1 if month else 3):
        parts = [*numbers, str(month or 1), "1"][:3]
    elif not month and len(numbers) == 2 and len(numbers[1]) == 4:
        parts = [numbers[1], numbers[0], "1"]
    elif not month and len(numbers) == 3:
        parts = [numbers[order.index(part)] for part in "ymd"]
    else:
        raise ValueError
    return _known_start(*parts)


def _known_start(year: str, month: str, day: str) -> datetime:
    if len(year) == 2:
        year = ("19" if int(year) >= CENTURY_PIVOT else "20") + year
    if not month.strip("?0"):
        month = day = "1"
    return datetime.fromisoformat(f"{year}-{int(month):02}-{int(day if day.strip('?0') else 1):02}")


def _month_in(words: list[str]) -> int | None:
    """The month among words that may also name a weekday. "Mar" is Tuesday too, in Spanish."""
    if not words:
        return None
    months, weekdays = _calendar_words()
    named = [word for word in words if len(months.get(word, ())) == 1]
    if len(named) > 1:
        named = [word for word in named if word not in weekdays] or named[-1:]
    if len(named) > 1 or any(word not in weekdays and word not in named for word in words):
        raise ValueError
    return min(months[named[0]]) if named else None


@cache
def _calendar_words() -> tuple[dict[str, set[int]], set[str]]:
    from babel.dates import get_day_names, get_month_names  # slow to import, and most files have figures alone

    months, weekdays = defaultdict(set), set()
    for language in LANGUAGES:
        for width in "wide", "abbreviated":
            for context in "format", "stand-alone":
                for number, name in get_month_names(width, context, language).items():
                    for start in _starts(name, 3):
                        months[start].add(number)
                for name in get_day_names(width, context, language).values():
                    weekdays.update(_starts(name, 2))
    return dict(months), weekdays


def _starts(name: str, shortest: int) -> list[str]:
    word = name_key(name).rstrip(".")
    return [word[:length] for length in range(shortest, len(word) + 1)]


def _time_of(clock: re.Match) -> time:
    hour, zone = int(clock["hour"]), None
    if clock["half"]:
        if hour > 12:
            raise ValueError
        hour = hour % 12 + 12 * (clock["half"] == "p")
    if clock["zone"]:
        offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microsecond, zone)

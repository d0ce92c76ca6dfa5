"""How figures and small ornaments are written on every page: `{% load hall %}`."""

from datetime import datetime
from functools import cache, lru_cache

from django import template
from django.templatetags.static import static
from django.utils.formats import date_format, number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import pgettext

from arenas.models import Arena, League
from arenas.phrases import translated
from ratings.systems.base import round_half_up

register = template.Library()
register.filter(translated)

SERIES_COLOURS = 6
MINUS = "\N{MINUS SIGN}"
# The part of a community's navigation that a page belongs to, by how its URL name begins.
SECTIONS = {
    "board": ("board", "arena", "adjustments"),
    "matches": ("match",),
    "players": ("player", "versus"),
    "games": ("game",),
    "tournaments": ("tournament",),
}


@register.filter
def rating(value: float, digits: int = 0) -> str:
    """Rounded halves up, by default to a whole number."""
    steps = round_half_up(value * 10**digits)
    return (number_format(f"{steps / 10**digits:.{digits}f}") if digits else str(steps)).replace("-", MINUS)


@register.filter
def signed(value: float, digits: int = 0) -> str:
    """+12, −3 or 0."""
    return ("+" if round_half_up(value * 10**digits) > 0 else "") + rating(value, digits)


@register.filter
def change(value: float) -> SafeString:
    """`signed`, in green or red. It is whole, so that one change reads the same on every page."""
    return _coloured(signed(value))


@lru_cache(maxsize=1024)
def _coloured(text: str) -> SafeString:
    return format_html('<span class="change {}">{}</span>', {"+": "up", MINUS: "down"}.get(text[0], "muted"), text)


@register.filter
def score(value: float | None) -> str:
    """As it was typed: 71, not 71.0."""
    if value is None:
        return ""
    text = f"{value:.15g}"
    return (text if "e" in text else number_format(text)).replace("-", MINUS)


@register.filter
def percent(share: float) -> str:
    return f"{round_half_up(share * 100)}%"


@register.filter(expects_localtime=True)
def day(moment: datetime) -> str:
    # Translators: a Django date format, such as "j b Y".
    return date_format(moment, pgettext("date format", "j M Y"))


@register.filter(expects_localtime=True)
def day_and_time(moment: datetime) -> str:
    return f"{day(moment)}, {moment:%H:%M}"


@register.filter
def monogram(name: str) -> SafeString:
    """Initials on a colour that follows from the name."""
    initials = "".join(word[0] for word in name.split() if word[0].isalpha())[:2].upper() or name[:1]
    colour = sum(map(ord, name)) % SERIES_COLOURS + 1
    return format_html('<span class="monogram series-{}" aria-hidden="true">{}</span>', colour, initials)


@register.filter
def league_title(tier: str) -> str:
    return str(League.Tier(tier).label)


@register.filter
def league_badge(tier: str | None) -> str:
    return format_html('<span class="badge {}">{}{}</span>', tier, icon(tier), league_title(tier)) if tier else ""


@register.filter
def section(url_name: str) -> str:
    return next((name for name, starts in SECTIONS.items() if url_name.startswith(starts)), url_name)


@register.simple_tag
def arena_query(arena: Arena) -> str:
    """What a link to a player or to the feed needs so as to stay in this arena."""
    return "" if arena.kind == Arena.Kind.MAIN else f"?arena={arena.slug}"


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """A decorative symbol from `img/icons.svg`."""
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("img/icons.svg"), name)

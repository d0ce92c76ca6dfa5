"""How figures and small ornaments are written on every page: `{% load hall %}`."""

from functools import cache

from django import template
from django.templatetags.static import static
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from arenas.models import League
from arenas.phrases import translated
from ratings.systems.base import round_half_up

register = template.Library()
register.filter(translated)

MINUS = "\N{MINUS SIGN}"
# The part of a community's navigation that a page belongs to, by how its URL name begins.
SECTIONS = {
    "board": ("board", "arena-", "adjustments"),
    "matches": ("match",),
    "players": ("player", "versus"),
    "games": ("game",),
    "tournaments": ("tournament",),
}


@register.filter
def rating(value: float) -> str:
    """A whole number, halves up."""
    return str(round_half_up(value)).replace("-", MINUS)


@register.filter
def signed(value: float, digits: int = 0) -> str:
    """+12, −3 or 0."""
    steps = round_half_up(value * 10**digits)
    size = number_format(f"{abs(steps) / 10**digits:.{digits}f}") if digits else str(abs(steps))
    return ("+" if steps > 0 else MINUS if steps < 0 else "") + size


@register.filter
def change(value: float, digits: int = 0) -> SafeString:
    """`signed`, in green or red."""
    text = signed(value, digits)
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


@register.filter
def league_title(tier: str) -> str:
    return str(League.Tier(tier).label)


@register.filter
def league_badge(tier: str | None) -> str:
    return format_html('<span class="badge {}">{}{}</span>', tier, icon(tier), league_title(tier)) if tier else ""


@register.filter
def section(url_name: str) -> str:
    if url_name == "arena":
        return "board"
    return next((name for name, starts in SECTIONS.items() if url_name.startswith(starts)), url_name)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """A decorative symbol from `img/icons.svg`."""
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("img/icons.svg"), name)

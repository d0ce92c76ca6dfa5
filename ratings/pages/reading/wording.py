"""Promotion hints, league rules and form, in the reader's language."""

from functools import cache

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language, ngettext, pgettext
from django.utils.translation import gettext as _

from ratings.engine.careers import Career
from ratings.engine.ranking import Row
from ratings.systems.rules import Rules


def promotion_hint(row: Row) -> str:
    if row.wins_needed:
        fewest, most = row.wins_needed
        wins = str(most) if fewest == most else f"{fewest}–{most}"
        text = ngettext("~%(wins)s win to the amateur league", "~%(wins)s wins to the amateur league", most)
        return text % {"wins": wins}
    if count := row.matches_to_top:
        text = ngettext("%(count)d match to the top league", "%(count)d matches to the top league", count)
        return text % {"count": count}
    return ""


def ranking_hint(missing: int) -> str:
    text = ngettext("%(count)d more match to be ranked", "%(count)d more matches to be ranked", missing)
    return text % {"count": missing}


def league_rule(tier: str | None, rules: Rules) -> str:
    """What it takes to be in a league, or to leave it."""
    limits = rules.thresholds
    if tier == "top":
        long = _within(limits.long_matches, limits.long_days)
        if not limits.short_matches:
            return _("Regulars: %(long)s.") % {"long": long}
        short = _within(limits.short_matches, limits.short_days)
        return _("Regulars: %(long)s, and %(short)s.") % {"long": long, "short": short}
    if tier == "amateur":
        return _("Play regularly to reach the top league.") if rules.has_top else _("Established players.")
    if tier == "novice":
        return _("Ratings here are still catching up. Wins count duels: larger tables take more.")
    return ""


def rating_label(rules: Rules) -> str:
    """A rating that climbs in steps is a level."""
    return _("Rating") if rules.system.progress(rules.system.start()) is None else _("Level")


def form_pips(career: Career) -> SafeString:
    return _pips(tuple(career.form), get_language())


def _within(matches: int, days: int) -> str:
    period = ngettext("%(count)d day", "%(count)d days", days) % {"count": days}
    text = ngettext("%(count)d match in %(period)s", "%(count)d matches in %(period)s", matches)
    return text % {"count": matches, "period": period}


@cache
def _pips(form: tuple[str, ...], _language: str) -> SafeString:
    words = {"won": pgettext("result", "win"), "drew": pgettext("result", "draw"), "lost": pgettext("result", "loss")}
    label = _("Form, oldest first: %(results)s") % {"results": ", ".join(words[each] for each in form)}
    pips = format_html_join("", '<i class="{}"></i>', zip(form))
    return (
        format_html('<span class="form" role="img" aria-label="{0}" title="{0}">{1}</span>', label, pips)
        if form
        else pips
    )

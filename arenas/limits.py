"""Limits on a community's arenas and tournaments, which forms, the API, the admin and archives share."""

from collections.abc import Iterable
from itertools import accumulate

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.models import Arena, Tournament
from arenas.models.tournaments import MOST_ENTRANTS
from communities.times import EARLIEST, LATEST

MAX_OVERLAPPING_ARENAS = 100  # each may rate every match of its time
MAX_SEASONS_TO_CATCH_UP = 240
MAX_RULE_VERSIONS = 100
MAX_GAMES = 5000  # each has an arena
MONTHS: dict[str, int] = {Arena.Repeat.MONTHLY: 1, Arena.Repeat.QUARTERLY: 3, Arena.Repeat.YEARLY: 12}


def check_arenas(arenas: Iterable[Arena]) -> None:
    """Takes a community's arenas, saved or not. Only seasons and custom arenas matter."""
    arenas = [arena for arena in arenas if arena.kind in (Arena.Kind.SEASON, Arena.Kind.CUSTOM)]
    edges = [(arena.starts_at or EARLIEST, False) for arena in arenas]
    edges += [(arena.ends_at if arena.ends_at and not arena.repeat else LATEST, True) for arena in arenas]
    if max(accumulate(-1 if is_end else 1 for _at, is_end in sorted(edges)), default=0) > MAX_OVERLAPPING_ARENAS:
        message = _("At most %(limit)d seasons and custom arenas can cover the same day.")
        raise ValidationError(message % {"limit": MAX_OVERLAPPING_ARENAS})
    if sum(map(_seasons_due, arenas)) > MAX_SEASONS_TO_CATCH_UP:
        message = _("At most %(limit)d past seasons can be opened at once.")
        raise ValidationError({"starts_at": message % {"limit": MAX_SEASONS_TO_CATCH_UP}})


def check_version_count(count: int) -> None:
    if count > MAX_RULE_VERSIONS:
        message = _("An arena has at most %(limit)d versions of its rules.")
        raise ValidationError({"effective_from": message % {"limit": MAX_RULE_VERSIONS}})


def check_game_count(count: int) -> None:
    if count > MAX_GAMES:
        raise ValidationError({"name": _("A community has at most %(limit)d games.") % {"limit": MAX_GAMES}})


def check_entrant_count(count: int) -> None:
    if count > MOST_ENTRANTS:
        message = _("A tournament has at most %(limit)d entrants.") % {"limit": MOST_ENTRANTS}
        raise ValidationError({"players": message})


def check_table_size(tournament: Tournament) -> None:
    if tournament.is_knockout and tournament.table_size != 2:
        raise ValidationError({"table_size": _("A knockout is for duels.")})


def _seasons_due(season: Arena) -> int:
    if not (season.repeat and season.ends_at):
        return 0
    now = timezone.now()
    months = (now.year - season.ends_at.year) * 12 + now.month - season.ends_at.month
    return max(months, 0) // MONTHS[season.repeat]

"""The list of tournaments, and a tournament's own page."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from arenas.models import Entrant
from arenas.models.tournaments import MOST_ENTRANTS
from arenas.pages.events.frame import player_links, shown_points, tournament_page
from arenas.pages.events.tables import chairs_of
from arenas.pairing import knockout
from arenas.pairing.standings import Standing
from arenas.tournaments.access import tournaments_of
from arenas.tournaments.progress import Progress
from communities.pages.access import community_page, page
from communities.permissions import Actor
from ratings.medals import MedalRow, medal_table
from ratings.tournaments import read_progress
from ratings.winners import read_winners

PAGE_SIZE = 30
# A column's heading, its name in full, and what it means.
TIE_BREAKS = {
    "head_to_head": (_("H2H"), _("Head to head"), _("Points won against those on the same points.")),
    "buchholz": (_("Buch."), _("Buchholz"), _("The sum of the opponents’ points.")),
    "sonneborn_berger": (
        _("SB"),
        _("Sonneborn–Berger"),
        _("The points of the opponents beaten, and half of those drawn with."),
    ),
    "wins": (_("Wins"), _("Wins"), _("Matches won outright.")),
}


@community_page()
def listing(request: HttpRequest, actor: Actor) -> HttpResponse:
    tournaments = tournaments_of(actor.community).order_by("-arena__ends_at", "-id")
    shown = Paginator(tournaments, PAGE_SIZE).get_page(request.GET.get("page"))
    entrants = Entrant.objects.filter(tournament__in=[each.pk for each in shown]).order_by()
    counts = dict(entrants.values_list("tournament").annotate(Count("id")))
    won = read_winners([each.arena for each in shown])
    rows = [(each, counts.get(each.pk, 0), [place.name for place in won.get(each.arena_id, [])]) for each in shown]
    return page(request, actor, "events/list.html", page=shown, rows=rows)


@community_page()
def overview(request: HttpRequest, actor: Actor, tournament: str) -> HttpResponse:
    progress = read_progress(actor.community, tournament)
    medals = medal_table(progress)
    shown = Paginator(medals, MOST_ENTRANTS).get_page(request.GET.get("page"))  # free play is open to anyone
    links = player_links(actor, progress.names | {row.player_id: row.name for row in shown})
    have_played = {row.player_id for row in medals}

    def person(pk: int) -> dict[str, Any]:
        return {"link": links[pk], "is_me": pk == actor.player_id, "has_withdrawn": pk in progress.withdrawn}

    return tournament_page(
        request,
        actor,
        progress,
        "overview",
        medals=[_medal_row(row) | person(row.player_id) for row in shown],
        page=shown,
        yet_to_play=[links[each] for each in progress.names if each not in have_played and not progress.rounds],
        standings=[_standing_row(each) | person(each.player_id) for each in progress.standings],
        tie_breaks=[TIE_BREAKS[name] for name in progress.standings[0].tie_breaks] if progress.rounds else [],
        bracket=_bracket(progress, links) if progress.tournament.is_knockout and progress.rounds else [],
    )


def _medal_row(row: MedalRow) -> dict[str, Any]:
    # Templates print text several times faster than numbers, and a tournament has hundreds of rows.
    return {name: str(count) for name, count in row.counts.items()} | {"rank": str(row.rank or "–")}


def _standing_row(standing: Standing) -> dict[str, Any]:
    points, *tie_breaks = map(shown_points, (standing.points, *standing.tie_breaks.values()))
    return {"rank": str(standing.rank), "points": points, "tie_breaks": tie_breaks, "played": str(standing.played)}


def _bracket(progress: Progress, links: dict[int, str]) -> list[dict[str, Any]]:
    """Every round to the final, with no chairs at a place that is not filled yet."""
    length = knockout.length(progress.sittings)
    drawn = {
        (number, sitting.position): chairs_of(sitting, progress, links)
        for number, sittings in enumerate(progress.sittings, 1)
        for sitting in sittings
    }
    return [
        {
            "title": progress.title_of(number),
            "duels": [drawn.get((number, position)) for position in range(2 ** (length - number))],
        }
        for number in range(1, length + 1)
    ]

"""A round's page, the projector, and what scorers do there."""

from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arenas.models.rounds import Round, Table
from arenas.pages.events.frame import shown_points, tournament_page, url_of
from arenas.pages.events.tables import own_first, shown_tables
from arenas.sheets import as_id
from arenas.tournaments.access import tournament_at
from arenas.tournaments.rounds import report_duel, take_back_round
from communities.pages.access import community_page
from communities.pages.submitting import refusals_as_messages
from communities.permissions import Action, Actor
from ratings.seeding import seed_and_pair
from ratings.tournaments import read_progress

LEADERS_SHOWN = 12
DRAW = "draw"
# The projector's type gets smaller each time that the number of names passes one of these.
CROWDS = 16, 36, 80, 140


@community_page()
def one_round(request: HttpRequest, actor: Actor, tournament: str, number: int) -> HttpResponse:
    progress = read_progress(actor.community, tournament)
    paired = progress.round(number)
    tables = shown_tables(actor, progress, paired)
    tables["tables"] = own_first(tables["tables"])
    return tournament_page(request, actor, progress, "round", round=paired, title=progress.title_of(number), **tables)


@community_page()
def projector(request: HttpRequest, actor: Actor, tournament: str) -> HttpResponse:
    progress = read_progress(actor.community, tournament)
    has_points = not progress.tournament.is_knockout and any(each.played for each in progress.standings)
    crowd = sum(len(progress.names) > most for most in CROWDS)
    has_room = crowd < 3 or progress.all_played
    leaders = progress.standings[:LEADERS_SHOWN] if has_points and has_room else []
    return tournament_page(
        request,
        actor,
        progress,
        "projector",
        leaders=[(each.rank, progress.names[each.player_id], shown_points(each.points)) for each in leaders],
        crowd=crowd,
        **(shown_tables(actor, progress, progress.latest) if progress.latest else {}),
    )


@community_page(Action.SCORE)
@require_POST
def pair(request: HttpRequest, actor: Actor, tournament: str, number: int) -> HttpResponse:
    chosen = tournament_at(actor.community, tournament)
    with refusals_as_messages(request):
        paired = seed_and_pair(actor, chosen, number, leave_unreported="leave_unreported" in request.POST)
        return redirect(url_of(actor, chosen, "tournament-round", paired.number))
    return redirect(url_of(actor, chosen))


@community_page(Action.SCORE)
@require_POST
def take_back(request: HttpRequest, actor: Actor, tournament: str, number: int) -> HttpResponse:
    chosen = tournament_at(actor.community, tournament)
    # After a double tap it has gone already.
    with refusals_as_messages(request), suppress(Round.DoesNotExist):
        take_back_round(actor, chosen, number)
        messages.success(request, _("Round %(number)d is taken back.") % {"number": number})
    return redirect(url_of(actor, chosen))


@community_page(Action.SCORE)
@require_POST
def report(request: HttpRequest, actor: Actor, tournament: str, number: int) -> HttpResponse:
    """The button pressed sends `result` or `forfeit`, as "table winner" or "table draw"."""
    chosen = tournament_at(actor.community, tournament)
    table, _space, winner = request.POST.get("forfeit", request.POST.get("result", "")).partition(" ")
    try:
        with refusals_as_messages(request):
            winner_id = None if winner == DRAW else as_id(winner) or 0
            report_duel(actor, chosen, as_id(table) or 0, winner_id, forfeit="forfeit" in request.POST)
    except Table.DoesNotExist:
        messages.error(request, _("This round has been taken back since you opened it."))
        return redirect(url_of(actor, chosen))
    return redirect(url_of(actor, chosen, "tournament-round", number))

"""What the record form's script and the outbox ask the server for."""

from datetime import datetime
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from arenas.drafts import UNRATED_REASONS
from arenas.games import game_named
from arenas.models import Game
from arenas.models.rounds import Table
from arenas.pages.sheet_fields import read_sheet
from arenas.sheets import OUTSIDE, Sheet, as_id
from arenas.suggestions import find_games, find_players, tournaments_at
from arenas.tournaments.tables import table_of_players, table_title
from communities.models import Membership, Player
from communities.names import clean_name
from communities.pages.access import community_page
from communities.permissions import Action, Actor
from communities.players import player_named
from config.templatetags.hall import signed
from ratings.stakes import Stakes, stakes_of


@community_page(Action.RECORD)
def search(request: HttpRequest, actor: Actor) -> JsonResponse:
    """`?games=` or `?players=`. `exact` has that very name, and `is_free` says whether it could be added."""
    kind = "games" if "games" in request.GET else "players"
    find, named = (find_games, game_named) if kind == "games" else (find_players, player_named)
    try:
        text = clean_name(request.GET.get(kind, ""))
    except ValidationError as error:
        return JsonResponse({"found": [], "is_free": False, "note": error.messages[0]})
    namesake = named(actor.community, text)
    found = sorted(find(actor.community, text), key=lambda each: each != namesake)
    choices = [{"id": str(each.pk), "name": each.name} for each in found]
    exact = choices[0] if namesake in found else None
    return JsonResponse({"found": choices, "exact": exact, "is_free": namesake is None, "note": _why_hidden(namesake)})


@community_page(Action.RECORD)
def preview(request: HttpRequest, actor: Actor) -> JsonResponse:
    """For the form as it stands: what is at stake on each line, and the tournaments it could count in."""
    sheet, is_new = read_sheet(request.POST), "version" not in request.POST
    # The ledger already holds a match that is being corrected, so a forecast would count it twice.
    stakes = stakes_of(actor.community, sheet, _moment(actor, sheet)) if is_new else Stakes()
    by_line = [[each] if (each := stakes.as_typed.get(n)) else [] for n in range(len(sheet.lines))]
    for number in stakes.best:
        by_line[number] = [stakes.best[number], stakes.worst[number]]
    return JsonResponse(
        {
            "stakes": [[signed(change.entry.change) for change in changes] for changes in by_line],
            "note": _note(stakes),
            "tournaments": render_to_string(
                "recording/tournaments.html", tournament_offer(actor, sheet, is_new=is_new)
            ),
        }
    )


@never_cache
def session(request: HttpRequest) -> JsonResponse:
    """Who is signed in, where they may record, and a token: what a device keeps may have outlived all three."""
    user_id = request.user.pk
    memberships = Membership.objects.filter(user=user_id or 0).select_related("community")
    actors = (Actor(each.community, each.role, user_id) for each in memberships)
    communities = [actor.community.get_absolute_url() for actor in actors if actor.can(Action.RECORD)]
    return JsonResponse({"user": str(user_id or ""), "communities": communities, "csrf_token": get_token(request)})


@never_cache
def worker(request: HttpRequest) -> HttpResponse:
    """A service worker controls only addresses below its own, so it cannot be served from /static/."""
    script = Path(str(finders.find("js/recording/worker.js"))).read_bytes()
    return HttpResponse(script, content_type="text/javascript")


def tournament_offer(actor: Actor, sheet: Sheet, *, is_new: bool) -> dict[str, Any]:
    chosen = as_id(sheet.tournament)
    tournaments = [
        each
        for each in tournaments_at(actor.community, _moment(actor, sheet), chosen)
        if each.pk == chosen or not (sheet.game and each.game_id) or each.game_id == as_id(sheet.game)
    ]
    table = _table_of(actor, sheet) if is_new and not chosen and any(each.has_rounds for each in tournaments) else None
    return {
        "tournaments": tournaments,
        "chosen_tournament": chosen,
        "table_title": table and table_title(table),
        "is_outside": sheet.tournament == OUTSIDE,
    }


def _table_of(actor: Actor, sheet: Sheet) -> Table | None:
    game_id, player_ids = as_id(sheet.game), set(filter(None, (as_id(line.player) for line in sheet.lines)))
    if not game_id or len(player_ids) < len(sheet.lines) or sheet.friendly or sheet.teams or sheet.cooperative:
        return None
    return table_of_players(actor.community.pk, game_id, player_ids, _moment(actor, sheet))


def _why_hidden(namesake: Game | Player | None) -> str:
    if isinstance(namesake, Player) and namesake.anonymised:
        return _("%(name)s is anonymised, and is no longer offered.") % {"name": namesake}
    if isinstance(namesake, Player) and namesake.retired:
        return _("%(name)s is retired. An admin can bring them back.") % {"name": namesake}
    return ""


def _moment(actor: Actor, sheet: Sheet) -> datetime:
    try:
        return sheet.moment(actor.community.zone, timezone.now())
    except ValidationError:
        return timezone.now()


def _note(stakes: Stakes) -> str:
    if stakes.unrated:
        return _("This match will not be rated. %(reason)s") % {"reason": UNRATED_REASONS[stakes.unrated]}
    if stakes.as_typed:
        return _("The figures show how this result moves each rating.")
    return _("The figures show each rating’s best and worst case.") if stakes.best else ""

"""Tonight's tables. A suggestion is kept in the page's address, so recording one table does not reseat the rest."""

from collections import Counter
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from arenas.models import Result
from arenas.pages.events.fields import IdsField, NamesField, game_field
from arenas.pages.events.frame import player_links
from arenas.pages.events.tables import own_first, record_query
from arenas.pairing.history import Group
from arenas.sheets import as_id
from arenas.suggestions import PLAYERS_OFFERED, find_players, suggestions_for
from communities.models import Community
from communities.pages.access import community_page, page
from communities.pages.submitting import refusals_on
from communities.permissions import Action, Actor
from communities.players import create_player, player_named
from ratings.tonight import LARGEST_TEAM, MOST_PRESENT, MOST_SIDES, Evening

USUAL_MATCHES = 30


class TonightForm(forms.Form):
    player = IdsField(required=False)
    sides = forms.IntegerField(label=_("Sides at a table"), min_value=2, max_value=MOST_SIDES)
    team_size = forms.IntegerField(label=_("Players on a side"), min_value=1, max_value=LARGEST_TEAM)
    newcomers = NamesField(_("Newcomers, one to a line"), rows=2)

    def __init__(self, data: Any, community: Community) -> None:
        super().__init__(data, initial=_usual_table(community) if data is None else None)
        self.fields["game"] = game_field(community)


@community_page(Action.RECORD)
def tonight(request: HttpRequest, actor: Actor) -> HttpResponse:
    """A `shuffle` asks for tables, and `seating` holds them. With neither, the form is only being searched."""
    if request.method == "POST":
        return _add_newcomers(request, actor)
    query = request.GET
    form = TonightForm(query if "sides" in query else None, actor.community)
    shown: dict[str, Any] = {}
    if form.is_valid() and ("shuffle" in query or "seating" in query):
        with refusals_on(form):
            values, shuffle = form.cleaned_data, as_id(query.get("shuffle", "")) or 0
            evening = Evening(actor.community, values["player"], values["game"])
            if not (tables := _read(query.get("seating", ""), evening)):
                kept = query.copy()
                kept["seating"] = _written(evening.suggest(values["sides"], values["team_size"], shuffle).tables)
                kept["after"] = str(evening.latest_match_id)
                return redirect(f"{request.path}?{kept.urlencode()}")
            shown = _shown(request, actor, evening, tables, values["game"]) | {"next_shuffle": shuffle + 1}
    return page(request, actor, "events/tonight.html", form=form, **_choices(query, actor), **shown)


def _add_newcomers(request: HttpRequest, actor: Actor) -> HttpResponse:
    """Whichever button was pressed, they are ticked, and the rest of the form goes on into the address."""
    form = TonightForm(request.POST, actor.community)
    if form.is_valid():
        with refusals_on(form):
            names, query = form.cleaned_data["newcomers"], request.POST.copy()
            if len(names) > MOST_PRESENT:
                raise ValidationError(gettext("Choose from 2 to %(limit)d players.") % {"limit": MOST_PRESENT})
            for name in names:
                player = player_named(actor.community, name) or create_player(actor, name)
                query.appendlist("player", str(player.pk))
            for name in "newcomers", "csrfmiddlewaretoken":
                query.pop(name, None)
            return redirect(f"{request.path}?{query.urlencode()}")
    return page(request, actor, "events/tonight.html", form=form, **_choices(request.POST, actor))


def _usual_table(community: Community) -> dict[str, int]:
    """The sides and players on a side that its latest matches had most often; of equals, the more recent."""
    latest = list(community.matches.order_by("-played_at", "-id").values_list("id", flat=True)[:USUAL_MATCHES])
    sides: dict[int, Counter[Any]] = {match_id: Counter() for match_id in latest}
    for match_id, seat_id, team in Result.objects.filter(match__in=latest).values_list("match", "id", "team"):
        sides[match_id][team or seat_id] += 1
    shapes = Counter((len(each), max(each.values())) for each in sides.values() if len(each) > 1)
    count, team_size = shapes.most_common(1)[0][0] if shapes else (2, 1)
    return {"sides": min(count, MOST_SIDES), "team_size": min(team_size, LARGEST_TEAM)}


def _written(tables: list[list[Group]]) -> str:
    return "_".join("-".join(".".join(map(str, side)) for side in table) for table in tables)


def _read(text: str, evening: Evening) -> list[list[Group]]:
    """Empty unless it seats those present, each at most once."""
    tables = [
        [tuple(as_id(each) or 0 for each in side.split(".")) for side in table.split("-")] for table in text.split("_")
    ]
    seated = [player_id for table in tables for side in table for player_id in side]
    is_sound = len(evening.names.keys() & seated) == len(seated) and all(1 < len(each) <= MOST_SIDES for each in tables)
    return tables if is_sound else []


def _shown(
    request: HttpRequest, actor: Actor, evening: Evening, tables: list[list[Group]], game_id: int | None
) -> dict[str, Any]:
    links, form = player_links(actor, evening.names), reverse("record", args=[actor.community.slug])
    after, here = as_id(request.GET.get("after", "")) or 0, request.get_full_path()
    resting, shown = dict(links), []
    for table_number, sides in enumerate(tables, 1):
        has_teams = any(len(side) > 1 for side in sides)
        seats = [
            (player_id, gettext("Team %(number)d") % {"number": number} if has_teams else "")
            for number, side in enumerate(sides, 1)
            for player_id in side
        ]
        player_ids = [player_id for player_id, _team in seats]
        may_record = actor.can(Action.SCORE) or actor.player_id in player_ids
        names = [[resting.pop(player_id) for player_id in side] for side in sides]
        shown.append(
            {
                "number": table_number,
                "is_mine": actor.player_id in player_ids,
                "sides": list(zip(names, evening.strengths.chances(sides), strict=True)),
                "match_id": evening.match_between(player_ids, after),
                "record_url": may_record and f"{form}?{record_query(game_id, seats, next=here)}",
            }
        )
    return {"tables": own_first(shown), "resting": list(resting.values()), "arena": evening.strengths.arena}


def _choices(query: QueryDict, actor: Actor) -> dict[str, Any]:
    """Whoever is ticked or has played lately, and what a search has found."""
    ticked = set(IdsField().to_python(query.getlist("player")[: 2 * MOST_PRESENT]))
    likely = suggestions_for(actor).players
    offered = sorted({*likely, *actor.community.players.filter(id__in=ticked)}, key=lambda each: each.sort_key)
    found = find_players(actor.community, query.get("q", ""))
    return {
        "ticked": ticked,
        "offered": [each for each in offered if each not in found],
        "found": found,
        "sought": query.get("q", ""),
        "is_searchable": len(likely) == PLAYERS_OFFERED,
    }

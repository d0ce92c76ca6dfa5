from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from arenas.models import Tournament
from arenas.pages.events.fields import IdsField
from arenas.pages.events.frame import player_links, tournament_page, url_of
from arenas.sheets import as_id
from arenas.suggestions import suggestions_for
from arenas.tournaments.access import may_run, tournament_at
from arenas.tournaments.entrants import enter_players, seed_players, withdraw_player
from communities.pages.access import community_page
from communities.pages.submitting import posted, refusals_on
from communities.permissions import Action, Actor
from ratings.seeding import seeding
from ratings.tournaments import read_progress


class EntrantsForm(forms.Form):
    """Each of the page's three forms sends its own fields."""

    players = IdsField(required=False)
    names = forms.CharField(
        label=_("By name, one to a line"),
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("A name that the community does not know yet becomes a new player."),
    )
    withdraw = IdsField(required=False)
    seeded = IdsField(required=False)


@community_page()
def entrants(request: HttpRequest, actor: Actor, tournament: str) -> HttpResponse:
    chosen = tournament_at(actor.community, tournament)
    form = EntrantsForm(posted(request))
    if form.is_bound:
        actor.require(Action.SCORE)
    if form.is_valid():
        with refusals_on(form):
            _change(actor, chosen, form.cleaned_data, request.POST.getlist("seed"))
            return redirect(url_of(actor, chosen, "tournament-entrants"))
    progress = read_progress(actor.community, tournament)
    links = player_links(actor, progress.names)
    rows = [(pk, progress.names[pk], links[pk], pk in progress.withdrawn) for pk in seeding(chosen) if pk in links]
    likely = suggestions_for(actor).players if may_run(actor, chosen) else []
    return tournament_page(
        request,
        actor,
        progress,
        "entrants",
        form=form,
        rows=rows,
        offered=sorted((each for each in likely if each.pk not in links), key=lambda each: each.name_key),
        ticked=form.cleaned_data.get("players", ()) if form.is_bound else (),
    )


def _change(actor: Actor, tournament: Tournament, values: dict, seeds: list[str]) -> None:
    if values["withdraw"]:
        withdraw_player(actor, tournament, values["withdraw"][0])
    elif values["seeded"]:
        # Of two with the same number, the one who was moved to it gets it.
        typed = [
            (as_id(seed) or was, -was, pk)
            for was, (pk, seed) in enumerate(zip(values["seeded"], seeds, strict=False), 1)
        ]
        seed_players(actor, tournament, [pk for *_, pk in sorted(typed)])
    else:
        enter_players(actor, tournament, values["players"], list(filter(str.strip, values["names"].splitlines())))

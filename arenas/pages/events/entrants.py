from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from arenas.models import Tournament
from arenas.pages.events.fields import IdsField, NamesField
from arenas.pages.events.frame import player_links, tournament_page, url_of
from arenas.suggestions import suggestions_for
from arenas.tournaments.access import may_run, running, tournament_at
from arenas.tournaments.entrants import enter_players, seed_players, withdraw_player
from communities.pages.access import community_page
from communities.pages.submitting import posted, refusals_on
from communities.permissions import Action, Actor
from ratings.seeding import seed_and_pair, seeding
from ratings.tournaments import read_progress


class EntrantsForm(forms.Form):
    """The page is one form, so whichever button is pressed, all that was typed is saved."""

    players = IdsField(required=False)
    names = NamesField(_("By name, one to a line"), rows=3)
    withdraw = IdsField(required=False)
    seeded = IdsField(required=False)  # the entrants, in the order shown
    seed = IdsField(required=False)  # the number beside each

    def wanted_order(self) -> list[int]:
        """Of two with the same number, the one who was moved to it gets it."""
        rows = zip(self.cleaned_data["seeded"], self.cleaned_data["seed"], strict=False)
        return [pk for *_, pk in sorted((seed or was, -was, pk) for was, (pk, seed) in enumerate(rows, 1))]

    def has_moved_seeds(self) -> bool:
        return self.is_bound and self.wanted_order() != self.cleaned_data["seeded"]


@community_page()
def entrants(request: HttpRequest, actor: Actor, tournament: str) -> HttpResponse:
    chosen = tournament_at(actor.community, tournament)
    form = EntrantsForm(posted(request))
    if form.is_bound:
        actor.require(Action.SCORE)
    if form.is_valid():
        with refusals_on(form), running(actor, chosen) as current:
            _save_seeds(actor, current, form, is_asked="save_seeds" in request.POST)
            values = form.cleaned_data
            if values["players"] or values["names"]:
                enter_players(actor, current, values["players"], values["names"])
            if values["withdraw"]:
                withdraw_player(actor, current, values["withdraw"][0])
            if "pair" in request.POST:
                return redirect(url_of(actor, chosen, "tournament-round", seed_and_pair(actor, current, 1).number))
            return redirect(url_of(actor, chosen, "tournament-entrants"))
    progress = read_progress(actor.community, tournament)
    links = player_links(actor, progress.names)
    order = [pk for pk in seeding(chosen) if pk in links]
    typed = [pk for pk in form.wanted_order() if pk in links] if form.has_moved_seeds() else []
    seeds = {pk: seed for seed, pk in enumerate(dict.fromkeys(typed + order), 1)}
    likely = suggestions_for(actor).players if may_run(actor, chosen) else []
    return tournament_page(
        request,
        actor,
        progress,
        "entrants",
        form=form,
        rows=[(pk, progress.names[pk], links[pk], pk in progress.withdrawn, seeds[pk]) for pk in order],
        offered=sorted((each for each in likely if each.pk not in links), key=lambda each: each.sort_key),
        ticked=IdsField().to_python(request.POST.getlist("players")),
    )


def _save_seeds(actor: Actor, tournament: Tournament, form: EntrantsForm, *, is_asked: bool) -> None:
    """Untouched seeds are left as they are now, unless Save seeds was pressed to stop them following the ratings."""
    if not (form.has_moved_seeds() or (is_asked and tournament.seed_by_rating)):
        return
    stored, shown = seeding(tournament), form.cleaned_data["seeded"]
    still_in = set(stored).intersection(shown)
    wanted, before, now = ([pk for pk in each if pk in still_in] for each in (form.wanted_order(), shown, stored))
    if not (tournament.seed_by_rating or tournament.rounds.exists()) and now not in (before, wanted):
        message = _("Someone changed the seeds while you were editing. The list is in their order, with your numbers.")
        raise ValidationError([message, _("Save again to replace theirs with yours.")])
    seed_players(actor, tournament, wanted)

"""Opening, changing and finishing a tournament."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from arenas.models import Arena, Tournament
from arenas.models.tournaments import LARGEST_TABLE, MOST_ROUNDS
from arenas.pages.events.fields import game_field
from arenas.pages.events.frame import url_of
from arenas.tournaments.access import tournament_at
from arenas.tournaments.organising import create_tournament, finish_tournament, starts_level, update_tournament
from arenas.tournaments.progress import Progress
from communities.models import Community
from communities.pages.access import community_page, page
from communities.pages.editing import under_write_lock
from communities.pages.submitting import posted, refusals_as_messages, refusals_on
from communities.permissions import Action, Actor
from ratings.pages.arena_details import ArenaForm

Format = Tournament.Format
FORMATS = [
    (Format.FREE, _("Free play: anyone plays anyone, and the medals decide")),
    (Format.SWISS, _("Swiss: a few rounds, in which equals meet")),
    (Format.ROUND_ROBIN, _("Round robin: everyone meets everyone")),
    (Format.KNOCKOUT, _("Knockout: seeded duels, and the loser is out")),
]


class PlayForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices=FORMATS, initial=Format.FREE, widget=forms.RadioSelect)
    table_size = forms.TypedChoiceField(
        label=_("Players at a table"),
        choices=[(size, size) for size in range(2, LARGEST_TABLE + 1)],
        coerce=int,
        initial=2,
    )
    planned_rounds = forms.IntegerField(
        label=_("Number of rounds"),
        required=False,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text=_("Optional. In Swiss duels, 4 rounds find a winner among 16 players, and 5 among 32."),
    )
    seed_by_rating = forms.BooleanField(
        label=_("Seed by rating"),
        required=False,
        initial=True,
        help_text=_("Otherwise the order of the entrants’ list counts."),
    )
    start_level = forms.BooleanField(
        label=_("Start level, at 1000"),
        required=False,
        help_text=_(
            "Under catch-up Elo, ratings otherwise start at 0, which rewards playing a lot as well as winning."
        ),
    )


class TournamentForm(ArenaForm):
    def __init__(self, data: Any, community: Community, tournament: Tournament | None = None) -> None:
        super().__init__(data, community, Arena.Kind.TOURNAMENT, tournament.arena if tournament else None)
        self.fields["starts_at"].required = self.fields["ends_at"].required = True
        self.fields["ends_at"].help_text = _(
            "If play is still under way when it ends, the tournament goes on until you finish it."
        )
        self.fields["game"] = game_field(community, _("With a game chosen, a duel’s result takes one tap."))
        self.fields.update(PlayForm().fields)
        if tournament:
            self.initial = {**self.initial, **vars(tournament), "game": tournament.game_id}
            self.initial["start_level"] = starts_level(tournament.arena)
            self.fields["format"].disabled = self.fields["table_size"].disabled = tournament.rounds.exists()
        elif not self.is_bound:
            self.initial = dict.fromkeys(["starts_at", "ends_at"], timezone.localdate())

    def details(self) -> dict[str, Any]:
        details = super().details() | {name: self.cleaned_data[name] for name in PlayForm.base_fields}
        details.pop("game", None)
        return details | {"game_id": self.cleaned_data["game"]}


@community_page(Action.ADMINISTER)
def new(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = TournamentForm(posted(request), actor.community)
    if form.is_valid():
        with refusals_on(form):
            tournament = create_tournament(actor, system=form.cleaned_data["system"], **form.details())
            return redirect(url_of(actor, tournament, "tournament-entrants"))
    return page(request, actor, "events/form.html", form=form)


@community_page(Action.ADMINISTER)
def edit(request: HttpRequest, actor: Actor, tournament: str) -> HttpResponse:
    chosen = tournament_at(actor.community, tournament)
    form = TournamentForm(posted(request), actor.community, chosen)
    if form.is_valid():
        with refusals_on(form):
            update_tournament(actor, chosen, **form.details())
            messages.success(request, gettext("The tournament is saved."))
            return redirect(url_of(actor, chosen))
    return page(request, actor, "events/form.html", form=form, arena=chosen.arena)


@community_page(Action.ADMINISTER)
@under_write_lock
def finish(request: HttpRequest, actor: Actor, tournament: str) -> HttpResponse:
    chosen = tournament_at(actor.community, tournament)
    progress = Progress(chosen)
    # What the page warned of comes back, so that a round paired since is asked about too.
    unplayed = (
        f"{len(progress.rounds)}:{progress.open_tables}" if progress.open_tables or progress.has_rounds_left else ""
    )
    if request.method != "POST" or unplayed not in ("", request.POST.get("unplayed")):
        return page(request, actor, "events/finish.html", arena=chosen.arena, progress=progress, unplayed=unplayed)
    with refusals_as_messages(request):
        finish_tournament(actor, chosen)
    return redirect(url_of(actor, chosen))

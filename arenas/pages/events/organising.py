"""Opening, changing and finishing a tournament."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from arenas.games import create_game, game_named
from arenas.models import Arena, Game, Tournament
from arenas.models.tournaments import LARGEST_TABLE, MOST_ROUNDS
from arenas.pages.events.fields import game_field
from arenas.pages.events.frame import url_of
from arenas.tournaments.access import tournament_at
from arenas.tournaments.organising import create_tournament, finish_tournament, starts_level, update_tournament
from arenas.tournaments.progress import Progress
from communities.models import Community
from communities.names import NAME_LENGTH, clean_name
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


class NewGameForm(forms.Form):
    new_game = forms.CharField(
        label=_("New game"),
        required=False,
        max_length=NAME_LENGTH,
        help_text=_("It takes the place of the game chosen above."),
    )
    low_wins = forms.BooleanField(label=_("Lowest score wins"), required=False)


class TournamentForm(ArenaForm):
    def __init__(self, data: Any, community: Community, tournament: Tournament | None = None) -> None:
        super().__init__(data, community, Arena.Kind.TOURNAMENT, tournament.arena if tournament else None)
        self.is_new = tournament is None
        self.fields["starts_at"].required = self.fields["ends_at"].required = True
        self.fields["ends_at"].help_text = _("Rounds that are under way at midnight go on until you finish them.")
        self.fields["game"] = game_field(community, _("With a game chosen, a duel’s result takes one tap."))
        self.fields.update(NewGameForm().fields | PlayForm().fields)
        if tournament:
            self.initial = {**self.initial, **vars(tournament), "game": tournament.game_id}
            self.initial["start_level"] = starts_level(tournament.arena)
            self.fields["format"].disabled = self.fields["table_size"].disabled = tournament.rounds.exists()
        else:
            # Today is only a suggestion, which must not follow the clock as a stored value would.
            self.initial = dict.fromkeys(["starts_at", "ends_at"], timezone.localdate())
            for name in self.initial:
                self.fields[name].bound_field_class = forms.BoundField

    @property
    def changes(self) -> dict[str, Any]:
        return self.cleaned_data if self.is_new else super().changes

    def details_with_game(self, actor: Actor) -> dict[str, Any]:
        """Adds the game if it is new, so call it inside the write."""
        details = {name: value for name, value in self.details().items() if name not in NewGameForm.base_fields}
        if "game" in details:
            details["game_id"] = details.pop("game")
        if self.cleaned_data["new_game"]:
            details["game_id"] = self._typed_game(actor).pk
        return details

    def _typed_game(self, actor: Actor) -> Game:
        name, low_wins = clean_name(self.cleaned_data["new_game"], "new_game"), self.cleaned_data["low_wins"]
        game = game_named(actor.community, name) or create_game(actor, name, low_wins=low_wins)
        if low_wins and not game.low_wins:
            message = gettext("%(name)s is already a game here, and its highest score wins.")
            raise ValidationError({"new_game": message % {"name": game.name}})
        return game


@community_page(Action.ADMINISTER)
@under_write_lock
def new(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = TournamentForm(posted(request), actor.community)
    if form.is_valid():
        with refusals_on(form):
            tournament = create_tournament(actor, system=form.cleaned_data["system"], **form.details_with_game(actor))
            return redirect(url_of(actor, tournament, "tournament-entrants"))
    return page(request, actor, "events/form.html", form=form)


@community_page(Action.ADMINISTER)
@under_write_lock
def edit(request: HttpRequest, actor: Actor, tournament: str) -> HttpResponse:
    chosen = tournament_at(actor.community, tournament)
    form = TournamentForm(posted(request), actor.community, chosen)
    if form.is_valid():
        with refusals_on(form):
            update_tournament(actor, chosen, **form.details_with_game(actor))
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

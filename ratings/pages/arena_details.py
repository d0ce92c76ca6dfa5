"""Opening, changing and deleting seasons and custom arenas."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from arenas.configuring import DETAILS, create_arena, delete_arena, update_arena
from arenas.models import Arena
from arenas.rulebooks import RuleChange
from communities.models import Community
from communities.names import NAME_LENGTH
from communities.pages.access import community_page, page
from communities.pages.editing import EditForm, under_write_lock
from communities.pages.submitting import refusals_on
from communities.permissions import Action, Actor
from communities.times import end_of_day, start_of_day
from ratings.systems import DEFAULT_SYSTEM, SYSTEMS

DATE = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class ArenaForm(EditForm):
    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH)
    system = forms.ChoiceField(
        label=_("Rating system"),
        choices=[(key, _(system.title)) for key, system in SYSTEMS.items()],
        initial=DEFAULT_SYSTEM,
        help_text=_("You can tune it, or change it, once the arena is open."),
    )
    starts_at = forms.DateField(label=_("First day"), required=False, widget=DATE)
    ends_at = forms.DateField(label=_("Last day"), required=False, widget=DATE)
    repeat = forms.ChoiceField(
        label=_("Repeat"),
        choices=[("", _("Never")), *Arena.Repeat.choices],
        required=False,
        help_text=_("The next season opens by itself, with the same rules. With no last day, this one lasts a period."),
    )
    min_sides = forms.IntegerField(label=_("Fewest sides"), required=False, min_value=2)
    max_sides = forms.IntegerField(label=_("Most sides"), required=False, min_value=2)
    games = forms.TypedMultipleChoiceField(
        label=_("Games"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Choose none to count every game."),
    )
    min_matches = forms.IntegerField(
        label=_("Matches needed to be ranked"),
        required=False,
        min_value=0,
        help_text=_("Players with fewer are listed below the others, without a rank."),
    )

    def __init__(self, data: Any, community: Community, kind: str, arena: Arena | None = None) -> None:
        super().__init__(data)
        self.zone = community.zone
        offered = DETAILS[kind] | (set() if arena else {"system"})
        self.fields = {name: field for name, field in self.fields.items() if name in offered}
        if "games" in offered:
            self.fields["games"].choices = list(community.games.order_by("sort_key", "id").values_list("id", "name"))  # type: ignore[attr-defined]
        if arena:
            self.initial = {name: self._shown(arena, name) for name in self.fields}

    def details(self) -> dict[str, Any]:
        """Only what was changed, so that a time of day set through the API survives an edit here."""
        details = {name: value for name, value in self.changes.items() if name != "system"}
        for name, bound in ("starts_at", start_of_day), ("ends_at", end_of_day):
            if details.get(name):
                details[name] = bound(details[name], self.zone)
        if "min_matches" in details:
            details["min_matches"] = details["min_matches"] or 0
        return details

    def _shown(self, arena: Arena, name: str) -> Any:
        if name == "games":
            return list(arena.games.values_list("id", flat=True))
        value = getattr(arena, name)
        return value.astimezone(self.zone).date() if value and name.endswith("_at") else value


@community_page(Action.ADMINISTER)
def new(request: HttpRequest, actor: Actor) -> HttpResponse:
    kind = Arena.Kind.CUSTOM if request.GET.get("kind") == Arena.Kind.CUSTOM else Arena.Kind.SEASON
    form = ArenaForm(request.POST or None, actor.community, kind)
    if form.is_valid():
        with refusals_on(form):
            arena = create_arena(actor, kind, RuleChange(form.cleaned_data["system"]), **form.details())
            return redirect("arena", actor.community.slug, arena.slug)
    return page(request, actor, "ratings/rules/new.html", form=form, kind=kind)


@community_page(Action.ADMINISTER)
@under_write_lock
def edit(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    chosen = _with_details(actor, arena)
    form = ArenaForm(request.POST or None, actor.community, chosen.kind, chosen)
    if form.is_valid():
        with refusals_on(form):
            update_arena(actor, chosen, **form.details())
            messages.success(request, gettext("The arena is saved."))
            return redirect("arena", actor.community.slug, chosen.slug)
        chosen.refresh_from_db()
    return page(request, actor, "ratings/rules/details.html", form=form, arena=chosen)


@community_page(Action.ADMINISTER)
def delete(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    chosen = _with_details(actor, arena)
    if request.method != "POST":
        return page(request, actor, "ratings/rules/delete.html", arena=chosen)
    delete_arena(actor, chosen)
    messages.success(request, gettext("The arena is deleted. Its matches are kept."))
    return redirect("arenas", actor.community.slug)


def _with_details(actor: Actor, slug: str) -> Arena:
    arena = actor.community.arenas.get(slug=slug)
    if not DETAILS[arena.kind]:
        raise Http404
    return arena

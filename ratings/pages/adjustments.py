from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from arenas.adjustments import add_adjustment, delete_adjustment
from communities.models import Community, Player
from communities.pages.access import community_page, page
from communities.pages.submitting import refusals_on
from communities.permissions import Action, Actor
from communities.players import player_named
from communities.times import start_of_day
from ratings.pages.arena_details import DATE

MOST_SUGGESTED_NAMES = 500


class AdjustmentForm(forms.Form):
    player = forms.CharField(label=_("Player"), widget=forms.TextInput({"list": "player-names", "autocomplete": "off"}))
    amount = forms.FloatField(label=_("Amount"), help_text=_("Negative for a penalty."))
    at = forms.DateField(label=_("Date"), required=False, widget=DATE, help_text=_("Leave it empty for now."))
    reason = forms.CharField(label=_("Reason"), max_length=200, help_text=_("Shown with the player's history."))

    def __init__(self, data: Any, community: Community) -> None:
        super().__init__(data)
        self.community = community

    def clean_player(self) -> Player:
        if player := player_named(self.community, self.cleaned_data["player"]):
            return player
        raise ValidationError(gettext("There is no such player in this community."))


@community_page(Action.ADMINISTER)
def adjustments(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    community = actor.community
    chosen = community.arenas.get(slug=arena)
    form = AdjustmentForm(request.POST or None, community)
    if form.is_valid():
        typed = form.cleaned_data
        with refusals_on(form):
            at = typed["at"] and start_of_day(typed["at"], community.zone)
            add_adjustment(actor, chosen, typed["player"].pk, typed["amount"], typed["reason"], at)
            messages.success(request, gettext("The adjustment is made."))
            return redirect("adjustments", community.slug, chosen.slug)
    made = chosen.adjustments.select_related("player", "author").order_by("-at", "-id")
    return page(
        request,
        actor,
        "ratings/rules/adjustments.html",
        arena=chosen,
        form=form,
        names=community.players.order_by("sort_key", "id").values_list("name", flat=True)[:MOST_SUGGESTED_NAMES],
        made=Paginator(made, 50).get_page(request.GET.get("page")),
    )


@community_page(Action.ADMINISTER)
@require_POST
def delete(request: HttpRequest, actor: Actor, arena: str, pk: int) -> HttpResponse:
    # From an old tab, someone else may have removed it already.
    if adjustment := actor.community.arenas.get(slug=arena).adjustments.filter(pk=pk).first():
        delete_adjustment(actor, adjustment)
    messages.success(request, gettext("The adjustment is removed. The audit log can bring it back."))
    return redirect("adjustments", actor.community.slug, arena)

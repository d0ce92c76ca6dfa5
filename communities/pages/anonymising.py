"""Anonymising a player, with a tick for each text that holds a part of the name."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy

from communities.digests import PartDigests
from communities.names import NAME_LENGTH
from communities.pages.access import community_page, page
from communities.pages.forms import TypedConfirmationForm
from communities.pages.submitting import posted
from communities.permissions import Action, Actor
from ratings.anonymising import anonymise_player, mentions_of

MAX_MENTIONS_SHOWN = 500  # on one page


class OtherNameForm(forms.Form):
    also = forms.CharField(
        label=gettext_lazy("Look for another name too"),
        max_length=NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text=gettext_lazy("A nickname or another spelling."),
    )


@community_page(Action.ADMINISTER)
def anonymise(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """Searching and paging are POSTs too, which keeps the name out of addresses and logs."""
    player = actor.community.players.get(pk=pk)
    search = OtherNameForm(posted(request))
    also = search.cleaned_data["also"] if search.is_valid() else ""
    ticked, listed = request.POST.getlist("erase"), request.POST.get("listed", "").split()
    mentions = mentions_of(player, also)
    shown = Paginator(mentions, MAX_MENTIONS_SHOWN).get_page(request.POST.get("page") or request.POST.get("shown_page"))
    is_listing = "page" in request.POST or (also and also != request.POST.get("searched"))
    form = TypedConfirmationForm(None if is_listing else posted(request), player.name)
    if form.is_valid() and search.is_valid():
        is_self = player.user_id == actor.user_id
        player = anonymise_player(actor, player, ticked, also)
        messages.success(request, gettext("The player is now %(name)s.") % {"name": player.name})
        if is_self and not Actor.person(actor.community, actor.user_id).can(Action.ADMINISTER):
            return redirect("account")
        if any(each.key not in listed for each in mentions):
            messages.warning(request, gettext("There are more texts with the name than you were shown."))
            return redirect("player-anonymise", actor.community.slug, pk)
        return redirect("player-edit", actor.community.slug, pk)
    rows = [(each, each.key in ticked if each.key in listed else each.is_own) for each in shown]
    context: dict[str, Any] = {
        "player": player,
        "form": form,
        "search": search,
        "searched": also,
        "page": shown,
        "rows": rows,
    }
    context["needs_name"] = player.anonymised and not PartDigests(player).lengths
    return page(request, actor, "communities/player_anonymise.html", **context)

"""From an invitation, through sign-up, to "which player are you?"."""

import re
from typing import Any

from allauth.account.views import SignupView
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from communities import claims
from communities.invitations import accept_invitation, has_something_for
from communities.models.invitations import Invitation
from communities.pages.access import community_page, page
from communities.pages.forms import ChoiceForm, NameForm
from communities.pages.listing import searched
from communities.pages.submitting import refusals_as_messages, refusals_on
from communities.permissions import Action, Actor


@never_cache
def join(request: Any, secret: str) -> HttpResponseBase:
    """Opening it writes nothing, as a chat app that previews the link opens it too."""
    invitation = Invitation.objects.with_secret(secret)
    if invitation is None:
        return render(request, "communities/join_expired.html", status=404)
    if not request.user.is_authenticated:
        request.invitation = invitation
        return SignupView.as_view(template_name="communities/join.html", extra_context={"invitation": invitation})(
            request
        )
    if invitation.community is None:
        return redirect("found")
    if request.method != "POST" and has_something_for(request.user, invitation):
        return render(request, "communities/join.html", {"invitation": invitation})
    if request.method == "POST":
        with refusals_as_messages(request):
            accept_invitation(request.user, invitation)
    return redirect("claim", invitation.community.slug)


def sign_up(request: HttpRequest) -> HttpResponseBase:
    """Someone who went from an invitation to "Sign in", and then found that they have no account, gets back to it."""
    if found := re.fullmatch(r"/join/(\w+)/", request.GET.get("next", "")):
        return redirect("join", found[1])
    return SignupView.as_view()(request)


@community_page(Action.RECORD)
def claim(request: HttpRequest, actor: Actor) -> HttpResponse:
    if actor.player_id:
        return redirect(actor.community)
    newcomer = NameForm(request.POST if "name" in request.POST else None)
    if newcomer.is_valid():
        with refusals_on(newcomer):
            return _welcome(request, actor, claims.join_as_new_player(actor, newcomer.cleaned_data["name"]).name)
    elif player := ChoiceForm(request.POST, actor.community.players.all()).chosen:
        with refusals_as_messages(request):
            if claims.claim_player(actor, player) is None:
                return _welcome(request, actor, player.name)
        return redirect("claim", actor.community.slug)
    return page(
        request,
        actor,
        "communities/claim.html",
        newcomer=newcomer,
        needs_approval=claims.needs_approval(actor),
        **searched(request, claims.claimable_players(actor.community)),
    )


@community_page(Action.RECORD)
@require_POST
def withdraw_claim(request: HttpRequest, actor: Actor) -> HttpResponse:
    if own := ChoiceForm(request.POST, actor.community.claims.filter(user=actor.user_id)).chosen:
        claims.reject_claim(actor, own)
    return redirect(actor.community)


def _welcome(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    messages.success(request, _("Welcome. You play here as %(name)s.") % {"name": name})
    return redirect(actor.community)

"""Making and revoking API tokens. The answer to the form is the only place where a token is ever shown."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from communities.models import Membership, Role
from communities.models.tokens import Token
from communities.names import NAME_LENGTH
from communities.pages.access import community_page, page
from communities.pages.links import full_url
from communities.pages.submitting import posted, refusals_on
from communities.permissions import Action, Actor
from communities.tokens import create_bot_token, create_personal_token, revoke_token

API_ROOT = "/api/v1/communities/"
REVOKED = _("The token no longer works.")


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("What is it for?"), max_length=NAME_LENGTH, help_text=_("For example: my phone, or the chat bot.")
    )
    acts_as = forms.ChoiceField(
        label=_("It acts as"),
        choices=[("person", _("Me")), ("bot", _("A bot, under its own name"))],
        initial="person",
        widget=forms.RadioSelect,
    )
    role = forms.TypedChoiceField(
        label=_("Highest role"), coerce=int, help_text=_("A token never does more than you may do at the time.")
    )

    def __init__(self, data: Any, highest_role: int, *, offers_bot: bool) -> None:
        super().__init__(data)
        role: Any = self.fields["role"]
        role.choices = [choice for choice in Role.choices if choice[0] <= highest_role]
        role.initial = min(highest_role, Role.SCORER.value)
        if not offers_bot:
            del self.fields["acts_as"]


@community_page(Action.RECORD)
@never_cache
def community_tokens(request: Any, actor: Actor) -> HttpResponse:
    form = TokenForm(posted(request), actor.role, offers_bot=actor.can(Action.ADMINISTER))
    context = {}
    if form.is_valid():
        name, role = form.cleaned_data["name"], form.cleaned_data["role"]
        with refusals_on(form):
            if form.cleaned_data.get("acts_as") == "bot":
                token, secret = create_bot_token(actor, name, role)
            else:
                token, secret = create_personal_token(request.user.pk, name, role, actor.community)
            context = _reveal(request, token, secret, f"{API_ROOT}{actor.community.slug}/arenas/main/leaderboard/")
    tokens = _listed(_tokens_at(actor))
    return page(request, actor, "communities/tokens.html", form=form, tokens=tokens, **context)


@community_page(Action.RECORD)
@require_POST
def revoke_community_token(request: Any, actor: Actor, pk: int) -> HttpResponse:
    revoke_token(_tokens_at(actor).get(pk=pk), request.user.pk)
    messages.success(request, REVOKED)
    return redirect("tokens", actor.community.slug)


@login_required
@never_cache
def account_tokens(request: Any) -> HttpResponse:
    form = TokenForm(posted(request), Role.OWNER, offers_bot=False)
    context = {}
    if form.is_valid():
        with refusals_on(form):
            token, secret = create_personal_token(request.user.pk, **form.cleaned_data)
            context = _reveal(request, token, secret, f"{API_ROOT}?mine=true")
    tokens = _listed(request.user.tokens.all())
    return render(request, "communities/tokens.html", {"form": form, "tokens": tokens, **context})


@login_required
@require_POST
def revoke_account_token(request: Any, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(request.user.tokens, pk=pk), request.user.pk)
    messages.success(request, REVOKED)
    return redirect("account-tokens")


def _tokens_at(actor: Actor) -> QuerySet[Token]:
    """One's own that work here and, for an admin, the community's bots."""
    own = Q(owner=actor.user_id) & (Q(community=actor.community) | Q(community=None))
    bots = Q(community=actor.community, is_bot=True)
    return Token.objects.filter(own | bots if actor.can(Action.ADMINISTER) else own).exclude(
        barred_from=actor.community
    )


def _listed(tokens: QuerySet[Token]) -> QuerySet[Token]:
    owners_role = Membership.objects.filter(community=OuterRef("community"), user=OuterRef("owner")).values("role")
    return tokens.annotate(owners_role=Subquery(owners_role)).select_related("owner", "community").order_by("-id")


def _reveal(request: HttpRequest, token: Token, secret: str, path: str) -> dict[str, Any]:
    return {"made": token, "secret": secret, "example_url": full_url(path, request)}

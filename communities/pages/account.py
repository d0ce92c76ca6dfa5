"""A person's own pages: their account, and founding a community."""

from typing import Any

from allauth.account import views as allauth_views
from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from communities.founding import found_community
from communities.members import delete_account
from communities.models import Role
from communities.names import sort_key
from communities.pages.forms import FoundingForm, TypedConfirmationForm
from communities.pages.submitting import posted, refusals_on


@login_required
def account(request: Any) -> HttpResponse:
    players = {player.community_id: player for player in request.user.players.all()}
    memberships = sorted(
        request.user.memberships.select_related("community"), key=lambda each: sort_key(each.community.name)
    )
    rows = [(membership, players.get(membership.community_id)) for membership in memberships]
    context = {"rows": rows, "owner": Role.OWNER, "mail_enabled": settings.MAIL_ENABLED}
    return render(request, "communities/account.html", context)


@login_required
@reauthentication_required
def delete(request: Any) -> HttpResponse:
    form = TypedConfirmationForm(posted(request), request.user.username)
    if form.is_valid():
        with refusals_on(form):
            delete_account(request.user)
            logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("home")
    owned = request.user.memberships.filter(role=Role.OWNER).select_related("community")
    return render(request, "communities/account_delete.html", {"form": form, "owned": owned})


@login_required
def found(request: Any) -> HttpResponse:
    form = FoundingForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            community = found_community(request.user, **form.cleaned_data)
            return redirect("manage", community.slug)
    return render(request, "communities/found.html", {"form": form})


def reset_password(request: HttpRequest) -> HttpResponse:
    if settings.MAIL_ENABLED:
        return allauth_views.password_reset(request)
    return render(request, "account/password_reset_by_operator.html")


def change_email(request: HttpRequest) -> HttpResponse:
    if not settings.MAIL_ENABLED:
        raise Http404
    return allauth_views.email(request)

"""The hub for a community's admins, its settings, and its end."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from communities.founding import SETTINGS, delete_community, update_community
from communities.invitations import open_invitations
from communities.pages.access import community_page, page
from communities.pages.editing import under_write_lock
from communities.pages.forms import CommunityForm, TypedConfirmationForm
from communities.pages.lookalikes import lookalikes
from communities.pages.submitting import posted, refusals_on
from communities.permissions import Action, Actor


@community_page(Action.ADMINISTER)
def hub(request: HttpRequest, actor: Actor) -> HttpResponse:
    community = actor.community
    counts = {
        "members": community.memberships.count(),
        "players": community.players.count(),
        "invitations": open_invitations(community).count(),
    }
    return page(
        request,
        actor,
        "communities/manage.html",
        counts=counts,
        has_matches=community.matches.exists(),
        lookalikes=lookalikes(community),
    )


@community_page(Action.ADMINISTER)
@under_write_lock
def settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = CommunityForm(posted(request), initial=model_to_dict(actor.community, SETTINGS))
    if form.is_valid():
        with refusals_on(form):
            community = update_community(actor, **form.changes)
            messages.success(request, _("Settings saved."))
            return redirect("community-settings", community.slug)
    return page(request, actor, "communities/settings.html", form=form)


@community_page(Action.OWN)
def delete(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = TypedConfirmationForm(posted(request), actor.community.slug)
    if form.is_valid():
        delete_community(actor)
        messages.success(request, _("%(name)s is deleted.") % {"name": actor.community.name})
        return redirect("account")
    return page(request, actor, "communities/delete.html", form=form, matches=actor.community.matches.count())

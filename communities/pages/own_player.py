"""What a member does to their own player: rename it, or say "not me"."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from communities.claims import unlink_player
from communities.models import Player
from communities.pages.access import community_page, page
from communities.pages.editing import under_write_lock
from communities.pages.forms import ChoiceForm, RenameForm
from communities.pages.submitting import posted, refusals_on
from communities.permissions import Action, Actor
from communities.players import update_player


@community_page(Action.RECORD)
@under_write_lock
def rename(request: HttpRequest, actor: Actor) -> HttpResponse:
    player = _own_player(request, actor)
    if player is None:
        return redirect("claim", actor.community.slug)
    form = RenameForm(posted(request), initial={"name": player.name})
    if form.is_valid():
        with refusals_on(form):
            update_player(actor, player, **form.changes)
            messages.success(request, _("Player saved."))
            return redirect("player", actor.community.slug, player.pk)
    return page(request, actor, "communities/own_player.html", player=player, form=form)


@community_page(Action.RECORD)
@require_POST
def not_me(request: HttpRequest, actor: Actor) -> HttpResponse:
    if player := _own_player(request, actor):
        unlink_player(actor, player)
        messages.success(request, _("You no longer play as %(name)s.") % {"name": player.name})
    return redirect("claim", actor.community.slug)


def _own_player(request: HttpRequest, actor: Actor) -> Player | None:
    """A form names the player that it showed, who may be someone else's by now."""
    own = actor.community.players.filter(user=actor.user_id)
    if request.method != "POST":
        return own.first()
    player = ChoiceForm(request.POST, own).chosen
    if player is None:
        messages.warning(request, _("That player is no longer yours, so nothing was changed."))
    return player

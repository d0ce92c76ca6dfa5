"""What admins do to players: add, rename, retire, link to an account, and merge."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arenas.merging import matches_between, merge_players
from communities import claims, players
from communities.invitations import create_invitation
from communities.models import PlayerAlias
from communities.pages.access import community_page, page
from communities.pages.editing import under_write_lock
from communities.pages.forms import ChoiceForm, NameForm, PlayerForm
from communities.pages.listing import searched
from communities.pages.submitting import posted, refusals_as_messages, refusals_on
from communities.permissions import Action, Actor


@community_page(Action.ADMINISTER)
def roster(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = NameForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            player = players.create_player(actor, form.cleaned_data["name"])
            messages.success(request, _("%(name)s is added.") % {"name": player.name})
            return redirect("roster", actor.community.slug)
    listed = searched(request, actor.community.players.select_related("user"))
    return page(request, actor, "communities/roster.html", form=form, **listed)


@community_page(Action.ADMINISTER)
@under_write_lock
def edit(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    player = actor.community.players.select_related("user").get(pk=pk)
    form = PlayerForm(posted(request), initial=model_to_dict(player))
    form.fields["name"].disabled = form.fields["external_id"].disabled = player.anonymised
    if form.is_valid():
        with refusals_on(form):
            players.update_player(actor, player, **form.changes)
            messages.success(request, _("Player saved."))
            return _back_to(actor, pk)
    aliases = player.aliases.filter(kind__in=[PlayerAlias.Kind.NAME, PlayerAlias.Kind.EXTERNAL_ID]).order_by("id")
    return page(request, actor, "communities/player_edit.html", player=player, form=form, aliases=aliases)


@community_page(Action.ADMINISTER)
@require_POST
def forget_alias(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    if alias := ChoiceForm(request.POST, actor.community.players.get(pk=pk).aliases.all()).chosen:
        players.forget_alias(actor, alias)
    return _back_to(actor, pk)


@community_page(Action.ADMINISTER)
@require_POST
def invite(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        invitation = create_invitation(actor, player=actor.community.players.get(pk=pk))
        return redirect("invitation", actor.community.slug, invitation.pk)
    return _back_to(actor, pk)


@community_page(Action.ADMINISTER)
@require_POST
def unlink(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    claims.unlink_player(actor, actor.community.players.get(pk=pk))
    return _back_to(actor, pk)


@community_page(Action.ADMINISTER)
def merge(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    source = actor.community.players.get(pk=pk)
    others = actor.community.players.exclude(pk=pk).filter(anonymised=source.anonymised)
    target = ChoiceForm(request.GET, others).chosen
    if target is None:
        return page(request, actor, "communities/merge_choose.html", source=source, **searched(request, others))
    if request.method == "POST":
        with refusals_as_messages(request):
            merge_players(actor, source, target)
            messages.success(request, _("%(source)s is merged into %(target)s.") % {"source": source, "target": target})
            return _back_to(actor, target.pk)
    counts = {"matches": source.results.values("match").distinct().count(), "duels": matches_between(source, target)}
    return page(request, actor, "communities/player_merge.html", source=source, target=target, **counts)


def _back_to(actor: Actor, pk: int) -> HttpResponse:
    return redirect("player-edit", actor.community.slug, pk)

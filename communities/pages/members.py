"""Members, their roles, and their claims to players."""

from typing import Any

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from communities import claims, members
from communities.models import Membership, Role
from communities.pages.access import community_page, page
from communities.pages.editing import under_write_lock
from communities.pages.forms import RoleForm
from communities.pages.listing import searched
from communities.pages.submitting import posted, refusals_as_messages, refusals_on
from communities.permissions import Action, Actor
from communities.tokens import bots_of


@community_page(Action.ADMINISTER)
def member_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    names = actor.community.players.filter(user=OuterRef("user")).values("name")
    rows = actor.community.memberships.select_related("user").annotate(player_name=Subquery(names))
    listed = searched(request, rows, "user__username_key", "user__sort_key")
    return page(request, actor, "communities/members.html", **listed)


@community_page(Action.ADMINISTER)
@under_write_lock
def member(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    membership = actor.community.memberships.select_related("user").get(pk=pk)
    form = RoleForm(posted(request), initial={"role": membership.role})
    if form.is_valid():
        with refusals_on(form):
            members.set_role(actor, membership, form.cleaned_data["role"])
            messages.success(request, _("Role saved."))
            return _back_to_members(actor)
    player = actor.community.players.filter(user=membership.user).first()
    return page(
        request,
        actor,
        "communities/member.html",
        form=form,
        membership=membership,
        player=player,
        is_owner=membership.role == Role.OWNER,
        **_what_stops(membership),
    )


@community_page(Action.ADMINISTER)
@require_POST
def remove(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    membership = actor.community.memberships.filter(pk=pk).first()
    if membership is None:
        messages.warning(request, _("That member has gone already."))
        return _back_to_members(actor)
    with refusals_as_messages(request):
        members.remove_member(actor, membership)
        messages.success(request, _("%(name)s is no longer a member.") % {"name": membership.user})
    return _back_to_members(actor)


@community_page(Action.OWN)
def hand_over(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    membership = actor.community.memberships.get(pk=pk)
    if request.method == "POST":
        members.hand_over(actor, membership)
        messages.success(request, _("%(name)s is now the owner.") % {"name": membership.user})
        return _back_to_members(actor)
    return page(request, actor, "communities/hand_over.html", membership=membership, **_what_stops(_own(actor)))


@community_page(Action.RECORD)
def leave(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        with refusals_as_messages(request):
            members.remove_member(actor, _own(actor))
            messages.success(request, _("You have left %(name)s.") % {"name": actor.community.name})
            return redirect("account")
    return page(request, actor, "communities/leave.html", **_what_stops(_own(actor)))


@community_page(Action.ADMINISTER)
def claim_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    waiting = claims.waiting_claims(actor.community).select_related("user", "player").order_by("player__sort_key", "id")
    return page(request, actor, "communities/claims.html", claims=waiting)


@community_page(Action.ADMINISTER)
@require_POST
def decide_claim(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    claim = claims.waiting_claims(actor.community).filter(pk=pk).first()
    if claim is None:
        messages.warning(request, _("That claim has been decided or withdrawn meanwhile."))
        return redirect("claims", actor.community.slug)
    names = {"user": claim.user, "player": claim.player}
    with refusals_as_messages(request):
        if "approve" in request.POST:
            claims.approve_claim(actor, claim)
            messages.success(request, _("%(user)s now plays as %(player)s.") % names)
        else:
            claims.reject_claim(actor, claim)
            messages.success(request, _("The claim of %(user)s to %(player)s is turned down.") % names)
    return redirect("claims", actor.community.slug)


def _own(actor: Actor) -> Membership:
    return actor.community.memberships.get(user=actor.user_id)


def _what_stops(membership: Membership) -> dict[str, Any]:
    """What others rely on, and would lose if this member went."""
    bots = bots_of(membership.community, membership.user_id)
    return {"bots": bots, "invitation_count": members.ways_back(membership).usable().count()}


def _back_to_members(actor: Actor) -> HttpResponse:
    """Or away, for an admin who has just stepped down."""
    if Actor.person(actor.community, actor.user_id).can(Action.ADMINISTER):
        return redirect("members", actor.community.slug)
    return redirect("account")

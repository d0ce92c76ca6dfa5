"""Invitations and read-only links, each with its QR code."""

from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arenas.slugs import MAIN_SLUG
from communities import invitations
from communities.models.invitations import SHARE_PARAMETER
from communities.pages.access import community_page, page
from communities.pages.forms import InvitationForm, ShareLinkForm
from communities.pages.submitting import posted, refusals_on
from communities.permissions import Action, Actor
from config.serving.addresses import site_url


def full_url(path: str, request: HttpRequest | None = None) -> str:
    """For a link that leaves the site. An admin may be browsing at an address that others cannot reach."""
    if request and not settings.PUBLIC_URL:
        return request.build_absolute_uri(path)
    return site_url().rstrip("/") + path


@community_page(Action.ADMINISTER)
def invitation_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = InvitationForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            made = invitations.create_invitation(actor, **form.cleaned_data)
            return redirect("invitation", actor.community.slug, made.pk)
    rows = invitations.open_invitations(actor.community).select_related("player").order_by("-id")
    return page(request, actor, "communities/invitations.html", form=form, invitations=rows)


@community_page(Action.ADMINISTER)
@never_cache
def invitation(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    shown = invitations.open_invitations(actor.community).get(pk=pk)
    scannable = _scannable(request, shown.get_absolute_url())
    return page(request, actor, "communities/invitation.html", invitation=shown, **scannable)


@community_page(Action.ADMINISTER)
@require_POST
def revoke_invitation(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    for present in actor.community.invitations.filter(pk=pk):  # none, if another admin was quicker
        invitations.revoke_invitation(actor, present)
    messages.success(request, _("The link no longer works."))
    return redirect("invitations", actor.community.slug)


@community_page(Action.ADMINISTER)
def share_link_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = ShareLinkForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            made = invitations.create_share_link(actor, form.cleaned_data["label"])
            return redirect("share-link", actor.community.slug, made.pk)
    rows = actor.community.share_links.order_by("-id")
    return page(request, actor, "communities/share_links.html", form=form, links=rows)


@community_page(Action.ADMINISTER)
@never_cache
def share_link(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    link = actor.community.share_links.get(pk=pk)
    projector = reverse("projector", args=[actor.community.slug, MAIN_SLUG], query={SHARE_PARAMETER: link.secret})
    context = _scannable(request, link.get_absolute_url())
    context["projector_url"] = full_url(projector, request)
    return page(request, actor, "communities/share_link.html", link=link, **context)


@community_page(Action.ADMINISTER)
@require_POST
def revoke_share_link(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    for present in actor.community.share_links.filter(pk=pk):
        invitations.revoke_share_link(actor, present)
    messages.success(request, _("The link no longer works."))
    return redirect("share-links", actor.community.slug)


def _scannable(request: HttpRequest, path: str) -> dict[str, Any]:
    url = full_url(path, request)
    # Dark on white in both themes: many cameras cannot read an inverted code.
    qr_code = segno.make_qr(url).svg_data_uri(light="white", omitsize=True)
    return {"url": url, "qr_code": qr_code, "is_local": urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")}

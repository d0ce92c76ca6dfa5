"""Keeps the addresses of a merged game, and of its arena, working."""

from functools import wraps
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from arenas.models.games import GameRedirect
from communities.pages.access import View
from communities.permissions import Actor


def follows_merged_games(view: View) -> View:
    """Put it below `community_page`, on a view whose address has a `game` or an `arena`."""

    @wraps(view)
    def following(request: HttpRequest, actor: Actor, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, actor, **kwargs)
        except (Http404, ObjectDoesNotExist):
            name, community = "game" if "game" in kwargs else "arena", actor.community
            redirects = GameRedirect.objects.filter(game__community=community, slug=kwargs.get(name, ""))
            target = redirects.order_by("id").values_list("game__slug", flat=True).last()
            # An arena that has taken the slug since owns the address.
            if target is None or community.arenas.filter(slug=kwargs[name]).exists():
                raise
        assert request.resolver_match
        address = kwargs | {"slug": community.slug, name: target}
        return redirect(reverse(request.resolver_match.view_name, kwargs=address, query=request.GET))

    return following

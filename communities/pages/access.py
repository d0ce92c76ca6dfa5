"""The door to every page of a community."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from communities.models import Community
from communities.permissions import Action, Actor

View = Callable[..., HttpResponseBase]


def community_page(action: Action = Action.READ) -> Callable[[View], View]:
    """Turn the URL's `slug` into the view's `actor`, in the community's time zone.

    A private community answers an outsider exactly as a missing one does.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            community = Community.objects.filter(slug=slug).first()
            actor = community and Actor.person(community, request.user.pk)
            if not actor or not actor.can(Action.READ):
                raise Http404
            if not actor.can(action) and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            actor.require(action)
            with timezone.override(actor.community.zone):
                return view(request, actor, **kwargs)

        return guarded

    return decorate


def page(request: HttpRequest, actor: Actor, template: str, *, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, template, {"actor": actor, "community": actor.community, **context}, status=status)

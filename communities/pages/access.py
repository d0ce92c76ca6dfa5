"""The door to every page of a community."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import patch_cache_control

from communities.models import Community
from communities.models.invitations import SHARE_PARAMETER, as_secret
from communities.permissions import NO_ROLE, Action, Actor

View = Callable[..., HttpResponseBase]

SHARE_COOKIE = "share"
SHARE_COOKIE_AGE = timedelta(days=365)
COMMUNITY_AND_VISITOR = """
    SELECT c.*,
        (SELECT role FROM communities_membership WHERE community_id = c.id AND user_id = %(user)s) AS role,
        (SELECT id FROM communities_player WHERE community_id = c.id AND user_id = %(user)s) AS player_id,
        (SELECT id FROM communities_sharelink WHERE community_id = c.id AND secret = %(given)s) AS given,
        (SELECT id FROM communities_sharelink WHERE community_id = c.id AND secret = %(kept)s) AS kept
    FROM communities_community c WHERE c.slug = %(slug)s
"""


def community_page(action: Action = Action.READ) -> Callable[[View], View]:
    """Turn the URL's `slug` into the view's `actor`, in the community's time zone.

    A private community answers an outsider exactly as a missing one does. So does a row that the view
    fetches with `get()` and that is not there, or no longer.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            actor, brings_share_link = _visitor(request, slug)
            if not actor.can(Action.READ) or any(map(_is_beyond_any_id, kwargs.values())):
                raise Http404
            if not actor.can(action) and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            actor.require(action)
            try:
                with timezone.override(actor.community.zone):
                    response = view(request, actor, **kwargs)
            except ObjectDoesNotExist as error:
                raise Http404 from error
            if brings_share_link:
                _keep_share_link(request, response, actor.community)
            if not actor.community.is_public:
                patch_cache_control(response, private=True)
            return response

        return guarded

    return decorate


def page(request: HttpRequest, actor: Actor, template: str, *, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, template, {"actor": actor, "community": actor.community, **context}, status=status)


def _visitor(request: HttpRequest, slug: str) -> tuple[Actor, bool]:
    """Who is asking, in one query, and whether the URL itself holds a working share link."""
    given, kept = as_secret(request.GET.get(SHARE_PARAMETER)), as_secret(request.COOKIES.get(SHARE_COOKIE))
    parameters = {"slug": slug, "user": request.user.pk, "given": given, "kept": kept}
    found: Any
    for found in Community.objects.raw(COMMUNITY_AND_VISITOR, parameters):
        actor = Actor(found, found.role or NO_ROLE, request.user.pk, has_share_link=bool(found.given or found.kept))
        vars(actor)["player_id"] = found.player_id  # spares the cached property its query
        return actor, bool(found.given)
    raise Http404


def _is_beyond_any_id(value: Any) -> bool:
    return isinstance(value, int) and value > BigIntegerField.MAX_BIGINT


def _keep_share_link(request: HttpRequest, response: HttpResponseBase, community: Community) -> None:
    """So that the links on the page work too. It is checked at each request, so revoking takes effect at once."""
    response.set_cookie(
        SHARE_COOKIE,
        request.GET[SHARE_PARAMETER],
        max_age=SHARE_COOKIE_AGE,
        path=community.get_absolute_url(),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )

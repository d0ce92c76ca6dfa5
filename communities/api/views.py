"""The door to every API route."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.exceptions import MethodNotAllowed, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from communities.api.encoding import Renderer
from communities.api.errors import unauthenticated
from communities.api.fields import LARGEST_ID, validated
from communities.api.retries import created_once
from communities.api.throttling import count_request
from communities.models import User
from communities.permissions import Action, Actor
from communities.tokens import Bearer, identify


class SiteView(APIView):
    """Knows who is calling, as `self.bearer`, and counts the request."""

    needs_token: ClassVar[tuple[str, ...]] = ("POST",)
    bearer: Bearer

    @classmethod
    def is_open(cls, method: str | None) -> bool:
        """Whether someone with no token may be answered."""
        return method not in cls.needs_token

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        request.accepted_renderer, request.accepted_media_type = Renderer(), Renderer.media_type
        bearer, actor = identify(_secret_of(request), kwargs.get("slug", ""))
        token_id = bearer and bearer.token_id
        count_request(str(token_id or request.META.get("REMOTE_ADDR")))
        if bearer is None:
            raise unauthenticated(_("This token is unknown, or has been revoked."))
        if request.method not in self.allowed_methods:
            raise MethodNotAllowed(str(request.method))
        self.bearer = bearer
        self.admit(actor)
        self._check_parameters()

    def admit(self, actor: Actor | None) -> None:
        if not self.is_open("GET" if self.request.method == "HEAD" else self.request.method):
            self.require_token()

    def _check_parameters(self) -> None:
        """A filter that is misspelt or repeated would otherwise be dropped, and the answer taken for a filtered one."""
        method = str(self.request.method).lower()
        if method == "options" or not self.request.GET:
            return
        known = getattr(getattr(self, method), "query_parameters", [])
        for name, values in self.request.GET.lists():
            if name not in known:
                message = _("There is no such parameter. This route takes: %(names)s.") % {"names": ", ".join(known)}
                raise ValidationError({name: message if known else _("This route takes no parameters.")})
            if len(set(values)) > 1:
                raise ValidationError({name: _("Give this parameter once.")})

    def person(self) -> User:
        """The holder of a token that is tied to no one community, as founding or joining one needs."""
        if self.bearer.community_id:
            raise PermissionDenied(_("This takes a personal token that works in all your communities."))
        return User.objects.get(pk=self.bearer.owner_id or 0)

    def require_token(self) -> None:
        if self.bearer.token_id is None:
            raise unauthenticated(_("Send a token, as “Authorization: Bearer TOKEN”."))

    def body(self, serializer: type[Serializer]) -> dict[str, Any]:
        """The request's checked JSON. A PATCH may leave out any field."""
        return validated(serializer, self.request.data, partial=self.request.method == "PATCH")

    def query(self, serializer: type[Serializer]) -> dict[str, Any]:
        # As a plain dict, or a missing flag would read as false, like an unticked box.
        return validated(serializer, {name: value for name, value in self.request.GET.items() if value})

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        return Response(status=204)

    @property
    def default_response_headers(self) -> dict[str, str]:
        # Never stored by a shared cache, and by a private one only to be revalidated.
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "private, no-cache", "Vary": "Authorization"}


class CommunityView(SiteView):
    """Turns the URL's `slug` into `self.actor`, in the community's time zone.

    A private community answers an outsider exactly as a missing one does.
    """

    # What each method needs. Left out, GET needs `READ` and any other `ADMINISTER`.
    needs: ClassVar[Mapping[str, Action]] = {}
    actor: Actor

    @classmethod
    def action_for(cls, method: str | None) -> Action:
        if method in ("GET", "HEAD", "OPTIONS"):
            return cls.needs.get("GET", Action.READ)
        return cls.needs.get(method or "", Action.ADMINISTER)

    @classmethod
    def is_open(cls, method: str | None) -> bool:
        return cls.action_for(method) is Action.READ

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        finally:
            timezone.deactivate()

    def admit(self, actor: Actor | None) -> None:
        action = self.action_for(self.request.method)
        if actor is None or not actor.can(action):
            self.require_token()
        if actor is None or not actor.can(Action.READ):
            raise Http404
        actor.require(action)
        if any(isinstance(value, int) and value > LARGEST_ID for value in self.kwargs.values()):
            raise Http404
        self.actor, self.community = actor, actor.community
        timezone.activate(actor.community.zone)
        # Handlers take only their own part of the URL.
        del self.kwargs["slug"]

    def created(self, perform: Callable[[], Any]) -> Response:
        """Answer 201 with what `perform` returns, running it once for each `Idempotency-Key`."""
        return created_once(self.request, self.actor, self.request.data, perform)


class NoSuchRoute(SiteView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise Http404


def _secret_of(request: Request) -> str | None:
    """Any other scheme, such as a proxy's Basic, is not meant for us."""
    scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None

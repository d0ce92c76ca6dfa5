import logging
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from config.health import healthz

logger = logging.getLogger(__name__)

DATABASE_AWAY = (OperationalError, InterfaceError)


class DeploymentMiddleware:
    """What depends on where the site runs: its probe, its proxies, and a database that may be restarting."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # Probes come by bare address over plain HTTP, so they are answered before the host and HTTPS checks.
        if request.path_info == "/healthz":
            return healthz(request)
        if settings.PROXIES:
            # Each proxy appends the address that it saw; anything further left is the visitor's own claim.
            hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
            if len(hops) >= settings.PROXIES and (visitor := hops[-settings.PROXIES].strip()):
                request.META["REMOTE_ADDR"] = visitor
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _unavailable(request, error) if isinstance(error, DATABASE_AWAY) else None


class ApiShortcutMiddleware:
    """Answers a community's API routes here: they use no session, CSRF token or message, and boards are read often."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/v1/communities/"):
            return self.get_response(request)
        try:
            view, arguments, named = request.resolver_match = resolve(request.path_info)
        except Resolver404:
            return self.get_response(request)
        try:
            response = view(request, *arguments, **named)
        except DATABASE_AWAY as error:
            return _unavailable(request, error)
        return response.render() if hasattr(response, "render") else response


def _unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("The database failed a request: %s", error)
    message = _("The site cannot reach its database. Try again in a moment.")
    if request.path_info.startswith("/api/"):
        response: HttpResponse = JsonResponse({"code": "unavailable", "message": message, "fields": {}})
    else:
        response = HttpResponse(message, content_type="text/plain; charset=utf-8")
    response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
    response["Retry-After"] = "5"
    return response

import logging
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.db import InterfaceError, OperationalError, connections
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from communities.locks import WriteLog, is_lock_timeout
from config.health import healthz
from config.serving.bodies import max_body_bytes

logger = logging.getLogger(__name__)

DATABASE_AWAY = (OperationalError, InterfaceError)
BODY_STALLED = "leaguehall.body_stalled"  # in `request.META`, from the gateway


class DeploymentMiddleware:
    """What depends on where the site runs: its probe and its proxies."""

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


class BodyLimitMiddleware:
    """Refuses a request whose body the gateway stopped reading, before anything parses it."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.META.get(BODY_STALLED):
            message = _("The request stopped arriving, so nothing was saved.")
            return _refusal(request, HTTPStatus.REQUEST_TIMEOUT, "timed_out", message)
        size = int(request.META.get("CONTENT_LENGTH") or 0)
        if size and size > (limit := max_body_bytes(request.META)):
            message = _("A request has at most %(limit)d bytes.") % {"limit": limit}
            return _refusal(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_large", message)
        return self.get_response(request)


class DatabaseMiddleware:
    """Answers 503 when the database is away or its lock is held, and tells the gateway if it may try again."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # Watched at the connection, because the session's middleware, for one, turns the error into another.
        with connections["default"].execute_wrapper(writes := WriteLog()):
            response = self.get_response(request)
        if writes.has_timed_out:
            response = _busy(request)
            response.can_run_again = not writes.has_committed  # type: ignore[attr-defined]
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return unavailable(request, error) if isinstance(error, DATABASE_AWAY) else None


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
            return unavailable(request, error)
        return response.render() if hasattr(response, "render") else response


def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    if is_lock_timeout(error):
        return _busy(request)
    logger.error("The database failed a request: %s", error)
    message = _("The site cannot reach its database. Try again in a moment.")
    return _refusal(request, HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", message)


def _busy(request: HttpRequest) -> HttpResponse:
    return _refusal(request, HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", _("The site is busy. Try again shortly."))


def _refusal(request: HttpRequest, status: HTTPStatus, code: str, message: str) -> HttpResponse:
    is_passing = status != HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    if request.path_info.startswith("/api/"):
        response: HttpResponse = JsonResponse({"code": code, "message": message, "fields": {}}, status=status)
    else:
        context = {"status": status.value, "message": message, "can_resend": is_passing and request.method == "POST"}
        response = HttpResponse(render_to_string("refusal.html", context), status=status)
    if is_passing:
        response["Retry-After"] = "5"
    # Or Django would log an error for every try at a held lock.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response

"""Every refusal has one shape, and names the field where there is one."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.core import exceptions as django
from django.core.signals import got_request_exception
from django.db import InterfaceError, OperationalError
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from communities.receipts import KeyReusedError

logger = logging.getLogger(__name__)

WHOLE_REQUEST = (django.NON_FIELD_ERRORS, "non_field_errors")
CONFLICTS = {"table_has_result"}  # codes of refusals that meet something stored, and are no fault of the request
MAX_PROBLEMS = 100
MAX_PROBLEM_LENGTH = 300  # characters: a field's name or a message may quote the request


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="For programs: `invalid`, `permission_denied`, `not_found` …")
    message = serializers.CharField(help_text="For people, in the language of `Accept-Language`.")

    def get_fields(self) -> dict[str, serializers.Field]:
        # A serializer has an attribute of this name already.
        problems = serializers.DictField(
            child=serializers.ListField(child=serializers.CharField()),
            help_text="What is wrong with each field, by its path, such as `results.1.score`.",
        )
        return super().get_fields() | {"fields": problems}


class Refusal(exceptions.APIException):
    def __init__(self, status: int, code: str, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message, code)
        self.status_code, self.headers = status, headers


def unauthenticated(message: str) -> Refusal:
    return Refusal(401, "not_authenticated", message, {"WWW-Authenticate": "Bearer"})


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, OperationalError | InterfaceError):
        return None  # `config.middleware` answers for pages and API alike
    if isinstance(error, django.ValidationError | exceptions.ValidationError):
        return _answer_invalid(serializers.as_serializer_error(error))
    refusal = _as_refusal(error)
    if refusal is None:
        logger.error("The API failed a request.", exc_info=error)
        got_request_exception.send(None, request=context["request"])
        refusal = exceptions.APIException(code="server_error")
    body = {"code": refusal.get_codes(), "message": str(refusal.detail), "fields": {}}
    return Response(body, refusal.status_code, headers=getattr(refusal, "headers", None))


def _as_refusal(error: Exception) -> exceptions.APIException | None:
    match error:
        case exceptions.APIException():
            return error
        case django.PermissionDenied():
            return exceptions.PermissionDenied(str(error) or None)
        case django.ObjectDoesNotExist() | Http404():
            return exceptions.NotFound()
        case django.RequestDataTooBig():
            return Refusal(413, "too_large", _("The request is too large."))
        case django.SuspiciousOperation() | django.BadRequest():
            return exceptions.ParseError()
        case KeyReusedError():
            return Refusal(409, "key_reused", _("This Idempotency-Key was first sent with another request."))
    return None


def _answer_invalid(detail: Any) -> Response:
    problems: dict[str, list[str]] = {}
    for path, message in islice(_flattened(detail, ()), MAX_PROBLEMS):
        problems.setdefault(_shortened(path), []).append(_shortened(message))
    path, (first, *_others) = next(iter(problems.items()))
    problems.pop("", None)
    body = {"code": "invalid", "message": f"{path}: {first}" if path else first, "fields": problems}
    code = getattr(first, "code", None)
    return Response(body | {"code": code}, 409) if code in CONFLICTS else Response(body, 400)


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_PROBLEM_LENGTH else f"{text[:MAX_PROBLEM_LENGTH]}…"


def _flattened(detail: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _flattened(inner, path if name in WHOLE_REQUEST else (*path, str(name)))
    elif isinstance(detail, list):
        for number, inner in enumerate(detail):
            yield from _flattened(inner, (*path, str(number)) if isinstance(inner, dict | list) else path)
    else:
        yield ".".join(path), detail

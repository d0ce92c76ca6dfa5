"""The OpenAPI document."""

from functools import cache

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

from communities.api.encoding import encoded


@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    return HttpResponse(document(), content_type="application/json")


@cache
def document() -> bytes:
    """Made once: it takes a third of a second, and changes only with the code."""
    with translation.override("en"):
        return encoded(SchemaGenerator().get_schema(public=True))

"""JSON in and out."""

import json
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.utils.encoders import JSONEncoder

_encoder = JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def encoded(data: Any) -> bytes:
    # A refusal may quote a lone surrogate, whose Python escape is also its JSON escape.
    return _encoder.encode(data).encode(errors="backslashreplace")


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else encoded(data)


class Parser(BaseParser):
    """Lets NaN and Infinity through, so that the field which holds one can be named."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return json.load(stream)
        except (ValueError, RecursionError) as error:
            raise ParseError(_("The request is not valid JSON: %(problem)s") % {"problem": error}) from None

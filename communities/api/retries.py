"""`Idempotency-Key`: a repeated request gets the first answer."""

import json
from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from communities import receipts
from communities.api.encoding import encoded
from communities.permissions import Actor

HEADER = "Idempotency-Key"
KEY_LENGTH = 255


def created_once(request: Request, actor: Actor, body: Any, perform: Callable[[], Any]) -> Response:
    key = request.META.get("HTTP_IDEMPOTENCY_KEY")
    if not key:
        return Response(perform(), 201)
    if len(key) > KEY_LENGTH:
        raise ValidationError({HEADER: _("Enter text of at most %(limit)d characters.") % {"limit": KEY_LENGTH}})
    answer, is_repeat = receipts.once(actor, key, [request.path, body], lambda: json.loads(encoded(perform())))
    return Response(answer, 201, headers={"Idempotent-Replayed": "true"} if is_repeat else None)

"""Safe retries: a request with a key takes effect once."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from communities.models import Receipt
from communities.permissions import Actor
from communities.writing import writing

# Long enough for a phone that stayed offline for weeks to retry.
KEPT_FOR = timedelta(days=60)


class KeyReusedError(Exception):
    """The key was first sent with another request."""


def once(actor: Actor, key: str, request: Any, perform: Callable[[], Any]) -> tuple[Any, bool]:
    """Return `perform()`'s JSON answer and False, or the answer stored for this key and True.

    The community's lock makes a simultaneous twin wait for the first. A refusal stores nothing.
    """
    own_key = _digest([actor.user_id, actor.token_id, key])
    with writing(actor.community.pk):
        first = Receipt.objects.filter(community=actor.community, key=own_key).first()
        if first is None:
            answer = perform()
            Receipt.objects.create(
                community=actor.community, key=own_key, request_digest=_digest(request), answer=answer
            )
            return answer, False
        if first.request_digest != _digest(request):
            raise KeyReusedError
        return first.answer, True


def forget_old_receipts() -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()

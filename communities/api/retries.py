"""`Idempotency-Key`: a repeated request gets the first answer.

Answers are stored without players' names and outside ids, so that anonymising has nothing to erase in them.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from communities import receipts
from communities.api.encoding import encoded
from communities.permissions import Actor
from communities.players import surviving_player_ids

HEADER = "Idempotency-Key"
KEY_LENGTH = 255
PERSONAL = ("name", "external_id")


def created_once(request: Request, actor: Actor, perform: Callable[[], Any]) -> Response:
    key = request.META.get("HTTP_IDEMPOTENCY_KEY")
    if not key:
        return Response(perform(), 201)
    if len(key) > KEY_LENGTH:
        raise ValidationError({HEADER: _("Enter text of at most %(limit)d characters.") % {"limit": KEY_LENGTH}})
    answer = None

    def perform_and_keep() -> Any:
        nonlocal answer
        answer = perform()
        return _without_names(answer)

    kept, is_repeat = receipts.once(actor, key, [request.path, request.data], perform_and_keep)
    if is_repeat:
        return Response(_with_names(actor, kept), 201, headers={"Idempotent-Replayed": "true"})
    return Response(answer, 201)


def _without_names(answer: Any) -> str:
    copy = json.loads(encoded(answer))
    for _player_id, mention in _mentions(copy):
        mention.update({name: "" for name in PERSONAL if mention.get(name)})
    # As text, because PostgreSQL's JSON type would reorder the keys and respell the numbers.
    return json.dumps(copy)


def _with_names(actor: Actor, kept: str) -> Any:
    answer = json.loads(kept)
    mentions = list(_mentions(answer))
    ids = {player_id for player_id, _mention in mentions}
    survivors = surviving_player_ids(actor.community, ids)
    players = actor.community.players.in_bulk({*ids, *survivors.values()})
    for player_id, mention in mentions:
        if player := players.get(survivors.get(player_id, player_id)):
            mention.update({name: getattr(player, name) for name in PERSONAL if mention.get(name) == ""})
    return answer


def _mentions(value: Any, key: str = "") -> Iterator[tuple[int, dict[str, Any]]]:
    """A player appears whole, under `player` or `players`, or as a `player` id beside a `name`."""
    if isinstance(value, list):
        for each in value:
            yield from _mentions(each, key)
    elif isinstance(value, dict):
        if isinstance(value.get("player"), int):
            yield value["player"], value
        elif "id" in value and (key in ("player", "players") or "external_id" in value):
            yield value["id"], value
        for name, each in value.items():
            yield from _mentions(each, name)

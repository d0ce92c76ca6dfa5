"""How routes describe themselves in the OpenAPI document."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema

from communities.api import retries
from communities.api.errors import ErrorSerializer
from communities.api.fields import Body
from communities.permissions import LOWEST_ROLE, Action

REFUSALS = {
    400: "Bad input; `fields` says where.",
    401: "No token where one is needed, or an unknown one.",
    403: "The token's role is too weak.",
    404: "There is no such thing, or it is private.",
    429: "Too many requests; wait for `Retry-After` seconds.",
    503: "The site is busy, and nothing was stored; wait for `Retry-After` seconds.",
}
WRITE_REFUSALS = {
    408: "The request stopped arriving.",
    409: "It conflicts with an earlier request, or with a result that a tournament's table has.",
    413: "The request is too large.",
    415: "The request is not of a type that this route reads.",
}
IDEMPOTENCY_KEY = OpenApiParameter(
    retries.HEADER,
    {"type": "string", "maxLength": retries.KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="Any unique text. A repeat gets the first answer; with another body it is refused.",
)


def operation(
    name: str,
    answer: Any = None,
    *,
    body: Any = None,
    query: Any = None,
    status: int = 200,
    once: bool = False,
    headers: Sequence[OpenApiParameter] = (),
    others: dict[int, Any] | None = None,
) -> Any:
    """Describe a handler, whose docstring says the rest. With no `answer` it is a 204; `once` is for `created`.

    An `answer` that is not JSON is a dict, by media type. Parameters that `query` lacks are refused.
    """
    status = 201 if once else status if answer else 204
    by_type = isinstance(answer, dict)
    answers = {(status, media_type): each for media_type, each in answer.items()} if by_type else {status: answer}
    describe = extend_schema(
        operation_id=name,
        summary=name.replace("_", " ").capitalize(),
        request=body,
        parameters=[*([query] if query else []), *([IDEMPOTENCY_KEY] if once else []), *headers],
        responses={**answers, **(others or {})},
    )

    def decorate(handler: Any) -> Callable[..., Any]:
        handler.query_parameters = list(query().fields) if query else []
        return describe(handler)

    return decorate


def refusal(description: str) -> OpenApiResponse:
    return OpenApiResponse(ErrorSerializer, description)


class Schema(AutoSchema):
    """Adds what all routes share: the token, the role needed, and the refusals."""

    def get_tags(self) -> list[str]:
        steps = self.path.removeprefix("/api/v1/").strip("/").split("/")
        return [steps[2] if len(steps) > 2 and steps[0] == "communities" else steps[0]]

    def get_auth(self) -> list[dict[str, list]]:
        view: Any = self.view
        return [{"token": []}, {}] if view.is_open(self.method) else [{"token": []}]

    def get_description(self) -> str:  # type: ignore[override]
        role = LOWEST_ROLE.get(self._action())
        needs = f"Needs the role `{role.name.lower()}` or above." if role else ""
        # A view's own docstring, or the one it inherits, is written for whoever maintains it.
        purpose = inspect.getdoc(getattr(self.view, self.method.lower())) or ""
        return f"{purpose}\n\n{needs}".strip()

    def _action(self) -> Action:
        action_for = getattr(self.view, "action_for", None)
        return action_for(self.method) if action_for else Action.READ

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> dict[str, Any]:
        schema = super()._map_basic_serializer(serializer, direction)
        if not type(serializer).__doc__:
            schema.pop("description", None)  # inherited, and so about something else
        if isinstance(serializer, Body) and direction == "response":
            # What a request may leave out, an answer still has.
            schema["required"] = list(schema["properties"])
        elif isinstance(serializer, Body):
            schema["additionalProperties"] = False
        return schema

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        refusals = REFUSALS if self.method == "GET" else REFUSALS | WRITE_REFUSALS
        shared = {
            str(status): self._get_response_for_code(refusal(description), str(status), ["application/json"])
            for status, description in refusals.items()
        }
        return dict(sorted((shared | super()._get_response_bodies(direction)).items()))

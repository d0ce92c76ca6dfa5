"""The fields that requests are checked with and the schema is made from."""

import math
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import serializers

from communities.api.lengths import check_lengths
from communities.models import Role, User
from communities.permissions import Action, Actor
from communities.times import parse_moment

LARGEST_ID = 2**63 - 1


class Body(serializers.Serializer):
    """Refuses a field that it does not know, so that a misspelt one is not lost unseen.

    Read-only fields are passed over: what was read can be sent back. Outside a PATCH, null for a field
    that cannot hold it asks for the default, since many clients send null for whatever they did not set.
    """

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            if unknown := [name for name in data if name not in self.fields]:
                raise serializers.ValidationError({name: [_("There is no such field.")] for name in unknown[:10]})
            if not self.root.partial:
                data = {name: each for name, each in data.items() if each is not None or self.fields[name].allow_null}
        return super().to_internal_value(data)


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"min_value": 1, "max_value": LARGEST_ID, **options})


class Number(serializers.FloatField):
    """A finite one."""

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or not math.isfinite(value := super().to_internal_value(data)):
            raise serializers.ValidationError(_("Enter a finite number."))
        return value


class Moment(serializers.Field):
    """A time, or a date in the community's time zone: the start of that day, or its last moment if `is_end`."""

    def __init__(self, *, is_end: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.is_end = is_end

    def to_internal_value(self, data: Any) -> datetime:
        text = data if isinstance(data, str) else ""
        try:
            return parse_moment(text, timezone.get_current_timezone(), "moment", is_end=self.is_end)
        except ValidationError as error:
            raise serializers.ValidationError(error.messages) from None

    def to_representation(self, value: datetime) -> str:
        return timestamp(value)


class MomentSchema(OpenApiSerializerFieldExtension):
    target_class = Moment

    def map_serializer_field(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        if direction == "response":
            return {"type": "string", "format": "date-time"}
        # No `format`, which would rule out either a time or a date.
        return {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d", "example": "2026-03-01T19:30:00Z"}


class RoleName(serializers.ChoiceField):
    def __init__(self, roles: Any = Role, **options: Any) -> None:
        super().__init__([role.name.lower() for role in roles], **options)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> Any:
        return role_name(value)


class Author(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(read_only=True, allow_null=True, help_text="A username, if a person did it. Admins see it.")


class NamedSerializer(serializers.Serializer):
    id = Id()
    name = serializers.CharField()


def author_name(actor: Actor, user: User | None) -> str | None:
    return user.username if user and actor.can(Action.ADMINISTER) else None


def role_name(role: int) -> str | None:
    return Role(role).name.lower() if role else None


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def validated(serializer: type[serializers.Serializer], data: Any, *, partial: bool = False) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise serializers.ValidationError(_("Send a JSON object."))
    shared = _shared(serializer, partial)
    check_lengths(shared, data)
    return shared.run_validation(data)


@cache
def _shared(serializer: type[serializers.Serializer], partial: bool) -> serializers.Serializer:
    """Building a serializer costs several times more than running one, and running it keeps no state."""
    return serializer(partial=partial)

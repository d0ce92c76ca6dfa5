from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.configuring import change_rules, create_arena, delete_arena, update_arena
from arenas.models import Arena
from arenas.rulebooks import RuleChange, rulebook_of
from communities.api.fields import Body, Id, Moment, timestamp
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.database import id_list
from communities.models import Community
from communities.names import NAME_LENGTH
from communities.writing import writing
from ratings.api.settling import SettlingFlag
from ratings.definitions import published
from ratings.staleness import settle_now
from ratings.systems import SYSTEMS
from ratings.systems.leagues import TIERS

LARGEST_COUNT = 32_767
MOST_GAMES = 10_000


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "string"}]})
class ParameterValue(serializers.Field):
    """The system checks it, and names the parameter."""

    def to_internal_value(self, data: Any) -> Any:
        with suppress(ValueError):
            return float(data) if isinstance(data, str) else data
        return data

    def to_representation(self, value: Any) -> Any:
        return value


class RuleChangeSerializer(Body):
    system = serializers.ChoiceField(list(SYSTEMS), required=False, allow_null=True)
    parameters = serializers.DictField(
        child=ParameterValue(),
        required=False,
        allow_null=True,
        help_text="By name, as `systems/` lists them. Any may be left out; of a full set, only changes count.",
    )
    leagues = serializers.ListField(child=serializers.ChoiceField(TIERS), required=False, max_length=len(TIERS))
    effective_from = Moment(
        required=False,
        allow_null=True,
        write_only=True,
        help_text="Without it, and for another system always, the change is for the whole history.",
    )


class ArenaSerializer(RuleChangeSerializer):
    """`parameters` and `leagues` are those in force now, or at the arena's end."""

    id = Id(read_only=True)
    slug = serializers.SlugField(read_only=True)
    name = serializers.CharField(max_length=NAME_LENGTH)
    kind = serializers.ChoiceField(Arena.Kind.values, help_text="A new one is a season, a tournament or custom.")
    game = Id(read_only=True, allow_null=True, help_text="Of a game's arena.")
    tournament = Id(read_only=True, allow_null=True, help_text="What a match names to count in a tournament's arena.")
    games = serializers.ListField(child=Id(), required=False, max_length=MOST_GAMES, help_text="Empty: every game.")
    starts_at = Moment(required=False, allow_null=True)
    ends_at = Moment(required=False, allow_null=True, is_end=True, help_text="A date includes its whole day.")
    min_sides = serializers.IntegerField(required=False, allow_null=True, min_value=0, max_value=LARGEST_COUNT)
    max_sides = serializers.IntegerField(required=False, allow_null=True, min_value=2, max_value=LARGEST_COUNT)
    min_matches = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_COUNT)
    repeat = serializers.ChoiceField(Arena.Repeat.values, required=False, allow_null=True)
    finished = serializers.BooleanField(read_only=True)
    settling = SettlingFlag()


class ArenaQuery(PageQuery):
    kind = serializers.ChoiceField(Arena.Kind.values, required=False)


class Arenas(CommunityView):
    @operation("list_arenas", page_of(ArenaSerializer), query=ArenaQuery)
    def get(self, request: Request) -> Response:
        """Oldest first, so the main arena leads."""
        arenas, kind = _loaded(self.community), self.query(ArenaQuery).get("kind")
        return Response(paged(request, arenas.filter(kind=kind) if kind else arenas, ["id"], describe_arenas))

    @operation("create_arena", ArenaSerializer, body=ArenaSerializer, once=True)
    def post(self, request: Request) -> Response:
        """It rates the matches already recorded."""
        values = self.body(ArenaSerializer)
        kind, change = values.pop("kind"), _take_rule_change(values)

        def create() -> dict[str, Any]:
            with writing(self.community.pk):
                return settled_arena(create_arena(self.actor, kind, change, **_details(values)))

        return self.created(create)


class OneArena(CommunityView):
    @operation("get_arena", ArenaSerializer)
    def get(self, request: Request, arena: str) -> Response:
        return Response(describe_arenas([_loaded(self.community).get(slug=arena)])[0])

    @operation("update_arena", ArenaSerializer, body=ArenaSerializer)
    def patch(self, request: Request, arena: str) -> Response:
        """Change its details, its rules, or both. `preview/` shows the effect of new rules beforehand."""
        values = self.body(ArenaSerializer)
        with writing(self.community.pk):
            found = self.community.arenas.get(slug=arena)
            if values.pop("kind", found.kind) != found.kind:
                raise ValidationError({"kind": _("An arena's kind cannot be changed.")})
            change = take_rule_edit(found, values)
            if values:
                update_arena(self.actor, found, **_details(values))
            change_rules(self.actor, found, change)
            return Response(settled_arena(found))

    @operation("delete_arena")
    def delete(self, request: Request, arena: str) -> Response:
        """Its matches stay. The main arena and a game's cannot be deleted."""
        delete_arena(self.actor, self.community.arenas.get(slug=arena))
        return Response(status=204)


def take_rule_edit(arena: Arena, values: dict[str, Any]) -> RuleChange:
    """Rules that were read and sent back change only what was edited, or today's would overwrite every version."""
    change = _take_rule_change(values)
    read = rulebook_of(arena).version_at(change.effective_from or _shown_moment(arena))
    if change.parameters.keys() != read.parameters.keys():
        return change
    return replace(
        change,
        parameters={name: value for name, value in change.parameters.items() if value != read.parameters[name]},
        leagues=None if change.leagues == read.leagues else change.leagues,
    )


def _take_rule_change(values: dict[str, Any]) -> RuleChange:
    given = {name: values.pop(name, None) for name in RuleChange.__annotations__}
    return RuleChange(**{name: value for name, value in given.items() if value is not None})


def settled_arena(arena: Arena) -> dict[str, Any]:
    """The answer to a write, from inside it."""
    settle_now(arena.community_id)
    return describe_arenas([_loaded(arena.community).get(pk=arena.pk)])[0]


def describe_arenas(arenas: Sequence[Arena]) -> list[dict[str, Any]]:
    states = published(f"a.id IN {id_list(arena.pk for arena in arenas)}")
    return [_describe(arena) | {"settling": arena.pk in states and states[arena.pk].settling} for arena in arenas]


def _shown_moment(arena: Arena) -> datetime:
    return arena.closes_at if arena.closes_at and arena.is_finished else timezone.now()


def _describe(arena: Arena) -> dict[str, Any]:
    version = rulebook_of(arena).version_at(_shown_moment(arena))
    return {
        "id": arena.pk,
        "slug": arena.slug,
        "name": arena.name,
        "kind": arena.kind,
        "system": arena.system,
        "parameters": version.parameters,
        "leagues": version.leagues,
        "game": arena.game_id,
        "tournament": arena.tournament.pk if hasattr(arena, "tournament") else None,
        "games": sorted(game.pk for game in arena.games.all()),
        "starts_at": arena.starts_at and timestamp(arena.starts_at),
        "ends_at": arena.ends_at and timestamp(arena.ends_at),
        "min_sides": arena.min_sides,
        "max_sides": arena.max_sides,
        "min_matches": arena.min_matches,
        "repeat": arena.repeat or None,
        "finished": arena.is_finished,
    }


def _details(values: dict[str, Any]) -> dict[str, Any]:
    return values | {"repeat": values["repeat"] or ""} if "repeat" in values else values


def _loaded(community: Community) -> QuerySet[Arena]:
    return community.arenas.select_related("tournament").prefetch_related("games", "versions__leagues")

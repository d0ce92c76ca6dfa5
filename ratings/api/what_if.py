from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.phrases import translated
from communities.api.fields import Body, Number
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.permissions import Action
from ratings.definitions import definition_of
from ratings.engine.ranking import visible_figures
from ratings.systems import SYSTEMS
from ratings.systems.base import System
from ratings.what_if import MOST_PLAYERS, Effect, Supposed, present_moment, what_if

FIGURES = sorted({name for system in SYSTEMS.values() for name in system.typed_figures})


class SupposedResultSerializer(Body):
    """Which figures a player has depends on the system. With none, they are a newcomer."""

    score = Number(allow_null=True, default=None)
    place = serializers.IntegerField(allow_null=True, default=None)
    team = serializers.CharField(allow_blank=True, default="")

    def get_fields(self) -> dict[str, Any]:
        return {name: Number(required=False) for name in FIGURES} | super().get_fields()


class WhatIfSerializer(Body):
    results = serializers.ListField(child=SupposedResultSerializer(), min_length=2, max_length=MOST_PLAYERS)
    low_wins = serializers.BooleanField(required=False, help_text="By default, as in the arena's game.")
    forfeit = serializers.BooleanField(default=False)


class EffectSerializer(serializers.Serializer):
    place = serializers.IntegerField()
    rating_before = serializers.FloatField()
    rating = serializers.FloatField()
    change = serializers.FloatField()
    figures = serializers.DictField(help_text="What is particular to the system, after the match.")
    explanation = serializers.CharField()


class EffectsSerializer(serializers.Serializer):
    results = EffectSerializer(many=True)


def describe_effect(system: System, effect: Effect) -> dict[str, Any]:
    return {
        "place": effect.place,
        "rating_before": effect.before[0],
        "rating": effect.after[0],
        "change": effect.change,
        # Nobody's hidden figures: the caller made these players up.
        "figures": visible_figures(system, effect.after, see_hidden=True),
        "explanation": translated(effect.explanation),
    }


class WhatIf(CommunityView):
    needs = {"POST": Action.READ}

    @operation("try_a_match", EffectsSerializer, body=WhatIfSerializer)
    def post(self, request: Request, arena: str) -> Response:
        """What a match would do to made-up players. With no scores or places, they finish as listed."""
        found = self.community.arenas.select_related("game").get(slug=arena)
        values, definition = self.body(WhatIfSerializer), definition_of(found)
        system = definition.rules_at(present_moment(definition)).system
        players = [
            Supposed({name: each[name] for name in FIGURES if name in each}, each["score"], each["place"], each["team"])
            for each in values["results"]
        ]
        low_wins = values.get("low_wins", bool(found.game and found.game.low_wins))
        effects = what_if(system, players, low_wins=low_wins, forfeit=values["forfeit"])
        return Response({"results": [describe_effect(system, effect) for effect in effects]})

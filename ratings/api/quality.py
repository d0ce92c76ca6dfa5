from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.models import Arena
from communities.api.fields import Body
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.permissions import Action, Actor
from ratings.quality import VERDICTS, findings_on, in_words, start_evaluation


class CalibrationBandSerializer(serializers.Serializer):
    pairs = serializers.IntegerField()
    predicted = serializers.FloatField(help_text="The mean chance given to the favourite.")
    observed = serializers.FloatField(help_text="How often the favourite came out ahead; a tie counts half.")


class PredictionsSerializer(serializers.Serializer):
    system = serializers.CharField()
    log_loss = serializers.FloatField(allow_null=True)
    accuracy = serializers.FloatField(allow_null=True, help_text="The share of decided pairs called right.")
    verdict = serializers.ChoiceField(list(VERDICTS))
    calibration = CalibrationBandSerializer(many=True)


class SuggestionSerializer(PredictionsSerializer):
    parameters = serializers.DictField(help_text="With `system`, what to PATCH the arena with.")
    gain = serializers.FloatField(help_text="By how much the log-loss is below that of the present rules.")
    noise = serializers.FloatField(help_text="The gain that luck alone could give.")
    recommended = serializers.BooleanField()
    candidates = serializers.IntegerField()


class EvaluationSerializer(PredictionsSerializer):
    arena = serializers.CharField()
    measured_at = serializers.DateTimeField()
    matches = serializers.IntegerField()
    matches_judged = serializers.IntegerField(help_text="The later 30%, which every figure is about.")
    coin_toss_log_loss = serializers.FloatField()
    summary = serializers.CharField()
    suggestion = SuggestionSerializer(allow_null=True)


class FindingsSerializer(serializers.Serializer):
    quality = EvaluationSerializer(allow_null=True, help_text="Null while a long history is first measured.")
    search = EvaluationSerializer(allow_null=True, help_text="The latest evaluation that looked for better rules.")
    running = serializers.BooleanField()
    progress = serializers.FloatField(allow_null=True)
    failed = serializers.BooleanField()


class StartEvaluationSerializer(Body):
    suggest = serializers.BooleanField(default=True)


def describe_findings(actor: Actor, arena: Arena) -> dict[str, Any]:
    findings = findings_on(actor, arena)
    return {
        "quality": findings.quality and in_words(findings.quality),
        "search": findings.search and in_words(findings.search),
        "running": findings.running is not None,
        "progress": findings.running.progress if findings.running else None,
        "failed": findings.failed,
    }


class Quality(CommunityView):
    needs = {"GET": Action.ADMINISTER}

    @operation("read_rating_quality", FindingsSerializer)
    def get(self, request: Request, arena: str) -> Response:
        """How well the ratings predicted results. A long history is measured in the background, once."""
        return Response(describe_findings(self.actor, self.community.arenas.get(slug=arena)))

    @operation("evaluate_ratings", FindingsSerializer, body=StartEvaluationSerializer, status=202)
    def post(self, request: Request, arena: str) -> Response:
        """Measure in the background and, unless `suggest` is false, look for better rules. GET until not `running`."""
        found = self.community.arenas.get(slug=arena)
        start_evaluation(self.actor, found, **self.body(StartEvaluationSerializer))
        return Response(describe_findings(self.actor, found), status=202)

"""An arena's rules over time, what other rules would give, and the rating systems to choose from."""

from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.configuring import proposed_rulebook, remove_version, revert_rules, rule_changes
from arenas.models import RuleVersion
from arenas.rulebooks import Rulebook, Version, rulebook_of
from communities.api.errors import Refusal
from communities.api.fields import Author, Id, Moment, author_name, timestamp
from communities.api.paging import PageQuery, page_of, paged_audit_entries, sliced
from communities.api.schema import operation
from communities.api.views import CommunityView, SiteView
from communities.database import snapshot
from communities.models import AuditEntry
from communities.permissions import Action
from communities.writing import writing
from ratings.api.arenas import (
    ArenaSerializer,
    ParameterValue,
    RuleChangeSerializer,
    settled_arena,
    take_rule_edit,
)
from ratings.api.boards import RowSerializer
from ratings.api.settling import done, unanswered
from ratings.models import Job
from ratings.previews import RETRY_FAILED_AFTER, preview_or_job
from ratings.systems import SYSTEMS
from ratings.systems.leagues import TIERS
from ratings.systems.parameters import Parameter
from ratings.systems.rules import declared_parameters


class DatedRulesSerializer(serializers.Serializer):
    effective_from = Moment(allow_null=True, help_text="Null for the first version.")
    parameters = serializers.DictField(child=ParameterValue())
    leagues = serializers.ListField(child=serializers.ChoiceField(TIERS))


class RuleVersionSerializer(DatedRulesSerializer):
    id = Id()
    author = Author()
    created_at = Moment()


class RulebookSerializer(serializers.Serializer):
    system = serializers.CharField()
    versions = DatedRulesSerializer(many=True)


class RuleEditSerializer(serializers.Serializer):
    id = Id()
    at = Moment()
    author = Author()
    before = RulebookSerializer()
    after = RulebookSerializer()


class PreviewRowSerializer(serializers.Serializer):
    before = RowSerializer(allow_null=True)
    after = RowSerializer()
    places_gained = serializers.IntegerField()
    changes_league = serializers.BooleanField()


class PreviewSerializer(serializers.Serializer):
    results = PreviewRowSerializer(many=True, help_text="The whole board that would result, in its order.")


class PreviewQuery(serializers.Serializer):
    wait = serializers.BooleanField(default=True, help_text="For a long history's job, up to a minute.")


class PreviewProgressSerializer(serializers.Serializer):
    progress = serializers.FloatField(help_text="From 0 to 1.")


class SystemSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    has_hidden_elo = serializers.BooleanField()
    parameters = serializers.DictField(help_text="A JSON Schema for an arena's `parameters`, the leagues' included.")


class Systems(SiteView):
    @operation("list_systems", page_of(SystemSerializer), query=PageQuery)
    def get(self, request: Request) -> Response:
        """The rating systems, with what it takes to draw a form for each."""
        return Response(sliced(request, [_describe_system(key) for key in SYSTEMS]))


class Versions(CommunityView):
    @operation("list_rule_versions", page_of(RuleVersionSerializer), query=PageQuery)
    def get(self, request: Request, arena: str) -> Response:
        """In the order in which they take effect."""
        arenas = self.community.arenas.prefetch_related("versions__leagues", "versions__author")
        with snapshot():
            found = arenas.get(slug=arena)
        versions = {version.effective_from: version for version in rulebook_of(found).versions}
        return Response(
            sliced(request, [self._describe(row, versions[row.effective_from]) for row in found.versions.all()])
        )

    def _describe(self, row: RuleVersion, version: Version) -> dict[str, Any]:
        origin = {"id": row.pk, "author": author_name(self.actor, row.author), "created_at": timestamp(row.created_at)}
        return origin | DatedRulesSerializer(version).data


class OneVersion(CommunityView):
    @unanswered("delete_rule_version")
    def delete(self, request: Request, arena: str, id: int) -> Response:
        """What it changed goes back to the version before, in later versions too. The first cannot be deleted."""
        found = self.community.arenas.get(slug=arena)
        return done(self, lambda: remove_version(self.actor, found, found.versions.get(pk=id).effective_from))


class RuleEdits(CommunityView):
    needs = {"GET": Action.ADMINISTER}

    @operation("list_rule_changes", page_of(RuleEditSerializer), query=PageQuery)
    def get(self, request: Request, arena: str) -> Response:
        """Every change made to the arena's rules, newest first."""
        entries = rule_changes(self.community.arenas.get(slug=arena))
        return Response(paged_audit_entries(request, entries, self._describe))

    def _describe(self, entry: AuditEntry) -> dict[str, Any]:
        before, after = (RulebookSerializer(Rulebook.from_json(each)).data for each in (entry.before, entry.after))
        author = entry.bot or author_name(self.actor, entry.user)
        return {"id": entry.pk, "at": timestamp(entry.at), "author": author, "before": before, "after": after}


class RevertRules(CommunityView):
    @operation("revert_rule_change", ArenaSerializer)
    def post(self, request: Request, arena: str, id: int) -> Response:
        """Go back to the rules as they were before this change. That is a change in its turn."""
        with writing(self.community.pk):
            found = self.community.arenas.get(slug=arena)
            revert_rules(self.actor, found, rule_changes(found).get(pk=id))
            return Response(settled_arena(found))


class Preview(CommunityView):
    @operation(
        "preview_rules",
        PreviewSerializer,
        body=RuleChangeSerializer,
        query=PreviewQuery,
        others={202: PreviewProgressSerializer},
    )
    def post(self, request: Request, arena: str) -> Response:
        """Today's board beside the one that a PATCH of the arena with this body would give. No rules change.

        A long history is rated by a job. If that is not done after the wait, the answer is 202: repeat the request.
        """
        found = self.community.arenas.get(slug=arena)
        change = take_rule_edit(found, self.body(RuleChangeSerializer))
        wait = self.query(PreviewQuery)["wait"]
        shown = preview_or_job(found, proposed_rulebook(found, change))
        if isinstance(shown, Job):
            if shown.failed:
                message = gettext("The preview failed. Try again in a minute.")
                raise Refusal(503, "unavailable", message, {"Retry-After": str(RETRY_FAILED_AFTER.seconds)})
            response = Response({"progress": shown.progress}, status=202, headers={"Retry-After": "1"})
            response.awaits_job = wait  # type: ignore[attr-defined]  # the gateway waits, in no thread
            return response
        results = [
            {
                "before": row.before and row.before.as_json(),
                "after": row.after.as_json(),
                "places_gained": row.places_gained,
                "changes_league": row.changes_league,
            }
            for row in shown.rows
        ]
        return Response({"results": results})


def _describe_system(key: str) -> dict[str, Any]:
    system = SYSTEMS[key]
    properties = {name: _json_schema(parameter) for name, parameter in declared_parameters(key).items()}
    return {
        "key": key,
        "title": gettext(system.title),
        "summary": gettext(system.summary),
        "has_hidden_elo": system.has_hidden_elo,
        "parameters": {"type": "object", "properties": properties, "additionalProperties": False},
    }


def _json_schema(parameter: Parameter) -> dict[str, Any]:
    schema = {"title": gettext(parameter.label), "description": gettext(parameter.help), "default": parameter.default}
    if parameter.choices:
        options = [{"const": value, "title": gettext(label)} for value, label in parameter.choices.items()]
        return {**schema, "type": "string", "oneOf": options}
    kind = "integer" if parameter.whole else "number"
    return {**schema, "type": kind, "minimum": parameter.minimum, "maximum": parameter.maximum}

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.api.events.reporting import as_it_would_be_recorded, record_posted
from arenas.drafts import MatchDraft, checked_seats
from arenas.matches import admitted, delete_match, require_may_change, update_match
from arenas.models import Match
from communities.api.errors import Refusal
from communities.api.etags import etag_matches
from communities.api.fields import Body, Id, Moment
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation, refusal
from communities.api.views import CommunityView
from communities.database import snapshot
from communities.permissions import Action, Actor
from communities.writing import writing
from ratings.api.boards import ETAG
from ratings.api.match_answers import (
    MAX_CHANGES,
    MatchSerializer,
    VerdictSerializer,
    arena_slugs,
    describe_matches,
    describe_verdict,
    etag_of,
    weigh_matches,
)
from ratings.api.match_requests import Drafter, DryDrafter, following_merges, under
from ratings.api.settling import SettlingFlag, done, unanswered
from ratings.changes import forecast
from ratings.settling import is_settling
from ratings.staleness import settle_now
from ratings.statistics.feed import find_matches

LARGEST_BATCH = 1000
MAX_BATCH_SEATS = 10_000
IF_MATCH = OpenApiParameter(
    "If-Match", str, OpenApiParameter.HEADER, description="The `etag` that you read, so as not to overwrite an edit."
)
OVERTAKEN = {412: refusal("The match has been edited since `If-Match` was read.")}


class MatchQuery(PageQuery):
    player = Id(required=False)
    other_player = Id(required=False, help_text="With `player`: matches that both were in.")
    game = Id(required=False)
    arena = serializers.SlugField(required=False, help_text="Matches rated in it.")
    tournament = Id(required=False)
    since = Moment(required=False)
    until = Moment(required=False, is_end=True, help_text="A date includes its whole day.")
    reference = serializers.CharField(required=False, trim_whitespace=False)


class ExplainQuery(serializers.Serializer):
    explain = serializers.BooleanField(default=False, help_text="Say in words why each rating moved as it did.")


class BatchMatches(serializers.ListField):
    """Stops at the first bad match, and at the first seat too many."""

    def run_child_validation(self, data: Any) -> list[Any]:
        matches, seats = [], 0
        for number, posted in enumerate(data):
            try:
                matches.append(self.child.run_validation(posted))
            except serializers.ValidationError as error:
                raise serializers.ValidationError({str(number): error.detail}) from None
            seats += len(matches[-1]["results"])
            if seats > MAX_BATCH_SEATS:
                message = _("A batch has at most %(limit)d results in all its matches.")
                raise serializers.ValidationError(message % {"limit": MAX_BATCH_SEATS})
        return matches


class BatchSerializer(Body):
    matches = BatchMatches(child=MatchSerializer(), min_length=1, max_length=LARGEST_BATCH)
    settling = SettlingFlag()


class Matches(CommunityView):
    needs = {"POST": Action.RECORD}

    @operation("list_matches", page_of(MatchSerializer), query=MatchQuery)
    def get(self, request: Request) -> Response:
        """Newest first."""
        query = self.query(MatchQuery)
        with snapshot():
            matches = find_matches(
                self.community,
                players=[query[name] for name in ("player", "other_player") if name in query],
                arena=self.community.arenas.get(slug=query["arena"]) if "arena" in query else None,
                **{name: query.get(name) for name in ("game", "tournament", "since", "until", "reference")},
            )
            matches, order = matches.select_related("game"), ["-played_at", "-id"]
            return Response(paged(request, matches, order, lambda page: _read(self.actor, page), weigh_matches))

    @operation("record_match", MatchSerializer, body=MatchSerializer, once=True)
    def post(self, request: Request) -> Response:
        """The answer has each player's rating change in each arena. A member records only matches of their own."""
        values = self.body(MatchSerializer)

        def record() -> dict[str, Any]:
            with writing(self.community.pk):
                return _settled(self.actor, [_record(Drafter(self.actor), values)])[0]

        return self.created(record)


class Batch(CommunityView):
    needs = {"POST": Action.RECORD}

    @operation("record_matches", BatchSerializer, body=BatchSerializer, once=True)
    def post(self, request: Request) -> Response:
        """All of them or none, in the order given, with ratings computed once."""
        posted = self.body(BatchSerializer)["matches"]

        def record() -> dict[str, Any]:
            drafter = Drafter(self.actor)
            with writing(self.community.pk):
                matches = _settled(self.actor, [_record_nth(drafter, *each) for each in enumerate(posted)])
            return {"matches": matches, "settling": matches[0]["settling"]}

        return self.created(record)


class DryRun(CommunityView):
    needs = {"POST": Action.READ}

    @operation("try_match", VerdictSerializer, body=MatchSerializer, query=ExplainQuery)
    def post(self, request: Request) -> Response:
        """What recording this match would do. Nothing is stored, and whoever may read the community may ask."""
        drafter, values = DryDrafter(self.actor), self.body(MatchSerializer)
        draft = drafter.draft(values)
        with snapshot():
            verdict = following_merges(self.actor, draft, lambda draft: self._verdict(draft, values, drafter.newcomers))
        return Response(verdict)

    def _verdict(
        self, draft: MatchDraft, values: Mapping[str, Any], newcomers: Mapping[Any, tuple[str, str]]
    ) -> dict[str, Any]:
        stored_only = [seat._replace(player_id=None) if seat.player_id in newcomers else seat for seat in draft.seats]
        # As the operator, since the question is what the match would do, not who may record it.
        _checked, game = admitted(Actor.operator(self.community), replace(draft, seats=stored_only))
        draft = as_it_would_be_recorded(self.actor, game, replace(draft, seats=checked_seats(draft.seats)), values)
        changes = forecast(game, [draft], limit=MAX_CHANGES)[0]
        players = self.community.players.filter(id__in=[seat.player_id for seat in draft.seats])
        people: dict[Any, Any] = {each.pk: (each.name, each.external_id) for each in players}
        people |= {None: (None, None), **newcomers}
        explain = self.query(ExplainQuery)["explain"]
        verdict = describe_verdict(self.actor, draft, game.low_wins, people, changes, arena_slugs(changes), explain)
        for result in verdict["results"]:
            if result["player"] in newcomers:
                result["player"] = None
        return verdict


class OneMatch(CommunityView):
    needs = {"PATCH": Action.RECORD, "DELETE": Action.RECORD}

    @operation("get_match", MatchSerializer, query=ExplainQuery, headers=[ETAG])
    def get(self, request: Request, id: int) -> Response:
        with snapshot():
            match = self.community.matches.select_related("game").get(pk=id)
            return _tagged(_read(self.actor, [match], **self.query(ExplainQuery))[0])

    @operation("update_match", MatchSerializer, body=MatchSerializer, headers=[IF_MATCH, ETAG], others=OVERTAKEN)
    def patch(self, request: Request, id: int) -> Response:
        """What is left out stays; `results` replaces all results. A member corrects their own, for a day."""
        values = self.body(MatchSerializer)
        with writing(self.community.pk):
            match, before = self._as_seen(id)
            draft = Drafter(self.actor).draft(values, before)
            match = following_merges(self.actor, draft, lambda draft: update_match(self.actor, match, draft))
            return _tagged(_settled(self.actor, [match])[0])

    @unanswered("delete_match", headers=[IF_MATCH], others=OVERTAKEN)
    def delete(self, request: Request, id: int) -> Response:
        """It can be restored from the audit log."""
        return done(self, lambda: delete_match(self.actor, self._as_seen(id)[0]))

    def _as_seen(self, id: int) -> tuple[Match, MatchDraft]:
        """Call it under the lock, so that no edit slips in after the comparison."""
        match = self.community.matches.get(pk=id)
        require_may_change(self.actor, match)
        draft, seen = MatchDraft.of(match), self.request.META.get("HTTP_IF_MATCH")
        if seen and not etag_matches(seen, etag_of(draft)):
            raise Refusal(412, "edited_meanwhile", _("This match was changed after you read it."))
        return match, draft


def _record(drafter: Drafter, values: Mapping[str, Any]) -> Match:
    actor = drafter.actor
    return following_merges(actor, drafter.draft(values), lambda draft: record_posted(actor, draft, values))


def _record_nth(drafter: Drafter, number: int, values: Mapping[str, Any]) -> Match:
    try:
        with under(f"matches.{number}"):
            return _record(drafter, values)
    except PermissionDenied as error:
        raise PermissionDenied(f"matches.{number}: {error}") from None


def _settled(actor: Actor, matches: Sequence[Match]) -> list[dict[str, Any]]:
    return describe_matches(actor, matches, settle_now(actor.community.pk))


def _read(actor: Actor, matches: Sequence[Match], explain: bool = False) -> list[dict[str, Any]]:
    return describe_matches(actor, matches, is_settling(actor.community.pk), explain=explain)


def _tagged(match: dict[str, Any]) -> Response:
    return Response(match, headers={"ETag": match["etag"]})

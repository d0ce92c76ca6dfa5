from collections.abc import Sequence
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.models.tournaments import MOST_ROUNDS
from arenas.tournaments.access import tournament_at
from arenas.tournaments.progress import PairedRound, PairedTable, Progress
from arenas.tournaments.rounds import report_duel, take_back_round
from communities.api.fields import Body, Id, Moment, NamedSerializer, timestamp
from communities.api.paging import PageQuery, page_of, sliced
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.permissions import Action
from ratings.seeding import seed_and_pair
from ratings.tournaments import read_progress


class ChairSerializer(serializers.Serializer):
    player = NamedSerializer()
    place = serializers.IntegerField(allow_null=True, help_text="Once there is a result. A draw is 1 and 1.")


class TableSerializer(serializers.Serializer):
    id = Id()
    number = serializers.IntegerField(allow_null=True, help_text="Null for a bye, which has a single chair.")
    position = serializers.IntegerField(help_text="In a knockout, the winners at 2n and 2n + 1 meet at n next.")
    chairs = ChairSerializer(many=True, help_text="The first has gone first least often.")
    match = Id(allow_null=True)
    awaited = serializers.BooleanField(help_text="It has no result yet, or, in a knockout, no winner.")


class ConflictSerializer(serializers.Serializer):
    winner = Id()
    advanced = Id()


class RoundSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    paired_at = Moment()
    is_last = serializers.BooleanField(help_text="No round is left to pair after it.")
    tables = TableSerializer(many=True)
    conflicts = ConflictSerializer(many=True, help_text="Knockout results corrected after the other had gone through.")


class PairingSerializer(Body):
    number = serializers.IntegerField(
        required=False, min_value=1, max_value=MOST_ROUNDS, help_text="If it is paired already, that round is returned."
    )
    leave_unreported = serializers.BooleanField(
        required=False, help_text="Pair although tables have no result. They can be reported later. Not in a knockout."
    )


class DuelResultSerializer(Body):
    winner = Id(allow_null=True, help_text="A player, or null for a draw.")
    forfeit = serializers.BooleanField(default=False)


class ReportedDuelSerializer(serializers.Serializer):
    match = Id()


class Rounds(CommunityView):
    needs = {"POST": Action.SCORE}

    @operation("list_rounds", page_of(RoundSerializer), query=PageQuery)
    def get(self, request: Request, tournament: str) -> Response:
        progress = read_progress(self.community, tournament)
        return Response(
            sliced(request, progress.rounds, lambda page: [_describe(progress, each) for each in page], _count_chairs)
        )

    @operation("pair_round", RoundSerializer, body=PairingSerializer, once=True)
    def post(self, request: Request, tournament: str) -> Response:
        """Pair the next round. To report a table, post a match with its players and the `tournament`."""
        found, values = tournament_at(self.community, tournament), self.body(PairingSerializer)

        def pair() -> dict[str, Any]:
            number = seed_and_pair(self.actor, found, **values).number
            progress = Progress(found)
            return _describe(progress, progress.round(number))

        return self.created(pair)


class OneRound(CommunityView):
    needs = {"DELETE": Action.SCORE}

    @operation("get_round", RoundSerializer)
    def get(self, request: Request, tournament: str, number: int) -> Response:
        progress = read_progress(self.community, tournament)
        return Response(_describe(progress, progress.round(number)))

    @operation("take_back_round")
    def delete(self, request: Request, tournament: str, number: int) -> Response:
        """Only the latest round, and only while it has no result."""
        take_back_round(self.actor, tournament_at(self.community, tournament), number)
        return Response(status=204)


class DuelResult(CommunityView):
    needs = {"POST": Action.SCORE}

    @operation("report_duel", ReportedDuelSerializer, body=DuelResultSerializer, once=True)
    def post(self, request: Request, tournament: str, id: int) -> Response:
        """Record a duel's match from its winner alone. The same result again returns the same match.

        Another result gets 409 `table_has_result`: to replace the first, patch its match.
        """
        found, values = tournament_at(self.community, tournament), self.body(DuelResultSerializer)
        return self.created(
            lambda: {"match": report_duel(self.actor, found, id, values["winner"], forfeit=values["forfeit"]).pk}
        )


def _count_chairs(rounds: Sequence[PairedRound]) -> int:
    return sum(len(table.sitting.players) for paired in rounds for table in paired.tables)


def _describe(progress: Progress, paired: PairedRound) -> dict[str, Any]:
    return {
        "number": paired.number,
        "paired_at": timestamp(paired.paired_at),
        "is_last": paired is progress.latest and progress.all_paired,
        "tables": [_describe_table(progress, table) for table in paired.tables],
        "conflicts": [
            {"winner": each.winner, "advanced": each.advanced}
            for each in progress.conflicts
            if each.round == paired.number
        ],
    }


def _describe_table(progress: Progress, table: PairedTable) -> dict[str, Any]:
    ranks = table.sitting.ranks or {}
    return {
        "id": table.id,
        "number": table.number,
        "position": table.sitting.position,
        "chairs": [
            {"player": {"id": each, "name": progress.names[each]}, "place": ranks.get(each)}
            for each in table.sitting.players
        ],
        "match": table.match_id,
        "awaited": table.is_awaited,
    }

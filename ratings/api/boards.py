"""Leaderboards. A page is kept as finished bytes, so that reading it again costs one statement in all."""

import hashlib
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from django.http import HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers
from rest_framework.request import Request

from arenas.phrases import translated
from communities.api.encoding import encoded
from communities.api.errors import Refusal
from communities.api.etags import etag_matches
from communities.api.fields import Id, Moment, NamedSerializer
from communities.api.paging import PageQuery, PageSerializer, next_url, read_cursor
from communities.api.schema import operation, refusal
from communities.api.views import CommunityView
from communities.permissions import Action
from ratings.api.match_answers import Figures, describe_figures
from ratings.boards import Board, read_board, remembered
from ratings.engine.instants import to_instant, to_moment
from ratings.engine.ranking import Row, visible_figures
from ratings.systems.leagues import TIERS

ETAG = OpenApiParameter("ETag", str, OpenApiParameter.HEADER, response=[200])
IF_NONE_MATCH = OpenApiParameter(
    "If-None-Match", str, OpenApiParameter.HEADER, description="An earlier `ETag`, to get 304 if nothing has changed."
)


class RowDetailSerializer(serializers.Serializer):
    note = serializers.CharField(allow_null=True, help_text="A few words to show beside the rating.")
    progress = serializers.FloatField(allow_null=True, help_text="From 0 to 1, where a rating climbs in steps.")
    form = serializers.ListField(child=serializers.ChoiceField(["won", "drew", "lost"]), help_text="Oldest first.")
    figures = Figures()


class StandingSerializer(serializers.Serializer):
    league = serializers.ChoiceField(TIERS, allow_null=True)
    rating = serializers.FloatField(help_text="Unrounded.")
    matches = serializers.IntegerField()
    wins_needed_min = serializers.IntegerField(allow_null=True, help_text="A novice's two-player wins to promotion.")
    wins_needed_max = serializers.IntegerField(allow_null=True)
    matches_to_top = serializers.IntegerField(allow_null=True, help_text="What an amateur lacks for the top league.")


class RowSerializer(StandingSerializer):
    rank = serializers.IntegerField(allow_null=True, help_text="Null while short of the arena's `min_matches`.")
    player = NamedSerializer()
    detail = RowDetailSerializer(required=False, help_text="With `?detail=true`.")


class LeaderboardSerializer(PageSerializer):
    results = RowSerializer(many=True)
    settling = serializers.BooleanField(help_text="Ratings are being recomputed, and this is the board from before.")


class BoardQuery(PageQuery):
    at = Moment(required=False, help_text="By default, now. A date is the start of that day in the community.")
    league = serializers.ChoiceField(TIERS, required=False)
    player = Id(required=False, help_text="Begin with the page that has this player.")
    detail = serializers.BooleanField(default=False)


class Leaderboard(CommunityView):
    @operation(
        "get_leaderboard",
        LeaderboardSerializer,
        query=BoardQuery,
        headers=[IF_NONE_MATCH, ETAG],
        others={
            304: OpenApiResponse(description="The page is as it was."),
            409: refusal("A correction has moved players between the pages already read and the rest."),
        },
    )
    def get(self, request: Request, arena: str) -> HttpResponseBase:
        """Top league, amateurs, then novices, each by rating."""
        see_hidden = self.actor.can(Action.SEE_HIDDEN)
        variant = f"{request.build_absolute_uri()} {get_language()} {see_hidden}"
        content, etag = remembered(self.community, _digest(variant.encode()), lambda: self._page(arena, see_hidden))
        if etag_matches(request.META.get("HTTP_IF_NONE_MATCH", ""), etag):
            return HttpResponseNotModified(headers={"ETag": etag})
        return HttpResponse(content, content_type="application/json", headers={"ETag": etag})

    def _page(self, arena: str, see_hidden: bool) -> tuple[tuple[bytes, str], int]:
        query = self.query(BoardQuery)
        read = partial(
            read_board, self.community.arenas.get(slug=arena), limit=query["limit"], league=query.get("league")
        )
        if "cursor" in query:
            board = _continued(read, query.get("at"), read_cursor(self.request, query["cursor"]))
        else:
            board = read(query.get("at"), page_of=query.get("player"))
        results = [_detailed(row, see_hidden) if query["detail"] else row.as_json() for row in board.rows]
        shown = [*board.ids_above, *(row.player_id for row in board.rows)]
        position = [len(shown), _digest_of_players(shown), to_instant(board.at)]
        following = next_url(self.request, position) if board.has_more else None
        content = encoded({"results": results, "next": following, "settling": board.settling})
        # The moment in `next` is new each time, and is no change to the page.
        etag = _digest(content.replace(encoded(following), encoded(position[:2])) if following else content)
        return (content, f'"{etag}"'), board.valid_until


def _continued(read: Callable[..., Board], at: datetime | None, position: Any) -> Board:
    """The page below the players already shown: as it is now or, if someone has crossed that line since, as it was."""
    match position:
        case [offset, players, instant]:
            for moment in at, to_moment(instant):
                if _digest_of_players((board := read(moment, offset=offset)).ids_above) == players:
                    return board
    raise Refusal(409, "board_changed", _("The board has changed since its last page was read. Start from the first."))


def _digest_of_players(ids: list[int]) -> str:
    return _digest(str(sorted(ids)).encode())[:12]


def describe_detail(row: Row, see_hidden: bool) -> dict[str, Any]:
    return {
        "note": row.note and translated(row.note),
        "progress": row.progress,
        "form": row.career.form,
        "figures": describe_figures(visible_figures(row.system, row.career.state, see_hidden=see_hidden)),
    }


def _detailed(row: Row, see_hidden: bool) -> dict[str, Any]:
    return row.as_json() | {"detail": describe_detail(row, see_hidden)}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]

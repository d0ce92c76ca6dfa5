from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from arenas.models import Game
from communities.pages.access import community_page, page
from communities.permissions import Actor
from ratings.boards import read_board, remembered
from ratings.engine.instants import to_instant
from ratings.pages.merged_games import follows_merged_games
from ratings.pages.reading.board_sections import sections_of
from ratings.pages.reading.scorecards import latest_scorecards
from ratings.pages.reading.wording import rating_label
from ratings.statistics.leaders import RECORD_MATCHES, RECORD_PLAYERS, best_scores, career_records, leaders
from ratings.systems.leagues import FOREVER

ROWS = 10
LATEST_MATCHES = 6


@community_page()
@follows_merged_games
def game(request: HttpRequest, actor: Actor, game: str) -> HttpResponse:
    community = actor.community
    shown = get_object_or_404(community.games.select_related("arena"), slug=game)
    arena = shown.arena
    arena.community = community
    board = read_board(arena, limit=ROWS)
    whole = request.GET.get("records") == "all"
    return page(
        request,
        actor,
        "reading/game.html",
        game=shown,
        arena=arena,
        champions=leaders([arena], to_instant(board.at)).get(arena.pk),
        sections=sections_of(board, arena)[0],
        label=rating_label(board.rules),
        me=str(actor.player_id),
        cards=latest_scorecards(arena, LATEST_MATCHES),
        **remembered(community, f"records:{shown.pk}:{whole}", lambda: (_records(shown, whole), FOREVER)),
    )


def _records(game: Game, whole: bool) -> dict[str, Any]:
    matches, players = game.matches.count(), game.arena.standing_set.count()
    return {
        "match_count": matches,
        "player_count": players,
        "scores": best_scores(game, None if whole else RECORD_MATCHES),
        "records": career_records(game, None if whole else RECORD_PLAYERS),
        "scores_among": not whole and matches > RECORD_MATCHES and RECORD_MATCHES,
        "records_among": not whole and players > RECORD_PLAYERS and RECORD_PLAYERS,
    }

"""A board for the whole room, which turns its own pages."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from communities.pages.access import community_page, page
from communities.permissions import Actor
from ratings.boards import read_board
from ratings.pages.merged_games import follows_merged_games
from ratings.pages.reading.board_sections import sections_of
from ratings.pages.reading.scorecards import latest_scorecards

ROWS = 24
PAGES = ("1", "2", "3", "4")
SECONDS = 12
LATEST_MATCHES = 3


@community_page()
@follows_merged_games
def projector(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    shown = get_object_or_404(actor.community.arenas, slug=arena)
    number = int(request.GET["page"]) if request.GET.get("page") in PAGES else 1
    board = read_board(shown, offset=(number - 1) * ROWS, limit=ROWS)
    return page(
        request,
        actor,
        "reading/projector.html",
        arena=shown,
        sections=sections_of(board, shown)[0],
        settling=board.settling,
        cards=latest_scorecards(shown, LATEST_MATCHES),
        next_page=number % len(PAGES) + 1 if board.has_more else 1,
        seconds=SECONDS,
    )

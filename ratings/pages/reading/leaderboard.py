"""A community's front page, and every other arena's board."""

from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language

from arenas.models import Arena
from arenas.models.arenas import closed_before
from communities.pages.access import community_page, page
from communities.permissions import Actor
from ratings.boards import read_board, remembered
from ratings.engine.instants import to_instant
from ratings.pages.merged_games import follows_merged_games
from ratings.pages.reading.board_sections import section, sections_of
from ratings.pages.reading.queries import BoardQuery
from ratings.pages.reading.scorecards import latest_scorecards
from ratings.pages.reading.wording import rating_label
from ratings.statistics.timelines import league_changes
from ratings.systems.leagues import FOREVER, TIERS
from ratings.winners import read_winners

ROWS = 50
TABS = 5
GAMES_IN_MENU = 40
LATEST_MATCHES = 3
LATEST_MOVES = 5


@community_page()
@follows_merged_games
def board(request: HttpRequest, actor: Actor, arena: str = "main") -> HttpResponse:
    community = actor.community
    shown = get_object_or_404(community.arenas, slug=arena)
    query = BoardQuery(request.GET)
    key = f"{shown.pk}:{get_language()}"
    if query.key or query.cleaned_data.get("at"):
        table, _ = _table(actor, shown, query)
    else:
        asked = ":".join(str(query.cleaned_data.get(name)) for name in ("league", "page", "find"))
        table = remembered(community, f"board:{key}:{asked}:{actor.player_id}", lambda: _table(actor, shown, query))
    return page(
        request,
        actor,
        "reading/board.html",
        status=query.status,
        arena=shown,
        query=query,
        at=query.cleaned_data.get("at"),
        table=table,
        winners=[each.name for each in read_winners([shown]).get(shown.pk, [])],
        tabs=remembered(community, f"tabs:{key}", lambda: _tabs(shown)),
        latest=remembered(community, f"latest:{key}", lambda: (_latest(shown), FOREVER)),
    )


def _table(actor: Actor, arena: Arena, query: BoardQuery) -> tuple[dict[str, Any], int]:
    asked = query.cleaned_data
    league, sought = asked.get("league"), asked.get("find")
    found = (
        set(actor.community.players.filter(name_key__contains=query.key).values_list("id", flat=True))
        if query.key
        else None
    )
    board = read_board(
        arena,
        asked.get("at"),
        offset=((asked.get("page") or 1) - 1) * ROWS,
        limit=ROWS,
        league=league,
        keep=None if found is None else lambda placing: placing.player_id in found,
        page_of=sought,
    )
    rules = board.rules
    sections, valid_until = sections_of(board, arena)
    is_narrowed = bool(league or query.key or board.offset)
    if rules.has_top and sections and sections[0].tier != "top" and not is_narrowed:
        sections.insert(0, section("top", board, []))
    context = {"community": actor.community, "arena": arena, "sections": sections, "label": rating_label(rules)}
    number = board.offset // ROWS + 1
    has_tier = rules.has_novices, rules.has_leagues, rules.has_top
    return {
        "html": sections
        and render_to_string("reading/board_table.html", context | {"me": str(sought or actor.player_id)}),
        "system": rules.system.title,
        "tiers": [tier for tier, exists in zip(TIERS, has_tier, strict=True) if exists][::-1],
        "settling": board.settling,
        "is_narrowed": is_narrowed,
        "is_missing": sought and all(row.player_id != sought for row in board.rows),
        "number": number,
        "previous": number - 1,
        "next": board.has_more and number + 1,
    }, valid_until


def _tabs(shown: Arena) -> tuple[str, int]:
    """The main arena, what is running, then games; and the instant at which an arena starts or ends."""
    now = timezone.now()
    current = list(shown.community.arenas.filter(game=None).exclude(closed_before(now)).order_by("id"))
    current.sort(key=lambda arena: (arena.kind != Arena.Kind.MAIN, arena.ends_at is None))
    games = shown.community.games.order_by("sort_key", "id").values_list("arena__slug", "name")[:GAMES_IN_MENU]
    links = [(arena.slug, arena.title) for arena in current if arena.spans(now)] + list(games)
    here = shown.slug, shown.title
    tabs = links[:TABS] if here in links[:TABS] else [*links[: TABS - 1], here]
    context = {
        "community": shown.community,
        "shown": shown.slug,
        "tabs": tabs,
        # A phone has room for one tab beside the main arena's.
        "second": (here if here in tabs[1:] else tabs[1 % len(tabs)])[0],
        "others": [link for link in links if link not in tabs],
    }
    turns = [moment for arena in current for moment in (arena.starts_at, arena.closes_at) if moment and moment > now]
    return render_to_string("reading/board_tabs.html", context), min(map(to_instant, turns), default=FOREVER)


def _latest(arena: Arena) -> str:
    context = {
        "community": arena.community,
        "arena": arena,
        "cards": latest_scorecards(arena, LATEST_MATCHES),
        "moves": league_changes(arena).annotate(name=F("player__name"))[:LATEST_MOVES],
    }
    return render_to_string("reading/board_latest.html", context)

"""A player's page: one arena in depth, and the whole career at a glance."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from communities.models import Player
from communities.pages.access import community_page, page
from communities.permissions import Action, Actor
from communities.players import surviving_player_ids
from ratings.engine.instants import to_moment
from ratings.engine.ranking import Row, visible_figures
from ratings.pages.reading.rating_chart import rating_chart
from ratings.pages.reading.scorecards import latest_scorecards
from ratings.pages.reading.wording import form_pips, promotion_hint, rating_label
from ratings.statistics.profiles import MATCHES_TO_JUDGE_A_GAME, ArenaCareer, profile, rank_of, statistics
from ratings.statistics.rivalries import RIVAL_MATCHES
from ratings.statistics.timelines import curve, league_changes
from ratings.systems.leagues import FOREVER, TOP
from ratings.systems.rules import Rules

LATEST_MATCHES = 6
LATEST_EVENTS = 10


@community_page()
def player(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    community = actor.community
    shown = community.players.filter(pk=pk).first()
    if shown is None:
        if survivor := surviving_player_ids(community, [pk]).get(pk):
            return redirect("player", community.slug, survivor)
        raise Http404
    careers = profile(shown)
    # Someone with no rating in the arena that a link names is still worth showing.
    chosen = next(
        (each for each in careers if each.arena.slug == request.GET.get("arena")), careers[0] if careers else None
    )
    arena = chosen.arena if chosen else community.arenas.get(slug="main")
    arena.community = community
    return page(
        request,
        actor,
        "reading/player.html",
        player=shown,
        careers=careers,
        chosen=chosen,
        arena=arena,
        statistics=statistics(shown, careers),
        levels=[each.row for each in careers if each is not chosen and _is_running_level(each)][:1],
        cards=latest_scorecards(arena, LATEST_MATCHES, [pk]),
        marked=[pk],
        rival_matches=RIVAL_MATCHES,
        judged_from=MATCHES_TO_JUDGE_A_GAME,
        **(_in_depth(actor, shown, chosen) if chosen else {}),
    )


def _is_running_level(each: ArenaCareer) -> bool:
    return each.rules.system.progress(each.career.state) is not None and not each.arena.is_finished


def _in_depth(actor: Actor, shown: Player, chosen: ArenaCareer) -> dict[str, Any]:
    arena, career, row = chosen.arena, chosen.career, chosen.row
    holds_top = chosen.league == TOP and career.top_until < FOREVER
    return {
        "row": row,
        "rank": rank_of(shown, arena),
        "label": rating_label(chosen.rules),
        "form": form_pips(career),
        "hint": "" if arena.is_finished else promotion_hint(row),
        "way_up": _way_up(row, chosen.rules),
        "top_until": holds_top and to_moment(career.top_until),
        "elo": visible_figures(row.system, career.state, see_hidden=actor.can(Action.SEE_HIDDEN)).get("elo"),
        "chart": rating_chart(curve(shown, arena)),
        "moves": league_changes(arena, shown)[:LATEST_EVENTS],
        "adjustments": shown.adjustments.filter(arena=arena).order_by("-at")[:LATEST_EVENTS],
    }


def _way_up(row: Row, rules: Rules) -> float:
    """How much of the way from entering a league to leaving it lies behind, from 0 to 1."""
    if row.wins_needed:
        at_first = rules.system.wins_to_close(rules.system.start(), rules.thresholds.goal_gap)
        return max(0, 1 - sum(row.wins_needed) / sum(at_first or row.wins_needed))
    return 1 - (row.matches_to_top or 0) / rules.thresholds.depth

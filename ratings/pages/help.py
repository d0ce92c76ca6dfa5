"""“How ratings work”: the rules in force, a calculator and charts."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse

from arenas.models import Arena
from communities.pages.access import community_page, page
from communities.permissions import Actor
from ratings.definitions import definition_of
from ratings.engine.definitions import Definition
from ratings.engine.instants import to_moment
from ratings.engine.simulations import matches_to_promotion
from ratings.pages.help_charts import chart_forms
from ratings.pages.merged_games import follows_merged_games
from ratings.pages.what_if import WhatIfForm
from ratings.pages.wording import listed_parameters, paragraphs_on, written
from ratings.systems.rules import Rules
from ratings.what_if import present_moment


@community_page()
@follows_merged_games
def how_ratings_work(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    found, definition, rules = _rules_of(actor, arena)
    system, moment = rules.system, present_moment(definition)
    changes = [at for at, _ in definition.versions[1:] if at <= definition.scope.ends]
    return page(
        request,
        actor,
        "ratings/help/page.html",
        arena=found,
        rules=rules,
        thresholds=written(rules.thresholds.values()),
        paragraphs=paragraphs_on(system),
        parameters=listed_parameters(type(system), system.values()),
        changed_at=max((to_moment(at) for at in changes if at <= moment), default=None),
        changes_at=min((to_moment(at) for at in changes if at > moment), default=None),
        novice=_newcomers_prospects(rules),
        calculator=WhatIfForm(found, system, request.GET),
        charts=chart_forms(rules),
    )


@community_page()
def what_if_answer(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    found, _, rules = _rules_of(actor, arena)
    calculator = WhatIfForm(found, rules.system, request.GET)
    return page(request, actor, "ratings/help/answer.html", calculator=calculator)


@community_page()
def chart_numbers(request: HttpRequest, actor: Actor, arena: str, chart: str) -> HttpResponse:
    form = chart_forms(_rules_of(actor, arena)[2], request.GET).get(chart)
    if form is None:
        raise Http404
    return JsonResponse(form.numbers()) if form.is_valid() else JsonResponse({"fields": form.errors}, status=400)


def _rules_of(actor: Actor, slug: str) -> tuple[Arena, Definition, Rules]:
    arena = actor.community.arenas.select_related("game").get(slug=slug)
    definition = definition_of(arena)
    return arena, definition, definition.rules_at(present_moment(definition))


def _newcomers_prospects(rules: Rules) -> dict[str, Any] | None:
    """None unless a newcomer is a novice."""
    system, goal_gap = rules.system, rules.thresholds.goal_gap
    if not rules.is_novice(system.start()):
        return None
    return {
        "wins": system.wins_to_close(system.start(), goal_gap),
        "duels": matches_to_promotion(system, goal_gap, 2),
        "tables_of_four": matches_to_promotion(system, goal_gap, 4),
    }

"""How well an arena's ratings predict, and what might predict better."""

from math import sqrt
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext

from communities.pages.access import community_page, page
from communities.permissions import Action, Actor
from ratings.pages.wording import listed_parameters
from ratings.quality import VERDICTS, findings_on, start_evaluation
from ratings.systems import SYSTEMS


@community_page(Action.ADMINISTER)
def rating_quality(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    found = actor.community.arenas.get(slug=arena)
    if request.method == "POST":
        start_evaluation(actor, found, suggest="suggest" in request.POST)
        return redirect("arena-quality", actor.community.slug, found.slug)
    findings = findings_on(actor, found)
    return page(
        request,
        actor,
        "ratings/quality/page.html",
        arena=found,
        findings=findings,
        quality=findings.quality and _shown(findings.quality),
        search=findings.search and _shown(findings.search),
    )


def _shown(evaluation: dict[str, Any]) -> dict[str, Any]:
    return evaluation | {
        "measured_at": parse_datetime(evaluation["measured_at"]),
        "summary": VERDICTS[evaluation["verdict"]],
        "dots": _dots(evaluation["calibration"]),
        "suggestion": evaluation["suggestion"] and _proposal(evaluation["suggestion"]),
    }


def _dots(bands: list[dict[str, float]]) -> list[dict[str, float]]:
    """On a chart 300 wide for chances from 50 to 100%, and 200 high for results from 0 to 100%."""
    most = max((band["pairs"] for band in bands), default=1)
    return [
        band
        | {
            "x": round(600 * (band["predicted"] - 0.5), 1),
            "y": round(200 * (1 - band["observed"]), 1),
            "radius": round(2 + 6 * sqrt(band["pairs"] / most), 1),
        }
        for band in bands
    ]


def _proposal(suggestion: dict[str, Any]) -> dict[str, Any]:
    system, parameters = SYSTEMS[suggestion["system"]], suggestion["parameters"]
    return suggestion | {
        "title": gettext(system.title),
        "settings": listed_parameters(system, parameters),
        "query": urlencode({"preview": 1, "system": system.key, **parameters}),
    }

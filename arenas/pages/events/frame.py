"""What the pages of a tournament have in common."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.formats import get_format
from django.utils.html import format_html

from arenas.models import Tournament
from arenas.tournaments.access import may_run
from arenas.tournaments.progress import Progress
from arenas.tournaments.rounds import obstacle
from communities.pages.access import page
from communities.permissions import Actor
from ratings.tournaments import winners


def tournament_page(request: HttpRequest, actor: Actor, progress: Progress, name: str, **context: Any) -> HttpResponse:
    tournament = progress.tournament
    return page(
        request,
        actor,
        f"events/{name}.html",
        tournament=tournament,
        arena=tournament.arena,
        progress=progress,
        may_run=may_run(actor, tournament),
        can_pair=obstacle(progress) is None,
        latest_title=progress.title_of(len(progress.rounds)),
        winners=[place.name for place in winners(progress)],
        conflicts=[
            {"round": progress.title_of(number), "winner": progress.names[won], "advanced": progress.names[advanced]}
            for number, won, advanced in progress.conflicts
        ],
        **context,
    )


def url_of(actor: Actor, tournament: Tournament, name: str = "tournament", *args: int) -> str:
    return reverse(name, args=[actor.community.slug, tournament.arena.slug, *args])


def player_links(actor: Actor, names: Mapping[int, str]) -> dict[int, str]:
    """Made once for a page, on which a name may stand many times."""
    players = reverse("players", args=[actor.community.slug])
    return {pk: format_html('<a class="name" href="{}{}/">{}</a>', players, pk, name) for pk, name in names.items()}


def shown_points(value: float) -> str:
    return f"{round(value, 2):.8g}".replace(".", get_format("DECIMAL_SEPARATOR"))

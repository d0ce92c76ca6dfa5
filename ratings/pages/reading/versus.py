from django.http import HttpRequest, HttpResponse

from arenas.models import Arena
from communities.pages.access import community_page, page
from communities.permissions import Actor
from ratings.pages.reading.queries import PairQuery, suggested_names
from ratings.pages.reading.scorecards import latest_scorecards
from ratings.statistics.rivalries import MOST_MEETINGS, head_to_head

LATEST_MATCHES = 6


@community_page()
def versus(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = PairQuery(request.GET, actor.community)
    context = {"query": query, "names": suggested_names(actor.community)}
    if query.is_valid() and len(query.players) == 2:
        player, other = query.players
        arena = actor.community.arenas.get(kind=Arena.Kind.MAIN)
        context |= {
            "player": player,
            "other": other,
            "arena": arena,
            "marked": [player.pk, other.pk],
            "record": head_to_head(player, other, arena),
            "most_meetings": MOST_MEETINGS,
            "cards": latest_scorecards(arena, LATEST_MATCHES, [player.pk, other.pk]),
        }
    return page(request, actor, "reading/versus.html", status=query.status, **context)

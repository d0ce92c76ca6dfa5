from django.http import HttpRequest, HttpResponse

from communities.pages.access import community_page, page
from communities.permissions import Actor
from ratings.pages.reading.queries import FeedQuery, suggested_names
from ratings.pages.reading.scorecards import scorecards
from ratings.statistics.feed import find_matches, page_of_matches

CARDS = 24


@community_page()
def matches(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = FeedQuery(request.GET, actor.community)
    context = {"query": query, "names": suggested_names(actor.community)}
    if query.is_valid():
        filters = query.filters
        found = find_matches(actor.community, **filters).select_related("game")
        shown, older = page_of_matches(found, query.cleaned_data["cursor"], CARDS)
        arena = filters["arena"] or query.arenas["main"]
        context |= {
            "cards": scorecards(shown, arena, keep=filters["players"]),
            "arena": arena,
            "marked": filters["players"],
            "older": older,
            "is_filtered": any(filters.values()),
        }
    return page(request, actor, "reading/matches.html", status=query.status, **context)

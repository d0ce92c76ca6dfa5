from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from arenas.slugs import MAIN_SLUG
from communities.names import sort_key
from communities.pages.access import community_page, page
from communities.permissions import Actor
from ratings import downloads
from ratings.export_turns import RETRY_SECONDS, BusyError


@require_safe
@community_page()
def choose(request: HttpRequest, actor: Actor) -> HttpResponse:
    arenas = sorted(actor.community.arenas.all(), key=lambda arena: (arena.slug != MAIN_SLUG, sort_key(arena.name)))
    left_out = downloads.left_out_of_matches(actor, arenas[0])
    return page(request, actor, "transfer/export.html", arenas=arenas, left_out=left_out)


@require_safe
@community_page()
def download(request: HttpRequest, actor: Actor, what: str) -> HttpResponseBase:
    if what not in downloads.NEEDS:
        raise Http404
    arena = actor.community.arenas.get(slug=slugify(request.GET.get("arena", MAIN_SLUG)))
    sheet_type, address = request.GET.get("format", "csv"), request.META.get("REMOTE_ADDR", "")
    try:
        return downloads.download(actor, what, arena, sheet_type, address=address, for_excel=True)
    except BusyError:
        response = render(request, "429.html", status=429)
        response["Retry-After"] = RETRY_SECONDS
        return response
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("export", actor.community.slug)

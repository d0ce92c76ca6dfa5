"""The lists of communities, arenas, players and games."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, F, Func, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arenas.games import create_game
from arenas.models import Arena, Match
from arenas.models.arenas import closed_before
from communities.models import Community, Membership, Player, Role
from communities.names import NAME_LENGTH, name_key
from communities.pages.access import community_page, page
from communities.pages.submitting import posted, refusals_on
from communities.permissions import Action, Actor
from ratings.boards import remembered
from ratings.definitions import published
from ratings.engine.instants import to_instant
from ratings.models import Standing
from ratings.pages.reading.queries import SearchQuery
from ratings.statistics.leaders import leaders
from ratings.systems import SYSTEMS
from ratings.systems.leagues import FOREVER, league_at
from ratings.winners import read_winners

COMMUNITIES = 30
ROWS = 50


class NewGameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=NAME_LENGTH)
    low_wins = forms.BooleanField(label=gettext_lazy("The lowest score wins"), required=False)


def communities(request: HttpRequest) -> HttpResponse:
    query = SearchQuery(request.GET)
    roles = dict(Membership.objects.filter(user=request.user.pk or 0).values_list("community", "role"))
    public = Community.objects.filter(is_public=True).exclude(id__in=roles)
    if query.key:
        # Folded here, because the databases fold only ASCII.
        public = public.filter(
            id__in=[pk for pk, name in public.values_list("id", "name") if query.key in name_key(name)]
        )
    own = _with_activity(Community.objects.filter(id__in=roles))
    context = {
        "query": query,
        "own": [(community, Role(roles[community.pk]).label) for community in own],
        "public": Paginator(_with_activity(public), COMMUNITIES).get_page(request.GET.get("page")),
    }
    return render(request, "reading/communities.html", context, status=query.status)


@community_page()
def arenas(request: HttpRequest, actor: Actor) -> HttpResponse:
    now = timezone.now()
    listed = actor.community.arenas.filter(game=None).prefetch_related("games")
    open_arenas = list(listed.exclude(closed_before(now)).order_by("id"))
    finished = Paginator(listed.filter(closed_before(now)).order_by("-ends_at", "id"), ROWS).get_page(
        request.GET.get("page")
    )
    shown = [*open_arenas, *finished]
    # A tournament is won by its standings or medals, whoever has its best rating.
    by_rating = [arena for arena in shown if arena.kind != Arena.Kind.TOURNAMENT]
    leading = leaders(by_rating, to_instant(now)) | read_winners(shown)

    def cards(group: Iterable[Arena]) -> list[tuple]:
        return [(arena, SYSTEMS[arena.system].title, leading.get(arena.pk)) for arena in group]

    groups = [
        (_("Running"), cards(arena for arena in open_arenas if arena.spans(now))),
        (_("Upcoming"), cards(arena for arena in open_arenas if not arena.spans(now))),
        (_("Finished"), cards(finished)),
    ]
    return page(request, actor, "reading/arenas.html", groups=groups, page=finished)


@community_page()
def players(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = SearchQuery(request.GET)
    retired = "retired" in request.GET
    listed = actor.community.players.order_by("sort_key", "id")
    listed = listed.filter(name_key__contains=query.key) if query.key else listed.filter(retired=retired)
    shown = Paginator(listed, ROWS).get_page(request.GET.get("page"))
    rows = _with_standings(actor.community, list(shown))
    return page(
        request, actor, "reading/players.html", status=query.status, query=query, page=shown, rows=rows, retired=retired
    )


@community_page()
def games(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = SearchQuery(request.GET)
    form = NewGameForm(posted(request), initial={"name": request.GET.get("q", "")})
    if form.is_bound:
        actor.require(Action.RECORD)
    if form.is_valid():
        with refusals_on(form):
            return redirect("game", actor.community.slug, create_game(actor, **form.cleaned_data).slug)
    counts = remembered(actor.community, "matches-by-game", lambda: (_matches_by_game(actor.community), FOREVER))
    found = actor.community.games.filter(name_key__contains=query.key).order_by("sort_key", "id")
    ids = sorted(found.values_list("id", flat=True), key=lambda pk: -counts.get(pk, 0))
    shown = Paginator(ids, ROWS).get_page(request.GET.get("page"))
    dated = found.select_related("arena").annotate(last_played=_latest(Match.objects.filter(game=OuterRef("pk"))))
    listed: list[Any] = sorted(dated.filter(id__in=list(shown)), key=lambda game: -counts.get(game.pk, 0))
    for game in listed:
        game.match_count = counts.get(game.pk, 0)
    leading = leaders([game.arena for game in listed], to_instant(timezone.now()))
    rows = [(game, leading.get(game.arena.pk)) for game in listed]
    return page(
        request, actor, "reading/games.html", status=query.status, query=query, page=shown, rows=rows, form=form
    )


def _matches_by_game(community: Community) -> dict[int, int]:
    """In one pass, which the index by game can answer alone."""
    matches = Match.objects.filter(game__in=community.games.all())
    return dict(matches.values_list("game").annotate(count=Count("*")))


def _with_activity(listed: QuerySet[Community]) -> QuerySet[Community]:
    return listed.annotate(
        player_count=_count(Player.objects.filter(community=OuterRef("pk"))),
        last_played=_latest(Match.objects.filter(community=OuterRef("pk"))),
    ).order_by(F("last_played").desc(nulls_last=True), "id")


def _with_standings(community: Community, listed: list[Player]) -> list[tuple[Player, Standing | None, str | None]]:
    """Each player with their standing and league in the main arena."""
    now = to_instant(timezone.now())
    [(arena_id, (definition, _settling))] = published(f"a.community_id = {community.pk:d} AND a.kind = 'main'").items()
    standings = {each.player_id: each for each in Standing.objects.filter(arena=arena_id, player__in=listed)}

    def league(standing: Standing | None) -> str | None:
        if not (standing and definition):
            return None
        return definition.rules_at(now).league_name(league_at(standing.league, standing.top_until, now))

    return [(player, standings.get(player.pk), league(standings.get(player.pk))) for player in listed]


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(count=Func("id", function="COUNT")))


def _latest(matches: QuerySet[Match]) -> Subquery:
    return Subquery(matches.order_by("-played_at").values("played_at")[:1])

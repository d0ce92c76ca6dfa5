"""One match: the result, what it did in each arena and why, and who recorded it."""

from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from arenas.matches import may_change
from arenas.models import Arena, Match
from communities.database import snapshot
from communities.models import AuditEntry, User
from communities.pages.access import community_page, page
from communities.permissions import NO_ROLE, Action, Actor
from ratings.changes import Change, changes_in, whole_arenas
from ratings.pages.reading.scorecards import scorecards
from ratings.settling import is_settling

CORRECTIONS_SHOWN = 10
MAX_CHANGES_SHOWN = 2000


class Step(NamedTuple):
    verb: str
    at: datetime
    who: str


@community_page()
def match(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    community = actor.community
    with snapshot():
        shown = get_object_or_404(community.matches.select_related("game", "tournament__arena"), pk=pk)
        found = changes_in([pk], MAX_CHANGES_SHOWN)[pk]
        changes = whole_arenas(found, MAX_CHANGES_SHOWN)
        arenas = community.arenas.in_bulk({change.entry.arena_id for change in changes})
        [card] = scorecards([shown], community.arenas.get(kind=Arena.Kind.MAIN), most_sides=None)
    names = {player.id: player.name for side in card.sides for player in side.players}
    # While a replay runs, the ledger may still hold someone who has been taken out of the match.
    lines = [
        _line(change, names[change.entry.player_id], arenas[change.entry.arena_id], actor)
        for change in sorted(changes, key=lambda change: (change.entry.arena_id, change.entry.place))
        if change.entry.player_id in names
    ]
    effects = [(arena, list(group)) for arena, group in groupby(lines, lambda line: line["arena"])]
    return page(
        request,
        actor,
        "reading/match.html",
        match=shown,
        card=card,
        effects=sorted(effects, key=lambda each: Arena.Kind.values.index(each[0].kind)),
        has_more_arenas=len(changes) < len(found),
        promotions=[line for line in lines if line["promoted_to"]],
        steps=_steps(actor, shown),
        may_change=may_change(actor, shown),
        settling=is_settling(community.pk),
    )


def _line(change: Change, name: str | None, arena: Arena, actor: Actor) -> dict[str, Any]:
    entry, figures = change.entry, change.figures(see_hidden=actor.can(Action.SEE_HIDDEN))
    system = change.rules.system
    return {
        "arena": arena,
        "player_id": entry.player_id,
        "name": name,
        "before": entry.rating - entry.change,
        "after": entry.rating,
        "change": entry.change,
        "digits": 0 if isinstance(change.career.rating, int) else 1,
        "explanation": change.explanation,
        "note": system.note(change.career.state),
        "progress": system.progress(change.career.state),
        "promoted_to": change.promoted and change.league,
        "hidden": figures if "elo" in figures else None,
    }


def _steps(actor: Actor, shown: Match) -> list[Step]:
    """The recording, then the latest corrections."""
    # The match names its community. Naming it again would send SQLite through the whole log.
    entries = AuditEntry.objects.filter(subject="match", subject_id=shown.pk)
    latest: list[tuple] = list(
        entries.order_by("-id").values_list("verb", "at", "user", "bot")[: CORRECTIONS_SHOWN + 1]
    )[::-1]
    if not latest or latest[0][0] != "created":
        latest.insert(0, ("created", shown.recorded_at, shown.recorded_by_id, ""))
    users = {user for *_rest, user, _bot in latest if user}
    # A name to sign in with is not for outsiders, who see a person's player or nothing.
    names = {user.pk: str(user) for user in User.objects.filter(id__in=users)} if actor.role > NO_ROLE else {}
    names.update(actor.community.players.filter(user__in=users).values_list("user", "name"))
    return [Step(verb, at, names.get(user, _("a member")) if user else bot) for verb, at, user, bot in latest]

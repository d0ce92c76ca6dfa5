"""A match, present or logged, in a line of plain text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db.models import Manager
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft, Seat
from arenas.models import Match
from arenas.sheets import surviving_game_ids
from communities.models import Community
from communities.players import surviving_player_ids
from config.templatetags.hall import score


def player_names(community: Community, ids: Iterable[int | None]) -> dict[int, str]:
    """Today's names, also for those who were merged away."""
    wanted = set(filter(None, ids))
    return _names(community.players, wanted, surviving_player_ids(community, wanted))


def game_names(community: Community, ids: Iterable[int | None]) -> dict[int, str]:
    wanted = set(filter(None, ids))
    return _names(community.games, wanted, surviving_game_ids(community, wanted))


def match_line(match: Match) -> str:
    draft = MatchDraft.of(match)
    players = player_names(match.community, (seat.player_id for seat in draft.seats))
    return draft_line(draft, players, {match.game_id: match.game.name})


def draft_line(draft: MatchDraft, players: Mapping[int, str], games: Mapping[int, str], *, exact: bool = False) -> str:
    """Such as "Azul · 1 March 2026, 19:30 · Ada 71, Boris 64". `exact` adds seconds and team labels."""
    sides: dict[str | int, list[Seat]] = defaultdict(list)
    for number, seat in enumerate(draft.seats):
        sides[seat.team or number].append(seat)
    parts = [
        games.get(draft.game_id, _("A deleted game")),
        moment_text(draft.played_at, seconds=exact),
        ", ".join(_side(seats, players, exact) for seats in sides.values()),
        draft.friendly and _("Friendly"),
        draft.forfeit and _("Forfeit"),
        draft.tournament_id and _("In a tournament"),
        exact and draft.reference,
    ]
    return " · ".join(str(part) for part in parts if part)


def moment_text(moment: datetime, *, seconds: bool = False) -> str:
    return date_format(timezone.localtime(moment), "j E Y, H:i:s T" if seconds else "j E Y, H:i")


def _side(seats: list[Seat], players: Mapping[int, str], with_team: bool) -> str:
    names = " & ".join(
        players.get(seat.player_id, _("A deleted player")) if seat.player_id else _("Anonymous") for seat in seats
    )
    first = seats[0]
    parts = first.place and f"{first.place}.", names, with_team and first.team and f"({first.team})", score(first.score)
    return " ".join(part for part in parts if isinstance(part, str) and part)


def _names(named: Manager, ids: set[int], merged: dict[int, int]) -> dict[int, str]:
    names = dict(named.filter(id__in={*ids, *merged.values()}).values_list("id", "name"))
    return names | {old: names[new] for old, new in merged.items()}

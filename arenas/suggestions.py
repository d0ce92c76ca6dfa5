"""What the record form offers: likely games and players, search results, and running tournaments."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from arenas.drafts import Seat
from arenas.models import Game, Result, Tournament
from arenas.models.arenas import closed_before
from arenas.sheets import Mode
from communities.models import Community, Player, PlayerAlias
from communities.names import NAME_LENGTH, name_key
from communities.permissions import Actor

TONIGHT = timedelta(hours=12)
MATCHES_LOOKED_AT = 100
GAMES_OFFERED = 8
PLAYERS_OFFERED = 60
FOUND_AT_MOST = 12


class Suggestions(NamedTuple):
    games: list[Game]
    modes: dict[int, Mode]  # how each game's latest result was entered
    players: list[Player]


def suggestions_for(actor: Actor) -> Suggestions:
    """The actor's own tables of tonight come first, then everyone's matches from the latest back."""
    community = actor.community
    latest = community.matches.order_by("-played_at", "-id").values_list("id", "game", "played_at", "recorded_by")
    matches = list(latest[:MATCHES_LOOKED_AT])
    seats = defaultdict(list)
    results = Result.objects.filter(match__in=[match[0] for match in matches])
    for match_id, *seat in results.values_list("match", *Seat._fields):
        seats[match_id].append(Seat(*seat))
    modes = {game_id: Mode.of(seats[match_id]) for match_id, game_id, _, _ in reversed(matches)}
    since = timezone.now() - TONIGHT

    def is_own(match: tuple) -> bool:
        match_id, _, played_at, recorder = match
        has_played = actor.player_id and any(seat.player_id == actor.player_id for seat in seats[match_id])
        return played_at >= since and bool(has_played or recorder == actor.user_id)

    matches.sort(key=is_own, reverse=True)
    player_ids = [actor.player_id, *(seat.player_id for match in matches for seat in seats[match[0]])]
    return Suggestions(
        _in_order(community.games.all(), [match[1] for match in matches], GAMES_OFFERED),
        modes,
        _in_order(_offered_players(community), player_ids, PLAYERS_OFFERED),
    )


def find_players(community: Community, text: str) -> list[Player]:
    aliases = community.player_aliases.filter(kind=PlayerAlias.Kind.NAME, key__contains=_key(text))
    return _found(_offered_players(community), text, aliases.values("player"))


def find_games(community: Community, text: str) -> list[Game]:
    aliases = community.game_aliases.filter(name_key__contains=_key(text))
    return _found(community.games.all(), text, aliases.values("game"))


def tournaments_at(community: Community, moment: datetime, chosen: int | None = None) -> list[Tournament]:
    """Those running at that moment, and the chosen one in any case."""
    running = Q(arena__in=community.arenas.filter(starts_at__lte=moment).exclude(closed_before(moment)))
    return list(community.tournaments.filter(running | Q(id=chosen or 0)).select_related("arena").order_by("id"))


def _offered_players(community: Community) -> QuerySet[Player]:
    return community.players.filter(retired=False, anonymised=False)


def _in_order(named: QuerySet, likely_ids: list[Any], most: int) -> list:
    """The likely ones, filled up with the newest of the others, so that a young club sees everyone."""
    ids = [each for each in dict.fromkeys(likely_ids) if each][: 2 * most]
    by_id = named.in_bulk(ids)
    likely = [by_id[each] for each in ids if each in by_id][:most]
    others = named.exclude(id__in=ids).order_by("-id")[: most - len(likely)]
    return likely + sorted(others, key=lambda each: each.sort_key)


def _key(text: str) -> str:
    return name_key(text[: 2 * NAME_LENGTH].replace("\0", ""))


def _found(named: QuerySet, text: str, by_alias: QuerySet) -> list:
    key = _key(text)
    closeness = Case(When(name_key__startswith=key, then=0), When(name_key__contains=f" {key}", then=1), default=2)
    matching = named.filter(Q(name_key__contains=key) | Q(id__in=by_alias))
    return list(matching.order_by(closeness, "sort_key", "id")[:FOUND_AT_MOST]) if key else []

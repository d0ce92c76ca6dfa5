"""Leaderboards, as of any moment."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, tee
from typing import Any

from django.core.cache import caches
from django.db.models import Max
from django.utils import timezone

from arenas.models import Arena, Match
from communities.database import fetch, snapshot
from communities.models import Community
from ratings.careers import latest_entry_before, rewind
from ratings.definitions import definition_of, published
from ratings.engine.careers import Career
from ratings.engine.definitions import Definition
from ratings.engine.instants import to_instant, to_moment
from ratings.engine.ranking import Contender, Placing, Row, rank, row_for
from ratings.systems.leagues import AMATEUR, FOREVER, NOVICE
from ratings.systems.rules import Rules

LISTED = "ratings_standing s JOIN communities_player p ON p.id = s.player_id"
CONTENDER = "s.player_id, p.name, p.sort_key, s.points, s.matches, s.league, s.top_until"


@dataclass
class Board:
    at: datetime
    definition: Definition
    rules: Rules
    rows: list[Row]
    offset: int  # of the first row
    ids_above: list[int]  # of the players before it
    has_more: bool
    settling: bool
    valid_until: int  # the instant until which time alone does not change it


def read_board(
    arena: Arena,
    at: datetime | None = None,
    *,
    offset: int = 0,
    limit: int | None = None,
    league: str | None = None,
    keep: Callable[[Placing], bool] | None = None,
    page_of: int | None = None,
) -> Board:
    """A page of the board at a moment, by default now.

    `league` and `keep` filter rows without changing their ranks. `page_of`, a player's id, asks for
    the page with that player in place of `offset`.
    """
    with snapshot():
        stored, settling = published(f"a.id = {arena.pk:d}").get(arena.pk, (None, False))
        definition = stored or definition_of(arena)
        latest = fetch("SELECT MAX(at) FROM ratings_standing WHERE arena_id = %s", [arena.pk])[0][0]
        moment = min(to_instant(at) if at else _now(arena, latest), definition.scope.ends)
        rules = definition.rules_at(moment)
        is_past = latest is not None and latest > moment

        if limit and not (is_past or league or keep or page_of or arena.min_matches):
            contenders = _leaders(arena, moment, offset + limit + 1)
        else:
            contenders = _everyone(arena, definition, moment, is_past)
        placings = rank(contenders, moment, arena.min_matches)
        if league:
            placings = (placing for placing in placings if rules.league_name(placing.league) == league)
        if keep:
            placings = filter(keep, placings)
        if page_of and limit:
            searched, placings = tee(placings)
            position = next((n for n, placing in enumerate(searched) if placing.player_id == page_of), 0)
            offset = position - position % limit
        above = [placing.player_id for placing in islice(placings, min(offset, len(contenders)))]
        page = list(islice(placings, limit))
        has_more = next(placings, None) is not None
        careers: dict[int, Career] = {}
        # Only an amateur's hint needs their match times, which are most of the reading.
        for is_amateur in False, True:
            if shown := [placing.player_id for placing in page if (placing.league == AMATEUR) == is_amateur]:
                careers |= rewind({arena.pk: definition}, moment + 1, shown, with_played=is_amateur)[arena.pk].careers

    rows = [row_for(placing, careers[placing.player_id], rules, moment) for placing in page]
    valid_until = FOREVER if arena.is_finished else definition.scope.ends
    if not at and moment < definition.scope.ends:
        valid_until = min(
            [valid_until, *(row.valid_until for row in rows)]
            + [contender[-1] for contender in contenders if contender[-1] >= moment]
            + [starts - 1 for starts, _ in definition.versions if starts > moment]
        )
    return Board(to_moment(moment), definition, rules, rows, offset, above, has_more, settling, valid_until)


def remembered(community: Community, key: str, make: Callable[[], tuple[Any, int]]) -> Any:
    """`make()`'s value, kept until the community changes or the instant that it also returns has passed.

    `key` must hold all else that the value depends on, such as language and audience. Check permission first.
    """
    cache, full_key = caches["boards"], f"{community.pk}:{community.revision}:{key}"
    value, valid_until = cache.get(full_key, (None, None))
    if valid_until is None or valid_until < to_instant(timezone.now()):
        value, valid_until = make()
        cache.set(full_key, (value, valid_until))
    return value


def league_sections(at: int) -> tuple[str, str, str]:
    """SQL conditions on a standing `s` for top, amateur and novice at a moment."""
    return f"s.top_until >= {at:d}", f"s.top_until < {at:d} AND s.league > {NOVICE}", f"s.league = {NOVICE}"


def _now(arena: Arena, latest_entry: int | None) -> int:
    """A match from a phone whose clock runs ahead counts at once."""
    now = to_instant(timezone.now())
    if latest_entry is None or latest_entry <= now:
        return now
    matches = Match.objects.filter(community=arena.community_id).aggregate(latest=Max("played_at"))
    adjustments = arena.adjustments.aggregate(latest=Max("at"))
    return max([now, *(to_instant(each["latest"]) for each in (matches, adjustments) if each["latest"])])


def _listed(arena: Arena) -> str:
    """Retiring takes a player off the boards, but does not rewrite how a finished season ended."""
    return f"s.arena_id = {arena.pk:d}" + ("" if arena.is_finished else " AND NOT p.retired")


def _leaders(arena: Arena, at: int, count: int) -> list[Contender]:
    """At least the board's first `count` rows, with all who tie for the last, read from an index."""
    leaders: list[Any] = []
    for section in league_sections(at):
        if len(leaders) >= count:
            break
        source = f"FROM {LISTED} WHERE {_listed(arena)} AND {section}"
        skipped = min(count - len(leaders) - 1, FOREVER)
        cut = f"SELECT s.points {source} ORDER BY s.points DESC LIMIT 1 OFFSET {skipped:d}"
        leaders += fetch(f"SELECT {CONTENDER} {source} AND s.points >= COALESCE(({cut}), -1e300)")
    return leaders


def _everyone(arena: Arena, definition: Definition, at: int, is_past: bool) -> list[Contender]:
    listed = _listed(arena)
    contenders: list[Any] = fetch(f"SELECT {CONTENDER} FROM {LISTED} WHERE {listed} AND s.at <= {at:d}")
    if is_past:
        system = definition.system
        for player_id, name, key, matches, league, top_until, packed in fetch(
            f"""SELECT s.player_id, p.name, p.sort_key, e.matches, e.league, e.top_until, e.packed
            FROM {LISTED} JOIN ratings_ledgerentry e ON e.id = {latest_entry_before(at + 1)}
            WHERE {listed} AND s.at > {at:d}"""
        ):
            points = system.points(Career.unpack_state(system.state_type, packed))
            contenders.append((player_id, name, key, points, matches, league, top_until))
    return contenders

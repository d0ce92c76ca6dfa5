"""Who leads each arena, and the records of a game."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from arenas.models import Arena, Game
from communities.database import fetch, id_list, snapshot
from communities.models import Player
from ratings.boards import CONTENDER, LISTED, league_sections
from ratings.careers import latest_entry_before, rewind
from ratings.definitions import published
from ratings.engine.careers import Career
from ratings.engine.instants import to_instant, to_moment
from ratings.engine.ranking import Placing, rank
from ratings.models import Standing
from ratings.systems.leagues import FOREVER

# Records are sought among this many of a game's latest matches and keenest players, unless all are asked for.
RECORD_MATCHES = 3000
RECORD_PLAYERS = 500
BEST_SCORES = 5


class BestScore(NamedTuple):
    score: float
    player_id: int
    name: str
    match_id: int
    played_at: datetime


class Holder(NamedTuple):
    player_id: int
    name: str


class Record(NamedTuple):
    value: float
    holders: list[Holder]


def leaders(arenas: Collection[Arena], at: int) -> dict[int, list[Placing]]:
    """Whoever has rank 1 now and has won a match, by arena. One query reads the best of each league."""
    asked = id_list([arena.pk for arena in arenas])
    finished = id_list([arena.pk for arena in arenas if arena.is_finished])
    ranked = f"s.arena_id = a.id AND (NOT p.retired OR a.id IN {finished}) AND s.matches >= a.min_matches"
    sections = league_sections(at)
    # The first section that has anyone is the only one read.
    bests = [f"(SELECT s.points FROM {LISTED} WHERE {ranked} AND {each} ORDER BY 1 DESC LIMIT 1)" for each in sections]
    contenders, winners = defaultdict(list), set()
    for row in fetch(
        f"""SELECT a.id, (SELECT packed FROM ratings_ledgerentry WHERE id = {latest_entry_before(FOREVER)}), {CONTENDER}
        FROM arenas_arena a CROSS JOIN {LISTED}
        WHERE a.id IN {asked} AND {ranked} AND s.points = COALESCE({", ".join(bests)})"""
    ):
        contenders[row[0]].append(row[2:])
        if Career.unpack_wins(row[1]):
            winners.add((row[0], row[2]))
    return {
        arena_id: [each for each in rank(best, at) if each.rank == 1 and (arena_id, each.player_id) in winners]
        for arena_id, best in contenders.items()
    }


def best_scores(game: Game, among: int | None = RECORD_MATCHES) -> list[BestScore]:
    """The best scores in the game's latest matches. Of equal ones, the earlier stands."""
    order = f"score {'ASC' if game.low_wins else 'DESC'}, played_at, seat"
    rows = fetch(
        f"""SELECT score, player_id, name, match_id, played_at FROM (
            SELECT r.score, r.player_id, r.match_id, m.played_at, r.id AS seat FROM (
                SELECT id, played_at FROM arenas_match WHERE game_id = {game.pk:d}
                ORDER BY played_at DESC, id DESC LIMIT {among or FOREVER:d}
            ) m JOIN arenas_result r ON r.match_id = m.id
            WHERE r.score IS NOT NULL AND r.player_id + 0 IS NOT NULL ORDER BY {order} LIMIT {BEST_SCORES}
        ) best JOIN communities_player p ON p.id = best.player_id ORDER BY {order}"""
    )
    return [BestScore._make((*row[:-1], to_moment(to_instant(row[-1])))) for row in rows]


def career_records(game: Game, among: int | None = RECORD_PLAYERS) -> dict[str, Record]:
    """By field of `Career`, among those who have played the game most."""
    arena_id = game.arena.pk
    with snapshot():
        definition, _ = published(f"a.id = {arena_id:d}")[arena_id]
        if definition is None:
            return {}
        standings = Standing.objects.filter(arena=arena_id).order_by("-matches", "player")
        keenest = standings.values_list("player", flat=True)[:among]
        careers = rewind({arena_id: definition}, FOREVER, list(keenest), with_played=False)[arena_id].careers
    bests, holders = {}, {}
    for figure in ("matches", "wins", "best_streak", "peak") if careers else ():
        bests[figure] = max(map(attrgetter(figure), careers.values()))
        holders[figure] = {player for player, career in careers.items() if getattr(career, figure) == bests[figure]}
    players = (
        Player.objects.filter(id__in=set().union(*holders.values()))
        .order_by("sort_key", "id")
        .values_list("id", "name")
    )
    return {
        figure: Record(best, [Holder(pk, name) for pk, name in players if pk in holders[figure]])
        for figure, best in bests.items()
        if best
    }

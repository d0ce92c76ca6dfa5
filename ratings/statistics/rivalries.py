"""How players have fared against each other, in rated matches."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from arenas.models import Arena, Game
from communities.database import fetch
from communities.models import Player
from ratings.models import Standing

# Bounds that keep the keenest player's page as quick as anyone's.
RIVAL_MATCHES = 200
MOST_MEETINGS = 1000
RIVALS_NAMED = 5

TEAM = """(SELECT NULLIF(team, '') FROM arenas_result
    WHERE match_id = {0}.match_id AND player_id = {0}.player_id LIMIT 1)"""
# How the ledger entry `mine` compares with `theirs`, of the same match: a field of `Tally`.
VERDICT = f"""CASE WHEN mine.place < theirs.place THEN 'ahead' WHEN mine.place > theirs.place THEN 'behind'
    WHEN {TEAM.format("mine")} = {TEAM.format("theirs")} THEN 'together' ELSE 'tied' END"""


@dataclass(frozen=True)
class Tally:
    ahead: int = 0
    tied: int = 0
    behind: int = 0
    together: int = 0  # on one team, which is no meeting

    @property
    def meetings(self) -> int:
        return self.ahead + self.tied + self.behind


class Rival(NamedTuple):
    player_id: int
    name: str
    tally: Tally


class HeadToHead(NamedTuple):
    total: Tally
    games: list[tuple[Game, Tally]]  # the most played first
    is_complete: bool  # False if only the latest MOST_MEETINGS matches were counted


def rivals(player: Player, arena: Arena) -> list[Rival]:
    """The opponents met most often in the player's latest RIVAL_MATCHES matches."""
    counts: dict[int, Counter] = defaultdict(Counter)
    # Adding 0 keeps the planner on the index by match.
    for other, verdict, count in fetch(
        f"""SELECT theirs.player_id, {VERDICT}, COUNT(*) FROM (
            SELECT match_id, player_id, place FROM ratings_ledgerentry
            WHERE arena_id = {arena.pk:d} AND player_id = {player.pk:d} AND match_id IS NOT NULL
            ORDER BY at DESC, id DESC LIMIT {RIVAL_MATCHES}
        ) mine JOIN ratings_ledgerentry theirs ON theirs.match_id = mine.match_id
        WHERE theirs.arena_id + 0 = {arena.pk:d} AND theirs.player_id <> mine.player_id GROUP BY 1, 2"""
    ):
        counts[other][verdict] = count
    met = [other for other, count in counts.items() if count.total() > count["together"]]
    met.sort(key=lambda other: (counts[other]["together"] - counts[other].total(), other))
    names = dict(Player.objects.filter(id__in=met[:RIVALS_NAMED]).values_list("id", "name"))
    return [Rival(other, names[other], Tally(**counts[other])) for other in met if other in names]


def head_to_head(player: Player, other: Player, arena: Arena | None = None) -> HeadToHead:
    """From `player`'s side, in an arena: by default the main one, which rates every match."""
    arena = arena or Arena.objects.get(community=player.community_id, kind=Arena.Kind.MAIN)
    played = dict(Standing.objects.filter(arena=arena, player__in=[player, other]).values_list("player", "matches"))
    # The shorter career is walked, and the longer one probed for each of its matches.
    (walked, walked_id), (probed, probed_id) = sorted(
        [("mine", player.pk), ("theirs", other.pk)], key=lambda side: played.get(side[1], 0)
    )
    rows = fetch(
        f"""SELECT (SELECT game_id FROM arenas_match WHERE id = mine.match_id), {VERDICT}
        FROM ratings_ledgerentry {walked} JOIN ratings_ledgerentry {probed} ON {probed}.id = (
            SELECT id FROM ratings_ledgerentry WHERE arena_id = {arena.pk:d} AND player_id = {probed_id:d}
            AND at = {walked}.at AND match_id + 0 = {walked}.match_id AND id <> {walked}.id
        ) WHERE {walked}.arena_id = {arena.pk:d} AND {walked}.player_id = {walked_id:d}
        ORDER BY {walked}.at DESC, {walked}.id DESC LIMIT {MOST_MEETINGS + 1}"""
    )
    counts: dict[int, Counter] = defaultdict(Counter)
    for game_id, verdict in rows[:MOST_MEETINGS]:
        counts[game_id][verdict] += 1
    games = sorted(Game.objects.filter(id__in=counts), key=lambda game: (-counts[game.pk].total(), game.sort_key))
    return HeadToHead(
        Tally(**sum(counts.values(), Counter())),
        [(game, Tally(**counts[game.pk])) for game in games],
        len(rows) <= MOST_MEETINGS,
    )

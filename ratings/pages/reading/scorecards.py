"""Matches as they are shown: sides in finishing order, with names, scores and rating changes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arenas.drafts import UNRATED_REASONS, Seat
from arenas.models import Arena, Match
from communities.database import fetch, id_list
from ratings.pages.reading.board_sections import MEDALS
from ratings.statistics.feed import find_matches
from ratings.systems.outcomes import Outcome, Unrated, judge

SIDES_SHOWN = 6


class Sitter(NamedTuple):
    id: int | None  # None: anonymous
    name: str | None
    change: float | None


class Side(NamedTuple):
    place: int | None
    team: str
    score: float | None
    players: list[Sitter]

    @property
    def medal(self) -> str:
        return MEDALS.get(self.place or 0, "")


@dataclass
class Scorecard:
    match: Match
    sides: list[Side]
    left_out: int  # sides
    unrated: str | None  # the reason


def scorecards(
    matches: Sequence[Match], arena: Arena, *, keep: Collection[int] = (), most_sides: int | None = SIDES_SHOWN
) -> list[Scorecard]:
    """With the changes in `arena`, in two queries. The players to `keep` are shown however they finished."""
    seats, sitters = defaultdict(list), defaultdict(list)
    match_ids = id_list(match.pk for match in matches)
    # Adding 0 keeps the planner on the index by match. In a join, each seat would search all its match's entries.
    entries = fetch(
        f"""SELECT match_id, player_id, change FROM ratings_ledgerentry
        WHERE match_id IN {match_ids} AND arena_id + 0 = {arena.pk:d}"""
    )
    changes = {(match_id, player_id): change for match_id, player_id, change in entries}
    for match_id, name, *seat in fetch(
        f"""SELECT r.match_id, p.name, r.player_id, r.team, r.score, r.place FROM arenas_result r
        LEFT JOIN communities_player p ON p.id = r.player_id
        WHERE r.match_id IN {match_ids} ORDER BY r.id"""
    ):
        seats[match_id].append(Seat(*seat))
        sitters[match_id].append(Sitter(seat[0], name, changes.get((match_id, seat[0]))))
    cards = []
    for match in matches:
        sides = _sides(seats[match.pk], sitters[match.pk], match.game.low_wins)
        shown = sides[:most_sides]
        shown += [side for side in sides[len(shown) :] if any(player.id in keep for player in side.players)]
        verdict = judge(seats[match.pk], match.game.low_wins, match.friendly)
        reason = str(UNRATED_REASONS[verdict]) if isinstance(verdict, Unrated) else None
        cards.append(Scorecard(match, shown, len(sides) - len(shown), reason))
    return cards


def latest_scorecards(arena: Arena, count: int, players: Collection[int] = ()) -> list[Scorecard]:
    """A main or game arena's include the unrated ones."""
    narrowed = None if arena.kind in (Arena.Kind.MAIN, Arena.Kind.GAME) else arena
    matches = find_matches(arena.community, players=players, game=arena.game_id, arena=narrowed)
    return scorecards(list(matches.select_related("game")[:count]), arena, keep=players)


def _sides(seats: list[Seat], sitters: list[Sitter], low_wins: bool) -> list[Side]:
    teams = defaultdict(list)
    for number, seat in enumerate(seats):
        teams[seat.team or number].append(number)
    # Judged as if between strangers, so that a friendly or self-play has its places too.
    outcome = judge([seat._replace(player_id=None) for seat in seats], low_wins)
    places = outcome.ranks if isinstance(outcome, Outcome) else [None] * len(teams)
    sides = [
        Side(
            place,
            seats[numbers[0]].team,
            next((seats[number].score for number in numbers if seats[number].score is not None), None),
            [sitters[number] for number in numbers],
        )
        for place, numbers in zip(places, teams.values(), strict=True)
    ]
    return sorted(sides, key=lambda side: side.place or 0)

"""What each seat of a match that is being typed stands to win or lose in the main arena."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError

from arenas.drafts import MatchDraft, Seat, checked_seats, team_key
from arenas.models import Arena, Game
from arenas.sheets import ANONYMOUS, Line, Mode, Sheet, as_id
from communities.models import Community
from ratings.changes import Change, forecast
from ratings.systems.outcomes import Unrated, judge

# Each side's best and worst case is a match to rate, and each costs the square of the sides.
MOST_SIDES_FOR_RANGE = 12


@dataclass
class Stakes:
    """By line of the sheet. An anonymous seat has none."""

    best: dict[int, Change] = field(default_factory=dict)
    worst: dict[int, Change] = field(default_factory=dict)
    as_typed: dict[int, Change] = field(default_factory=dict)  # once the result is whole
    unrated: Unrated | None = None


def stakes_of(community: Community, sheet: Sheet, at: datetime) -> Stakes:
    # Until a game is chosen or created, an unsaved one stands in: the main arena rates them all alike.
    game = community.games.filter(id=as_id(sheet.game) or 0).first() or Game(
        id=0, community=community, low_wins=sheet.low_wins
    )
    ids = _player_ids(community, sheet)
    sides = [team_key(sheet.team_of(line)) or f"\n{number}" for number, line in enumerate(sheet.lines)]
    blank = MatchDraft(game.pk, at, [Seat(*seat) for seat in zip(ids, sides, strict=True)], forfeit=sheet.forfeit)
    if sheet.friendly or sheet.cooperative:
        return Stakes(unrated=Unrated.FRIENDLY if sheet.friendly else Unrated.SINGLE_SIDE)
    main_id = community.arenas.values_list("id", flat=True).get(kind=Arena.Kind.MAIN)

    def changes(drafts: list[MatchDraft]) -> list[dict[int, Change]]:
        line_of = {player_id: number for number, player_id in enumerate(ids)}
        return [{line_of[each.entry.player_id]: each for each in result} for result in forecast(game, drafts, main_id)]

    with suppress(ValidationError):
        seats = checked_seats(sheet.seats(ids))
        if not isinstance(judge(seats), Unrated):
            return Stakes(as_typed=changes([replace(blank, seats=seats)])[0])
    stakes = Stakes()
    if 2 <= len(set(sides)) <= MOST_SIDES_FOR_RANGE:
        for result in changes(_extremes(blank, sheet.mode, game.low_wins)):
            for number, change in result.items():
                stakes.best[number] = max(stakes.best.get(number, change), change, key=_size)
                stakes.worst[number] = min(stakes.worst.get(number, change), change, key=_size)
    return stakes


def _size(change: Change) -> float:
    return change.entry.change


def _player_ids(community: Community, sheet: Sheet) -> list[int | None]:
    """A player who does not exist yet gets an id that nobody has, and so a newcomer's values."""
    typed = [as_id(line.player) for line in sheet.lines]
    known = set(community.players.filter(id__in=filter(None, typed)).values_list("id", flat=True))

    def id_of(number: int, line: Line) -> int | None:
        if line.player == ANONYMOUS:
            return None
        return typed[number] if typed[number] in known else -1 - number

    return [id_of(number, line) for number, line in enumerate(sheet.lines)]


def _extremes(blank: MatchDraft, mode: Mode, low_wins: bool) -> list[MatchDraft]:
    """For each side, the result in which it alone wins and, if the mode can say so, the one in which it is last."""
    ahead: dict[str, Any]
    behind: dict[str, Any]
    if mode is Mode.SCORES:
        ahead, behind = {"score": -1.0 if low_wins else 1.0}, {"score": 0.0}
    else:
        ahead, behind = {"place": 1}, {"place": 2}
    cases = [(ahead, behind)] if mode is Mode.WINNER else [(ahead, behind), (behind, ahead)]
    return [
        replace(blank, seats=[seat._replace(**(own if seat.team == side else others)) for seat in blank.seats])
        for side in dict.fromkeys(seat.team for seat in blank.seats)
        for own, others in cases
    ]

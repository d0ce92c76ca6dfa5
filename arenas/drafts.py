"""A match as plain values, and the one validation that forms, the API, the admin and imports share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arenas.models import Match
from arenas.models.matches import REFERENCE_LENGTH, check_result
from communities.names import spelling_key, tidy_name
from communities.times import refuse_future
from ratings.systems.outcomes import Unrated, judge

MOST_SIDES = 200
MOST_SEATS = 1000

UNRATED_REASONS = {
    Unrated.FRIENDLY: gettext_lazy("It is marked as friendly."),
    Unrated.SINGLE_SIDE: gettext_lazy("It has a single side: solo or co-operative."),
    Unrated.SELF_PLAY: gettext_lazy("One player is on more than one side."),
    Unrated.NO_RESULT: gettext_lazy("It has no result."),
    Unrated.INCOMPLETE: gettext_lazy("Some sides have no result."),
    Unrated.TEAM_DISAGREES: gettext_lazy("Team-mates have different results."),
}


class Seat(NamedTuple):
    player_id: int | None  # None: anonymous
    team: str = ""
    score: float | None = None
    place: int | None = None


@dataclass(frozen=True, slots=True)
class MatchDraft:
    game_id: int
    played_at: datetime
    seats: Sequence[Seat]
    reference: str = ""
    forfeit: bool = False
    friendly: bool = False
    tournament_id: int | None = None

    @classmethod
    def of(cls, match: Match, seats: Sequence[Seat] | None = None) -> "MatchDraft":
        """Pass `seats` where they are read already."""
        if seats is None:
            seats = tuple(Seat(each.player_id, each.team, each.score, each.place) for each in match.results.all())
        return cls(
            match.game_id,
            match.played_at,
            seats,
            match.reference,
            match.forfeit,
            match.friendly,
            match.tournament_id,
        )

    def match_fields(self) -> dict[str, Any]:
        names = "game_id", "played_at", "reference", "forfeit", "friendly", "tournament_id"
        return {name: getattr(self, name) for name in names}

    def as_json(self) -> dict[str, Any]:
        return self.match_fields() | {
            "played_at": self.played_at.isoformat(),
            "seats": [list(seat) for seat in self.seats],
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "MatchDraft":
        seats = tuple(Seat(*seat) for seat in stored["seats"])
        return cls(**{**stored, "played_at": datetime.fromisoformat(stored["played_at"]), "seats": seats})


def checked_draft(draft: MatchDraft) -> MatchDraft:
    """The draft tidied, or a `ValidationError` keyed like `played_at` or `results.1.score`. Runs no query."""
    refuse_future(draft.played_at, "played_at")
    if len(draft.reference) > REFERENCE_LENGTH or "\0" in draft.reference:
        raise ValidationError(
            {"reference": _("Enter text of at most %(limit)d characters.") % {"limit": REFERENCE_LENGTH}}
        )
    seats = checked_seats(draft.seats)
    return draft if seats == draft.seats else replace(draft, seats=seats)


def check_seat_count(seats: Sequence[Seat]) -> None:
    if not seats:
        raise ValidationError({"results": _("A match needs at least one player.")})
    if len(seats) > MOST_SIDES and (
        len(seats) > MOST_SEATS or len({seat.team or n for n, seat in enumerate(seats)}) > MOST_SIDES
    ):
        limits = {"sides": MOST_SIDES, "seats": MOST_SEATS}
        raise ValidationError({"results": _("A match has at most %(sides)d sides and %(seats)d players.") % limits})


def checked_seats(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    check_seat_count(seats)
    for number, seat in enumerate(seats):
        check_result(seat.score, seat.place, seat.team, f"results.{number}.")
    tidied = _with_whole_teams(seats) if any(seat.team for seat in seats) else tuple(seats)
    if judge(tidied) is Unrated.INCOMPLETE:
        field = "place" if any(seat.place for seat in tidied) else "score"
        message = _("Give every side a score or a place, or give place 1 to the winners alone.")
        teams_with_it = {seat.team for seat in seats if seat.team and getattr(seat, field) is not None}
        blanks = (n for n, seat in enumerate(seats) if getattr(seat, field) is None and seat.team not in teams_with_it)
        raise ValidationError({f"results.{next(blanks)}.{field}": message})
    return tidied


def team_key(label: str) -> str:
    """Equal for the labels of one team. `name_key` would merge teams that stored matches tell apart."""
    return spelling_key(label)


def _tidy_team(label: str) -> str:
    """An invisible character stays where it may be all that tells two teams apart."""
    tidied = tidy_name(label)
    return tidied if team_key(tidied) == team_key(label) else label


def _with_whole_teams(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    """Each member gets the team's spelling, score and place; a player named twice on a side sits once."""
    teams: dict[str, Seat] = {}
    for number, seat in enumerate(seats):
        if key := team_key(seat.team):
            team = teams.setdefault(key, seat._replace(team=_tidy_team(seat.team)))
            for field in "score", "place":
                theirs, mine = getattr(team, field), getattr(seat, field)
                if theirs is None:
                    team = teams[key] = team._replace(**{field: mine})
                elif mine not in (None, theirs):
                    raise ValidationError({f"results.{number}.{field}": _("Team-mates must have the same result.")})
    whole: list[Seat] = []
    for seat in seats:
        own_team = teams.get(team_key(seat.team))
        member = own_team._replace(player_id=seat.player_id) if own_team else seat._replace(team="")
        if not (own_team and seat.player_id and member in whole):
            whole.append(member)
    return tuple(whole)

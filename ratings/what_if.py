"""What a match would do to made-up players under an arena's rules."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.drafts import UNRATED_REASONS, Seat, checked_seats
from arenas.phrases import translated
from ratings.engine.definitions import Definition
from ratings.engine.instants import to_instant
from ratings.systems.base import System
from ratings.systems.outcomes import Unrated, judge
from ratings.systems.parameters import Phrase

MOST_PLAYERS = 12


class Supposed(NamedTuple):
    figures: Mapping[str, float]  # some of the system's `typed_figures`
    score: float | None = None
    place: int | None = None
    team: str = ""


class Effect(NamedTuple):
    before: Any
    after: Any
    change: float
    place: int
    explanation: Phrase
    note: Phrase | None


def present_moment(definition: Definition) -> int:
    """Now, or the arena's end if that has passed."""
    return min(to_instant(timezone.now()), definition.scope.ends)


def what_if(
    system: System, players: Sequence[Supposed], *, low_wins: bool = False, forfeit: bool = False
) -> list[Effect]:
    """One effect for each player, or a `ValidationError` keyed like `results.1.rating`."""
    if len(players) > MOST_PLAYERS:
        raise ValidationError({"results": _("Enter at most %(limit)d players.") % {"limit": MOST_PLAYERS}})
    states = {number: _state(system, each.figures, f"results.{number - 1}.") for number, each in enumerate(players, 1)}
    seats = checked_seats([Seat(number, each.team, each.score, each.place) for number, each in enumerate(players, 1)])
    outcome = judge(seats, low_wins, forfeit=forfeit)
    if outcome is Unrated.NO_RESULT:
        outcome = judge(_placed_as_listed(seats), forfeit=forfeit)
    if isinstance(outcome, Unrated):
        raise ValidationError({"results": UNRATED_REASONS[outcome]})

    seated = [(number or 0, place) for side, place in zip(outcome.sides, outcome.ranks, strict=True) for number in side]
    rated = system.step([[states[number or 0] for number in side] for side in outcome.sides], outcome)
    effects = []
    for (number, place), after in sorted(zip(seated, rated, strict=True)):
        change = after[0] - states[number][0]
        effects.append(
            Effect(states[number], after, change, place, system.explain(after, change, place), system.note(after))
        )
    return effects


def _state(system: System, figures: Mapping[str, float], prefix: str) -> Any:
    declared = system.typed_figures
    for name, value in figures.items():
        if name not in declared:
            raise ValidationError({prefix + name: _("This arena's system has no such figure.")})
        if problem := declared[name].problem(value):
            raise ValidationError({prefix + name: translated(problem)})
    return system.suppose({name: int(value) if declared[name].whole else value for name, value in figures.items()})


def _placed_as_listed(seats: Sequence[Seat]) -> list[Seat]:
    places: dict[str | int | None, int] = {}
    return [seat._replace(place=places.setdefault(seat.team or seat.player_id, len(places) + 1)) for seat in seats]

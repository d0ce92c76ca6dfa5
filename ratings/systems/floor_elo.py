"""Elo that rounds down, and places a player at their first win."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ratings.systems import duels
from ratings.systems.base import Rule
from ratings.systems.curve import stake_parameter
from ratings.systems.outcomes import Outcome
from ratings.systems.parameters import Phrase, gettext_noop, number


class State(NamedTuple):
    rating: int
    placed: bool = False
    just_placed: bool = False
    forfeit: bool = False
    expected: float = 0.0


@dataclass(frozen=True)
class FloorElo(duels.DuelSystem[State]):
    key = "floor_elo"
    title = gettext_noop("Floor Elo")
    summary = gettext_noop("A first win places you on the board. Every change is rounded down.")
    state_type = State
    minds_forfeits = True
    worth_trying = {"k": duels.STAKES_WORTH_TRYING}

    k: float = stake_parameter(32)
    placement_rating: int = number(
        1500,
        1,
        100_000,
        gettext_noop("Placement rating"),
        gettext_noop("What a first win sets the rating to. Until then, opponents count the player as this."),
        whole=True,
    )
    forfeit_factor: float = number(
        0.5,
        0,
        1,
        gettext_noop("Weight of a forfeit"),
        gettext_noop("The points at stake are multiplied by this in a match marked as a forfeit."),
    )

    def start(self) -> State:
        return State(0)

    def step(self, sides: Sequence[Sequence[State]], outcome: Outcome) -> list[State]:
        ranks, forfeit = outcome.ranks, bool(outcome.forfeit)
        k = self.k * self.forfeit_factor if forfeit else self.k
        after = []
        for side, rank, (result, expected) in zip(sides, ranks, self.duel(sides, ranks), strict=True):
            change = duels.rounded_down(k * (result - expected))
            for state in side:
                if state.placed:
                    after.append(State(state.rating + change, True, False, forfeit, expected))
                elif rank == 1 and ranks.count(1) == 1:
                    after.append(State(state.rating + self.placement_rating, True, True, forfeit, expected))
                else:
                    after.append(State(state.rating, False, False, forfeit, expected))
        return after

    def adjust(self, state: State, amount: float) -> State:
        """A rating carried over places a player. A penalty does not, and still stands after their first win."""
        moved = super().adjust(state, amount)
        return State(moved.rating, state.placed or moved.rating > 0)

    def strength(self, side: Sequence[State], at: int) -> float:
        return sum([state.rating if state.placed else self.placement_rating for state in side]) / len(side)

    def suppose(self, figures: Mapping[str, float]) -> State:
        return self.adjust(self.start(), figures.get("rating", 0))

    def note(self, state: State) -> Phrase | None:
        return None if state.placed else Phrase(gettext_noop("unplaced"))

    def explain(self, state: State, change: float, place: int = 0) -> Phrase:
        if not state.placed:
            return Phrase(gettext_noop("Still unplaced: the rating does not move until a first outright win."))
        if state.just_placed:
            return Phrase(gettext_noop("Placed at %(rating)s by a first win."), {"rating": state.rating})
        if state.forfeit and self.forfeit_factor < 1 and (change >= 0 if place == 1 else change <= 0):
            text = gettext_noop("A forfeit, so only %(share)s%% of the usual points were at stake.")
            return Phrase(text, {"share": round(100 * self.forfeit_factor)})
        return duels.explain_surprise(change, place, state.expected)

    def describe(self) -> list[Rule]:
        return [
            Rule(
                gettext_noop(
                    "You are unplaced, and show 0, until your first outright win sets you to %(placement_rating)s. "
                    "Until then you count as %(placement_rating)s for the others."
                )
            ),
            duels.EXPECTATION,
            Rule(
                gettext_noop(
                    "Your rating moves by up to %(k)s points, always rounded down, "
                    "so the loser usually loses a point more than the winner gains."
                ),
                ("ΔR = ⌊%(k)s × (S − E)⌋",),
            ),
            Rule(
                gettext_noop("In a match marked as a forfeit, the stake is multiplied by %(forfeit_factor)s."),
                ("ΔR = ⌊%(k)s × %(forfeit_factor)s × (S − E)⌋",),
            ),
            duels.SEVERAL_SIDES,
        ]

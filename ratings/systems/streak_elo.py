"""Capped points on a straight line, multiplied on a winning streak."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from ratings.systems import duels
from ratings.systems.base import Rule, Table, start_parameter, typed_figure
from ratings.systems.curve import scale_parameter
from ratings.systems.outcomes import Outcome
from ratings.systems.parameters import Phrase, gettext_noop, number

TABULATED_LEADS = (-400, -300, -200, -100, 0, 100, 200, 300, 400)


class State(NamedTuple):
    rating: int
    streak: int = 0
    bonus: int = 0  # what the streak added to the last change


def _points(default: int, label: str, help: str) -> Any:
    return number(default, 0, 10_000, label, help, whole=True)


@dataclass(frozen=True)
class StreakElo(duels.DuelSystem[State]):
    key = "streak_elo"
    title = gettext_noop("Streak Elo")
    summary = gettext_noop("Every win pays, and wins in a row pay more.")
    state_type = State
    typed_figures = {
        **duels.DuelSystem.typed_figures,
        "streak": typed_figure(gettext_noop("Wins in a row"), 0, whole=True),
    }

    d: float = scale_parameter(gettext_noop("Only for win chances: a lead of this many points is shown as ten to one."))
    start_rating: int = start_parameter(1000, whole=True)
    base: float = number(
        20, 0, 10_000, gettext_noop("Points between equals"), gettext_noop("What a duel between equals is worth.")
    )
    slope: float = number(
        0.05,
        0,
        100,
        gettext_noop("Slope"),
        gettext_noop("How much less a duel is worth for each point by which its winner was ahead."),
    )
    min_gain: int = _points(10, gettext_noop("Least gain"), gettext_noop("The least that winning a duel brings."))
    max_gain: int = _points(
        36, gettext_noop("Greatest gain"), gettext_noop("The most that winning a duel brings, before any streak.")
    )
    min_loss: int = _points(3, gettext_noop("Least loss"), gettext_noop("The least that losing a duel costs."))
    max_loss: int = _points(36, gettext_noop("Greatest loss"), gettext_noop("The most that losing a duel costs."))
    streak_length: int = number(
        3,
        1,
        1000,
        gettext_noop("Length of a streak"),
        gettext_noop("The gain is multiplied from this win in a row on."),
        whole=True,
    )
    streak_multiplier: float = number(
        2, 1, 100, gettext_noop("Streak multiplier"), gettext_noop("What a gain is multiplied by during a streak.")
    )

    def conflicts(self) -> dict[str, Phrase]:
        return self.out_of_order("min_gain", "max_gain") | self.out_of_order("min_loss", "max_loss")

    def start(self) -> State:
        return State(self.start_rating)

    def step(self, sides: Sequence[Sequence[State]], outcome: Outcome) -> list[State]:
        ranks = outcome.ranks
        strengths = [self.strength(side, 0) for side in sides]
        totals = [0] * len(sides)
        for winner, loser in combinations(sorted(range(len(sides)), key=ranks.__getitem__), 2):
            if ranks[winner] < ranks[loser]:
                gain, loss = self._gain_and_loss(strengths[winner] - strengths[loser])
                totals[winner] += gain
                totals[loser] -= loss
        after = []
        for side, rank, total in zip(sides, ranks, totals, strict=True):
            change = duels.nearest(total / (len(sides) - 1))
            won = rank == 1 and ranks.count(1) == 1
            for state in side:
                streak = state.streak + 1 if won else 0
                bonus = duels.nearest(change * self.streak_multiplier) - change if streak >= self.streak_length else 0
                after.append(State(state.rating + change + bonus, streak, bonus))
        return after

    def note(self, state: State) -> Phrase | None:
        return Phrase(gettext_noop("%(streak)s in a row"), {"streak": state.streak}) if state.streak > 1 else None

    def explain(self, state: State, change: float, place: int = 0) -> Phrase:
        if state.bonus:
            text = gettext_noop("Win number %(streak)s in a row: %(points)s for the win and %(bonus)s for the streak.")
        elif state.streak:
            text = gettext_noop("Gained %(points)s for the win; the stronger the opposition, the more a win brings.")
        elif change > 0 and place > 1:
            text = gettext_noop("Beaten, yet up: the sides left behind were worth more than those ahead cost.")
        elif change > 0:
            text = gettext_noop("Gained %(points)s for the sides left behind; only an outright win extends a streak.")
        elif change < 0:
            text = gettext_noop("Lost %(points)s; the stronger the opposition, the less a defeat costs.")
        else:
            text = gettext_noop("No change: draws move nothing, and any gains and losses cancelled out.")
        return Phrase(text, {"streak": state.streak, "bonus": state.bonus, "points": abs(round(change) - state.bonus)})

    def describe(self) -> list[Rule]:
        return [
            Rule(gettext_noop("Everyone starts at %(start_rating)s.")),
            Rule(
                gettext_noop(
                    "A duel is worth fewer points p the further the winner's rating R was ahead of the loser's R′. "
                    "The winner gains them, held between %(min_gain)s and %(max_gain)s. The loser loses them, "
                    "held between %(min_loss)s and %(max_loss)s. A draw moves nothing."
                ),
                ("p = %(base)s − %(slope)s × (R − R′)",),
            ),
            Rule(
                gettext_noop(
                    "From win number %(streak_length)s in a row, your gain is multiplied by %(streak_multiplier)s. "
                    "A loss, a draw or a shared first place ends the streak."
                )
            ),
            duels.SEVERAL_SIDES,
        ]

    def table(self) -> Table:
        headings = gettext_noop("Winner's lead"), gettext_noop("Winner gains"), gettext_noop("Loser loses")
        return Table(headings, [(lead, *self._gain_and_loss(lead)) for lead in TABULATED_LEADS])

    def _gain_and_loss(self, lead: float) -> tuple[int, int]:
        points = duels.nearest(self.base - self.slope * lead)
        return min(max(points, self.min_gain), self.max_gain), min(max(points, self.min_loss), self.max_loss)

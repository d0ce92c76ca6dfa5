"""Glicko-2, from Mark Glickman's description. Each match is a rating period.

The maths stays on the scale of ratings, where his φ is `deviation / SCALE`. His v is 1 / `information`,
and his Δ is `surprise` / `information`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, fsum, log, pi, sqrt
from typing import NamedTuple

from ratings.systems.base import Rule, System, round_half_up, start_parameter, typed_figure
from ratings.systems.curve import duel_result, logistic
from ratings.systems.duels import explain_surprise
from ratings.systems.leagues import DAY
from ratings.systems.outcomes import Outcome
from ratings.systems.parameters import Phrase, choice, gettext_noop, number

D = 400
SCALE = D / log(10)
TOLERANCE = 1e-6
# Bounds that only absurd upsets reach. Without them, one such upset makes the next more absurd.
LEAST_INFORMATION = 1e-9
VOLATILITIES = 0.001, 1.0

Strength = tuple[float, float]  # rating, and deviation squared


class State(NamedTuple):
    rating: float
    deviation: float
    volatility: float
    day: float = 0.0  # of the last match, since 1970
    expected: float = 0.0


@dataclass(frozen=True)
class Glicko2(System[State]):
    key = "glicko2"
    title = gettext_noop("Glicko-2")
    summary = gettext_noop("Knows how sure it is: newcomers and returning players move fast, regulars slowly.")
    state_type = State
    typed_figures = {**System.typed_figures, "deviation": typed_figure(gettext_noop("Deviation"), 1, 1000)}
    worth_trying = {
        "start_deviation": (50, 75, 100, 150, 200, 250, 350, 500),
        "volatility": (0.01, 0.02, 0.03, 0.045, 0.06, 0.09, 0.13, 0.2, 0.3),
        "duels": ("mean", "full"),
        "period_days": (3, 10, 30, 90, 365),
    }

    start_rating: float = start_parameter(1500)
    start_deviation: float = number(
        350,
        1,
        1000,
        gettext_noop("Starting deviation"),
        gettext_noop("How unsure a newcomer's rating is. No deviation grows past this."),
    )
    volatility: float = number(
        0.06,
        *VOLATILITIES,
        gettext_noop("Starting volatility"),
        gettext_noop("How much a player's strength is thought to drift. More keeps ratings moving."),
    )
    tau: float = number(
        0.5,
        0.01,
        2,
        gettext_noop("Change of volatility"),
        gettext_noop("How quickly surprising results raise a player's volatility."),
    )
    period_days: float = number(
        30,
        0.01,
        36_500,
        gettext_noop("Idle period, in days"),
        gettext_noop("The deviation grows by one step of volatility in this many days without a match."),
    )
    provisional_deviation: float = number(
        110,
        1,
        1000,
        gettext_noop("Provisional above"),
        gettext_noop("A rating is marked as provisional while its deviation is above this."),
    )
    duels: str = choice(
        "mean",
        {"mean": gettext_noop("The whole match is one game"), "full": gettext_noop("Each duel is a game")},
        gettext_noop("Weight of several sides"),
        gettext_noop("Counting each duel learns faster at small tables, but swings wildly in large fields."),
    )

    def start(self) -> State:
        return State(float(self.start_rating), float(self.start_deviation), float(self.volatility))

    def step(self, sides: Sequence[Sequence[State]], outcome: Outcome) -> list[State]:
        at, rivals = outcome.at, len(sides) - 1
        weight = 1 if self.duels == "full" else 1 / rivals
        strengths = [self.strength(side, at) for side in sides]
        field = sorted(
            (rating, _g(variance), rank) for (rating, variance), rank in zip(strengths, outcome.ranks, strict=True)
        )
        after = []
        for side, (rating, variance), rank in zip(sides, strengths, outcome.ranks, strict=True):
            others = field.copy()
            others.remove((rating, _g(variance), rank))
            information, surprise, expected = _evidence(rating, rank, others)
            information, surprise = max(information * weight, LEAST_INFORMATION), surprise * weight
            members = [self._learn(self._variance(each, at), each.volatility, information, surprise) for each in side]
            change = fsum([learnt for learnt, _ in members]) / len(side) / SCALE * surprise
            for state, (learnt, volatility) in zip(side, members, strict=True):
                after.append(State(state.rating + change, sqrt(learnt), volatility, at / DAY, expected / rivals))
        return after

    def adjust(self, state: State, amount: float) -> State:
        return state._replace(rating=state.rating + amount)

    def strength(self, side: Sequence[State], at: int) -> Strength:
        if len(side) == 1:
            return side[0].rating, self._variance(side[0], at)
        return fsum(each.rating for each in side) / len(side), fsum(self._variance(s, at) for s in side) / len(side)

    def chance(self, mine: Strength, theirs: Strength) -> float:
        return logistic(_g(mine[1] + theirs[1]) * (mine[0] - theirs[0]), D)

    def as_of(self, state: State, at: int) -> State:
        # By whole days, so that a board stays the same for a day at a time.
        day = at // DAY
        return state._replace(deviation=sqrt(self._variance(state, day * DAY)), day=max(state.day, day))

    def note(self, state: State) -> Phrase:
        provisional = state.deviation > self.provisional_deviation
        text = gettext_noop("provisional, ±%(deviation)s") if provisional else gettext_noop("±%(deviation)s")
        return Phrase(text, {"deviation": round_half_up(state.deviation)})

    def explain(self, state: State, change: float, place: int = 0) -> Phrase:
        ordinary = explain_surprise(change, place, state.expected)
        if state.deviation <= self.provisional_deviation or (change <= 0 if place == 1 else change >= 0):
            return ordinary
        text = gettext_noop("A result of %(expected)s%% was expected, and a provisional rating moves in big steps.")
        return Phrase(text, ordinary.values)

    def describe(self) -> list[Rule]:
        return [
            Rule(
                gettext_noop(
                    "Your rating R starts at %(start_rating)s. Its deviation RD, which says how unsure it is, starts "
                    "at %(start_deviation)s. While it is above %(provisional_deviation)s, "
                    "the rating is marked as provisional."
                )
            ),
            Rule(
                gettext_noop(
                    "The ratings give the result E that is expected of you against each opponent j. The real result S "
                    "is 1 for a win, ½ for a draw and 0 for a loss. An opponent with an unsure rating counts for less."
                ),
                ("q = ln 10 / 400", "g = 1 / √(1 + 3 × (q × RDⱼ / π)^{2})", "E = 1 / (1 + 10^{g × (Rⱼ − R) / 400})"),
            ),
            Rule(
                gettext_noop(
                    "Playing shrinks your deviation, and the smaller it is, the less your rating moves. Your "
                    "volatility σ starts at %(volatility)s and rises when your results are erratic."
                ),
                (
                    "1 / RD′^{2} = 1 / (RD^{2} + (σ / q)^{2}) + q^{2} × Σ g^{2} × E × (1 − E)",
                    "ΔR = q × RD′^{2} × Σ g × (S − E)",
                ),
            ),
            Rule(
                gettext_noop("In n days without a match, your deviation grows again, up to a newcomer's."),
                ("RD′^{2} = RD^{2} + (σ / q)^{2} × n / %(period_days)s",),
            ),
            Rule(
                gettext_noop("With more than two sides, you duel each of the others by places, and each duel counts.")
                if self.duels == "full"
                else gettext_noop("With more than two sides, you duel each of the others, and each Σ is a mean.")
            ),
            Rule(gettext_noop("A team plays at the mean of its ratings, and each member takes the team's change.")),
        ]

    def _variance(self, state: State, at: int) -> float:
        """The deviation squared, grown by the time since the last match."""
        periods = max(at / DAY - state.day, 0) / self.period_days
        return min(state.deviation**2 + (state.volatility * SCALE) ** 2 * periods, self.start_deviation**2)

    def _learn(self, variance: float, volatility: float, information: float, surprise: float) -> tuple[float, float]:
        """The deviation squared and the volatility after a period."""
        volatility = _new_volatility(
            volatility, variance / SCALE**2 + 1 / information, surprise / information, self.tau
        )
        learnt = 1 / (1 / (variance + (volatility * SCALE) ** 2) + information / SCALE**2)
        return min(learnt, self.start_deviation**2), volatility


def _g(variance: float) -> float:
    return 1 / sqrt(1 + 3 * variance / (pi * SCALE) ** 2)


def _evidence(rating: float, rank: int, others: list[tuple[float, float, int]]) -> tuple[float, float, float]:
    """Information, surprise and expected wins, over the duels with each other side's rating, g and rank."""
    information = surprise = expected_wins = 0.0
    for their_rating, g, their_rank in others:
        expected = logistic(g * (rating - their_rating), D)
        information += g * g * expected * (1 - expected)
        surprise += g * (duel_result(rank, their_rank) - expected)
        expected_wins += expected
    return information, surprise, expected_wins


def _new_volatility(volatility: float, spread: float, delta: float, tau: float) -> float:
    """Glickman's step 5, the Illinois method. `spread` is his φ² + v."""
    start, excess = 2 * log(volatility), delta * delta - spread

    def f(x: float) -> float:
        square = exp(x)
        return square * (excess - square) / (2 * (spread + square) ** 2) - (x - start) / (tau * tau)

    # With tau at most 2, one step down always brackets the root.
    a, b = start, log(excess) if excess > 0 else start - tau
    f_a, f_b = f(a), f(b)
    while abs(b - a) > TOLERANCE and f_b:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return min(max(exp(b / 2), VOLATILITIES[0]), VOLATILITIES[1])

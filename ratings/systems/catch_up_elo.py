"""A hidden Elo, and a visible rating that climbs to meet it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from ratings.systems import catch_up_words as words
from ratings.systems.base import Rule, System, typed_figure
from ratings.systems.curve import expected_wins, logistic, rivals_of, scale_parameter, stake_parameter, wins_by_places
from ratings.systems.integrals import reciprocal_integral
from ratings.systems.outcomes import Outcome
from ratings.systems.parameters import Phrase, Value, choice, gettext_noop, number

MOST_EARNED = 10_000


class State(NamedTuple):
    rating: float
    elo: float
    rating_staked: float = 0.0
    rating_earned: float = 0.0
    elo_staked: float = 0.0
    elo_earned: float = 0.0


@dataclass(frozen=True)
class CatchUpElo(System[State]):
    key = "catch_up_elo"
    title = gettext_noop("Catch-up Elo")
    summary = gettext_noop("A newcomer's rating starts low and climbs to meet a hidden Elo.")
    state_type = State
    hidden_figures = frozenset({"elo", "elo_staked", "elo_earned"})
    has_hidden_elo = True
    typed_figures = {**System.typed_figures, "elo": typed_figure(gettext_noop("Hidden Elo"))}
    worth_trying = {
        "outcome": ("scores", "places"),
        "k": (4, 8, 12, 16, 24, 32, 40, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024),
    }

    start_elo: float = number(
        1000,
        -100_000,
        100_000,
        gettext_noop("Starting Elo"),
        gettext_noop("The hidden strength that a newcomer is assumed to have."),
    )
    start_rating: float = number(
        0,
        -100_000,
        100_000,
        gettext_noop("Starting rating"),
        gettext_noop("What a newcomer sees. Below the starting Elo, playing a lot is rewarded too."),
    )
    k: float = stake_parameter(32)
    d: float = scale_parameter()
    outcome: str = choice(
        "scores",
        {"scores": gettext_noop("By scores"), "places": gettext_noop("By places")},
        gettext_noop("Sharing the pot"),
        gettext_noop("By scores, a wide margin earns more. By places, only the order counts."),
    )
    score_power: float = number(
        1,
        0.01,
        100,
        gettext_noop("Weight of the margin"),
        gettext_noop("Above 1, more of the pot goes to the best score."),
    )
    tau: float = number(
        100,
        0.01,
        100_000,
        gettext_noop("Catch-up range"),
        gettext_noop("The catch-up fades once the rating is within about this many points of the Elo."),
    )
    earned_min: float = number(
        2,
        0,
        MOST_EARNED,
        gettext_noop("Least earned while catching up"),
        gettext_noop("What last place earns when the rating is far below the Elo."),
    )
    earned_max: float = number(
        64,
        0,
        MOST_EARNED,
        gettext_noop("Most earned while catching up"),
        gettext_noop("What taking the whole pot earns when the rating is far below the Elo."),
    )

    def conflicts(self) -> dict[str, Phrase]:
        return self.out_of_order("earned_min", "earned_max")

    def start(self) -> State:
        return State(float(self.start_rating), float(self.start_elo))

    def step(self, sides: Sequence[Sequence[State]], outcome: Outcome) -> list[State]:
        k, d = self.k, self.d
        strengths = [side[0].elo if len(side) == 1 else self.strength(side, 0) for side in sides]
        pairs = len(sides) * (len(sides) - 1) / 2
        after = []
        for index, share in enumerate(self._shares(outcome, pairs)):
            strength = strengths[index]
            rivals = rivals_of(strength, strengths)
            elo_staked = -k * expected_wins(strength, rivals, d) / pairs
            elo_earned = k * share
            for rating, elo, _, _, _, _ in sides[index]:
                gap = elo - rating
                t, boosted = self._boost(gap)
                expected = expected_wins(strength - gap, rivals, d) / pairs
                if gap > 0:
                    least = self.earned_min * t
                    staked, earned = -k * expected, least + share * (boosted - least)
                else:
                    staked, earned = -boosted * expected, elo_earned
                rating, elo = rating + staked + earned, elo + elo_staked + elo_earned
                # Twice as quick as State(...), in the hottest loop of a replay.
                after.append(tuple.__new__(State, (rating, elo, staked, earned, elo_staked, elo_earned)))
        return after

    def adjust(self, state: State, amount: float) -> State:
        return State(state.rating + amount, state.elo + amount)

    def strength(self, side: Sequence[State], at: int) -> float:
        return math.fsum([state.elo for state in side]) / len(side)

    def chance(self, mine: float, theirs: float) -> float:
        return logistic(mine - theirs, self.d)

    def suppose(self, figures: Mapping[str, float]) -> State:
        """Given only one of the two, the player has caught up."""
        if not figures:
            return self.start()
        either = next(iter(figures.values()))
        return State(figures.get("rating", either), figures.get("elo", either))

    def tuned(self, name: str, value: Value) -> Self:
        """Earnings keep their proportion to the pot, or under a larger one ratings would never catch up."""
        tuned = super().tuned(name, value)
        least, most = (min(each * tuned.k / self.k, MOST_EARNED) for each in (self.earned_min, self.earned_max))
        return replace(tuned, earned_min=round(least, 3), earned_max=round(most, 3))

    def explain(self, state: State, change: float, place: int = 0) -> Phrase:
        pull = change - (state.elo_staked + state.elo_earned)
        figures = {"staked": round(abs(state.rating_staked), 1), "earned": round(state.rating_earned, 1)}
        return Phrase(words.reason(change, pull, place), figures)

    def describe(self) -> list[Rule]:
        return [words.TWO_NUMBERS, words.STAKE, words.SHARE[self.outcome], *words.CATCH_UP]

    def gap(self, state: State) -> float:
        return state.elo - state.rating

    def wins_to_close(self, state: State, goal_gap: float) -> tuple[int, int] | None:
        fewest = reciprocal_integral(self._gain, goal_gap, self.gap(state))
        most = reciprocal_integral(self._gain_on_elo, goal_gap, self.gap(state))
        if fewest is None or most is None:
            return None
        # A novice leaves only at the end of a match, so it always takes one.
        return max(1, math.ceil(fewest)), max(1, math.ceil(most))

    def _shares(self, outcome: Outcome, pairs: float) -> list[float]:
        scores = outcome.scores
        if scores is None or self.outcome == "places":
            return [wins / pairs for wins in wins_by_places(outcome.ranks)]
        # Halved, then scaled to the widest margin, so that no finite scores overflow.
        lowest = min(scores) / 2
        widest = max(scores) / 2 - lowest
        if not widest:
            return [1 / len(scores)] * len(scores)
        power = self.score_power
        margins = [((score / 2 - lowest) / widest) ** power for score in scores]
        total = math.fsum(margins)
        return [margin / total for margin in margins]

    def _boost(self, gap: float) -> tuple[float, float]:
        """How far the catch-up is switched on, from 0 to 1, and the pot that results."""
        t = 1 - math.exp(-abs(gap) / self.tau)
        return t, self.k + (self.earned_max - self.k) * t

    def _gain(self, gap: float) -> float:
        """What winning a duel against an equal adds to the rating."""
        return self._boost(gap)[1] - self.k * logistic(-gap, self.d)

    def _gain_on_elo(self, gap: float) -> float:
        """The same, less what the Elo gains from that win."""
        return self._gain(gap) - self.k / 2

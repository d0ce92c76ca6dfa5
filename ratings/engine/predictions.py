"""How well ratings predicted a history, each match before it was rated."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, count
from math import fsum, log, sqrt
from typing import Any, NamedTuple

from ratings.engine.definitions import Definition
from ratings.engine.events import Contest, Grant
from ratings.engine.fold import Fold
from ratings.systems.curve import duel_result

COIN_TOSS = log(2)
# The least chance that a result is taken to have had, so that one upset cannot cost infinitely much.
LEAST_CHANCE = 1e-6
BAND_STARTS = [percent / 100 for percent in range(55, 100, 5)]  # of the favourite's chance; the first is from 50

FEWEST_MATCHES = 30
STANDARD_ERRORS = 2
SMALLEST_GAIN = 0.001
CLEAR_GAIN = 0.05  # about what knowing a 2-to-1 favourite in every pair is worth


@dataclass(slots=True)
class Band:
    pairs: int = 0
    predicted: float = 0.0
    observed: float = 0.0


@dataclass
class Record:
    """The predictions of some matches. Each pair of sides is one; a tie is half a win for each."""

    losses: list[float] = field(default_factory=list)  # by match, the mean log-loss of its pairs
    upsets: list[float] = field(default_factory=list)  # by match, the share of its pairs that the favourite lost
    decided: int = 0
    called_right: float = 0.0
    bands: list[Band] = field(default_factory=lambda: [Band() for _ in range(len(BAND_STARTS) + 1)])

    @property
    def log_loss(self) -> float:
        return fsum(self.losses) / len(self.losses)

    def add_match(self, pairs: Sequence[tuple[float, float]]) -> None:
        """Each pair is the chance that was given to one side, and its result."""
        total = upsets = 0.0
        for chance, result in pairs:
            if chance < 0.5:
                chance, result = 1 - chance, 1 - result
            elif chance == 0.5 and result != 0.5:
                # With no favourite, a decided pair is called half right.
                self.decided += 1
                self.called_right += 0.5
                result = 0.5
            if result != 0.5:
                self.decided += 1
                self.called_right += result
            chance = min(chance, 1 - LEAST_CHANCE)
            total -= result * log(chance) + (1 - result) * log(1 - chance)
            upsets += 1 - result
            band = self.bands[bisect_right(BAND_STARTS, chance)]
            band.pairs += 1
            band.predicted += chance
            band.observed += result
        self.losses.append(total / len(pairs))
        self.upsets.append(upsets / len(pairs))

    def verdict(self) -> str:
        if len(self.losses) < FEWEST_MATCHES:
            return "too_few"
        gain = gain_over([COIN_TOSS] * len(self.losses), self.losses)
        if gain.is_real:
            return "good" if gain.size >= CLEAR_GAIN else "slight"
        if gain_over([0.5] * len(self.upsets), self.upsets).is_real:
            return "too_sure"
        if gain.size < -gain.noise:
            return "worse"
        return "too_few" if gain.size + gain.noise >= CLEAR_GAIN else "chance"

    def as_json(self) -> dict[str, Any]:
        calibration = [
            {"pairs": band.pairs, "predicted": band.predicted / band.pairs, "observed": band.observed / band.pairs}
            for band in self.bands
            if band.pairs
        ]
        return {
            "log_loss": self.log_loss if self.losses else None,
            "accuracy": self.called_right / self.decided if self.decided else None,
            "verdict": self.verdict(),
            "calibration": calibration,
        }


class Gain(NamedTuple):
    size: float
    noise: float  # what luck alone could have given

    @property
    def is_real(self) -> bool:
        return self.size > self.noise


def gain_over(baseline: Sequence[float], losses: Sequence[float]) -> Gain:
    """By how much `losses` are lower on the same matches, of which there must be two or more."""
    gains = [old - new for old, new in zip(baseline, losses, strict=True)]
    mean = fsum(gains) / len(gains)
    variance = fsum((gain - mean) ** 2 for gain in gains) / (len(gains) - 1)
    return Gain(mean, max(STANDARD_ERRORS * sqrt(variance / len(gains)), SMALLEST_GAIN))


def predict(definition: Definition, contests: Sequence[Contest], grants: Sequence[Grant], first: int = 0) -> Record:
    """Rate all the matches, and predict those from position `first` on."""
    fold, record, positions = Fold(definition, keep_ledger=False), Record(), count()

    def before_match(contest: Contest) -> None:
        if next(positions) < first:
            return
        system, outcome = fold.rules.system, contest.outcome
        strengths = [system.strength([fold.state_of(player) for player in side], contest.at) for side in outcome.sides]
        record.add_match(
            [
                (system.chance(mine, theirs), duel_result(rank, their_rank))
                for (mine, rank), (theirs, their_rank) in combinations(zip(strengths, outcome.ranks, strict=True), 2)
            ]
        )

    fold.run(contests, grants, before_match=before_match)
    return record

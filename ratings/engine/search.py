"""Looks for rules that predict better. It chooses on the earlier matches, and is judged on the later ones."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ratings.engine.definitions import Definition, Scope
from ratings.engine.events import Contest, Grant
from ratings.engine.predictions import FEWEST_MATCHES, Record, gain_over, predict
from ratings.systems import SYSTEMS
from ratings.systems.base import System
from ratings.systems.leagues import BEGINNING, FOREVER, Thresholds
from ratings.systems.parameters import Value
from ratings.systems.rules import Rules

EARLIER_PERCENT = 70
ROUNDS = 2  # over a system's parameters, because the best value of one depends on the others
STRIDES = 2, 1


@dataclass
class Trial:
    """One arena's history, split in time."""

    definition: Definition
    contests: Sequence[Contest]
    grants: Sequence[Grant] = ()
    now: int = FOREVER
    _tried: dict[System, Sequence[float]] = field(default_factory=dict)

    @property
    def split(self) -> int:
        return len(self.contests) * EARLIER_PERCENT // 100

    @property
    def own(self) -> System:
        return self.definition.rules_at(self.now).system

    def judge(self, system: System | None = None) -> Record:
        """The later matches as predicted by a system, or else by the arena's own rules."""
        return predict(self._adopting(system) if system else self.definition, self.contests, self.grants, self.split)

    def suggest(self, present: Record, report: Callable[[float], None]) -> dict[str, Any] | None:
        """The chosen rules beside `present`, which is `judge()`. None if too few matches could judge them."""
        if len(present.losses) < FEWEST_MATCHES:
            return None
        chosen = self.choose(report)
        record = self.judge(chosen)
        gain = gain_over(present.losses, record.losses)
        return record.as_json() | {
            "system": chosen.key,
            "parameters": self._changes(chosen),
            "gain": gain.size,
            "noise": gain.noise,
            "recommended": gain.is_real,
            "candidates": len(self._tried),
        }

    def choose(self, report: Callable[[float], None]) -> System:
        """A change of system upsets a community, so the arena's own is kept unless another is clearly better."""
        own = self.own
        starts = [own, *(kind() for kind in SYSTEMS.values() if kind.worth_trying and kind.key != own.key)]
        finalists: list[System] = []
        for system in starts:
            names = list(system.worth_trying) * ROUNDS
            for done, name in enumerate(names, 1):
                system = self._climb(system, name)
                report((len(finalists) + done / len(names)) / (len(starts) + 1))
            finalists.append(system)
        best = min(finalists, key=self._loss)
        return best if gain_over(self._losses(finalists[0]), self._losses(best)).is_real else finalists[0]

    def _climb(self, system: System, name: str) -> System:
        """Walk along one parameter's values for as long as the loss falls."""
        values, best = system.worth_trying[name], system
        position = _nearest(values, getattr(system, name))
        for stride in STRIDES:
            for step in stride, -stride:
                while 0 <= position + step < len(values):
                    candidate = system.tuned(name, values[position + step])
                    if self._loss(candidate) >= self._loss(best):
                        break
                    best, position = candidate, position + step
        # The value that it started from need not have been one of those listed.
        return min(best, system.tuned(name, values[position]), key=self._loss)

    def _losses(self, system: System) -> Sequence[float]:
        if system not in self._tried:
            record = predict(self._adopting(system), self.contests[: self.split], self.grants)
            self._tried[system] = array("d", record.losses)
        return self._tried[system]

    def _loss(self, system: System) -> float:
        return sum(self._losses(system))

    def _changes(self, system: System) -> dict[str, Value]:
        usual = self.own if system.key == self.own.key else type(system)()
        return {name: value for name, value in system.values().items() if value != getattr(usual, name)}

    def _adopting(self, system: System) -> Definition:
        """The rules as changing them for the whole history would leave them, less the leagues."""
        versions = [(BEGINNING, system)]
        if system.key == self.own.key:
            versions = [(at, replace(rules.system, **self._changes(system))) for at, rules in self.definition.versions]
        return Definition(Scope(), tuple((at, Rules(each, Thresholds(), False, False, False)) for at, each in versions))


def _nearest(values: Sequence[Any], value: Value) -> int:
    if isinstance(value, str):
        return values.index(value)
    return min(range(len(values)), key=lambda position: abs(values[position] - value))

"""One version of an arena's rules: a system with its parameters, and the leagues with theirs."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ratings.systems import SYSTEMS
from ratings.systems.base import System
from ratings.systems.leagues import TIERS, Thresholds
from ratings.systems.parameters import Parameter, ParameterError, Phrase, Value


@dataclass(frozen=True)
class Rules:
    system: System
    thresholds: Thresholds
    has_leagues: bool
    has_novices: bool
    has_top: bool

    @classmethod
    def build(cls, system_key: str, parameters: Mapping[str, Any], leagues: Collection[str]) -> "Rules":
        problems: dict[str, Phrase] = {}
        parts: list[Any] = []
        for kind in SYSTEMS[system_key], Thresholds:
            try:
                parts.append(kind.build(parameters))
            except ParameterError as error:
                problems.update(error.problems)
        if problems:
            raise ParameterError(problems)
        system, thresholds = parts
        return cls(system, thresholds, bool(leagues), "novice" in leagues and system.has_hidden_elo, "top" in leagues)

    def values(self) -> dict[str, Value]:
        return self.system.values() | self.thresholds.values()

    def league_name(self, league: int) -> str | None:
        return TIERS[league] if self.has_leagues else None

    def is_novice(self, state: tuple) -> bool:
        """Whether someone in this state, who has not been promoted yet, is still short of the goal."""
        return self.has_novices and self.system.gap(state) > self.thresholds.goal_gap

    def same_leagues(self, other: "Rules") -> bool:
        return (self.thresholds, self.has_novices, self.has_top) == (
            other.thresholds,
            other.has_novices,
            other.has_top,
        )


def declared_parameters(system_key: str) -> dict[str, Parameter]:
    return SYSTEMS[system_key].declared() | Thresholds.declared()

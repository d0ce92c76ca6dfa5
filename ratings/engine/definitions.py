"""All that decides an arena's ratings besides its history: which matches count, and the rules over time."""

import json
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from ratings.engine.events import Contest
from ratings.systems.base import System
from ratings.systems.leagues import BEGINNING, FOREVER
from ratings.systems.rules import Rules


@dataclass(frozen=True)
class Scope:
    games: frozenset[int] = frozenset()  # empty: every game
    tournament_id: int | None = None
    starts: int = BEGINNING
    ends: int = FOREVER
    min_sides: int = 0
    max_sides: int = FOREVER

    def covers(self, at: int, game_id: int, tournament_id: int | None) -> bool:
        return (
            self.starts <= at <= self.ends
            and (not self.games or game_id in self.games)
            and self.tournament_id in (None, tournament_id)
        )

    def admits(self, contest: Contest) -> bool:
        return (
            self.covers(contest.at, contest.game_id, contest.tournament_id)
            and self.min_sides <= len(contest.outcome.sides) <= self.max_sides
        )


@dataclass(frozen=True)
class Definition:
    scope: Scope
    versions: tuple[tuple[int, Rules], ...]  # by the instant each takes effect; the first at BEGINNING
    text: str = field(default="", compare=False)

    @staticmethod
    def describe(scope: Mapping[str, Any], system: str, versions: list[tuple[int, dict, list[str]]]) -> "Definition":
        """From a `Scope`'s fields, a system's key, and each version's instant, parameters and leagues."""
        return parse_definition(json.dumps([scope, system, versions], sort_keys=True))

    @property
    def system(self) -> System:
        """For reading states. Rating takes `rules_at(...).system`, whose parameters are the ones in force."""
        return self.versions[-1][1].system

    def rules_at(self, at: int) -> Rules:
        return self.versions[bisect_right(self.versions, at, key=lambda version: version[0]) - 1][1]

    @cached_property
    def depth(self) -> int:
        """How many of a player's latest match times any version needs."""
        return max((rules.thresholds.depth for _, rules in self.versions if rules.has_top), default=0)

    @cached_property
    def last_review(self) -> int:
        """The latest moment at which new league rules re-evaluate everyone."""
        reviews = (at for (_, old), (at, new) in pairwise(self.versions) if not new.same_leagues(old))
        return max((at for at in reviews if at <= self.scope.ends), default=BEGINNING)

    def first_difference(self, other: "Definition | None") -> int:
        """The moment from which the two can give different results; FOREVER if they never do."""
        if other is None or other.scope != self.scope:
            return BEGINNING
        moments = sorted({at for at, _ in self.versions + other.versions})
        return next((at for at in moments if self.rules_at(at) != other.rules_at(at)), FOREVER)


@lru_cache(maxsize=4096)
def parse_definition(text: str) -> Definition:
    scope, system, versions = json.loads(text)
    return Definition(
        Scope(**scope | {"games": frozenset(scope.get("games", ()))}),
        tuple((at, Rules.build(system, parameters, leagues)) for at, parameters, leagues in versions),
        text,
    )

"""The one function from history to ratings. Recording, replays, previews and `verify` all run it."""

from collections.abc import Callable, Iterable
from typing import Any

from ratings.engine.careers import Career, layout_of
from ratings.engine.definitions import Definition
from ratings.engine.events import Contest, Grant
from ratings.systems.leagues import AMATEUR, BEGINNING, FOREVER, NOVICE, TOP
from ratings.systems.rules import Rules

# Arena, player, when, the match that caused it, league before, league after.
Move = tuple[int, int, int, int | None, int, int]


class Fold:
    """Rates one arena from `since` on, given everyone's careers just before then."""

    def __init__(
        self,
        definition: Definition,
        careers: dict[int, Career] | None = None,
        since: int = BEGINNING,
        *,
        arena_id: int = 0,
        keep_ledger: bool = True,
    ) -> None:
        self.definition = definition
        self.careers = {} if careers is None else careers
        self.since = since
        self.arena_id = arena_id
        self.rules = definition.rules_at(max(since - 1, BEGINNING))
        self.ledger: list[tuple] = []  # in the order of `Entry`
        self.moves: list[Move] = []
        self._keep_ledger = keep_ledger
        self._layout = layout_of(definition.system.state_type)
        self._ends = definition.scope.ends
        self._depth = definition.depth

    def run(
        self,
        contests: Iterable[Contest],
        grants: Iterable[Grant] = (),
        *,
        until: int = FOREVER,
        before_match: Callable[[Contest], None] | None = None,
    ) -> "Fold":
        """Take the arena's matches, which must be in order and not before `since`, up to `until`."""
        until = min(until, self._ends)
        # At one moment, new rules come first, then adjustments, then matches.
        events: list[tuple[int, int, Any]] = [(at, 0, rules) for at, rules in self.definition.versions[1:]]
        events += [(grant.at, 1, grant) for grant in grants]
        waiting = sorted((event for event in events if self.since <= event[0] <= until), reverse=True)
        for contest in contests:
            if contest.at > until:
                break
            while waiting and waiting[-1][0] <= contest.at:
                self._take(*waiting.pop())
            if before_match:
                before_match(contest)
            self._play(contest)
        for event in reversed(waiting):
            self._take(*event)
        return self

    def record_lapses(self, now: int) -> None:
        for player_id, career in self.careers.items():
            self._record_lapse(player_id, career, now)

    def state_of(self, player_id: int | None) -> Any:
        career = self.careers.get(player_id) if player_id is not None else None
        return career.state if career else self.rules.system.start()

    def _take(self, at: int, _order: int, event: Rules | Grant) -> None:
        if isinstance(event, Rules):
            self._change_rules(at, event)
        else:
            self._adjust(event)

    def _play(self, contest: Contest) -> None:
        at, match_id, _, _, outcome = contest
        rules, depth = self.rules, self._depth
        seated: list[tuple[Any, Career | None, int]] = []
        states = []
        for side, place in zip(outcome.sides, outcome.ranks, strict=True):
            team = []
            for player_id in side:
                career = None if player_id is None else self._career(player_id, at)
                seated.append((player_id, career, place))
                team.append(rules.system.start() if career is None else career.state)
            states.append(team)
        alone = outcome.ranks.count(1) == 1
        for (player_id, career, place), state in zip(seated, rules.system.step(states, outcome), strict=True):
            if career is None:
                continue  # an anonymous seat
            change = state[0] - career.state[0]
            career.state = state
            career.count(place, alone)
            if depth:
                career.played.append(at)
                del career.played[:-depth]
            if depth or career.league == NOVICE:  # Else there is no league to move to.
                self._review(player_id, career, at, match_id)
            self._enter(player_id, career, at, match_id, None, place, change)

    def _adjust(self, grant: Grant) -> None:
        career = self._career(grant.player_id, grant.at)
        before = career.rating
        career.state = self.rules.system.adjust(career.state, grant.amount)
        self._enter(grant.player_id, career, grant.at, None, grant.adjustment_id, 0, career.rating - before)

    def _change_rules(self, at: int, rules: Rules) -> None:
        old, self.rules = self.rules, rules
        if rules.same_leagues(old):
            return
        for player_id in sorted(self.careers):
            career = self._career(player_id, at)
            league, top_until = career.league, career.top_until
            self._review(player_id, career, at, None)
            if career.league != league or (league == TOP and career.top_until != top_until):
                self._enter(player_id, career, at, None, None, 0, 0.0)
            else:
                # No entry is written, so the career must still equal the latest one.
                career.top_until = top_until

    def _career(self, player_id: int, at: int) -> Career:
        """The player's career as they come to an event, begun if this is their first."""
        career = self.careers.get(player_id)
        if career is None:
            state = self.rules.system.start()
            career = self.careers[player_id] = Career(state, NOVICE if self.rules.is_novice(state) else AMATEUR)
        elif career.league == TOP and career.top_until < at:
            self._record_lapse(player_id, career, at)
        career.league_before = career.league
        return career

    def _record_lapse(self, player_id: int, career: Career, now: int) -> None:
        if career.league == TOP and career.top_until < now:
            career.league = AMATEUR
            self.moves.append(lapse(self.arena_id, player_id, career.top_until))

    def _review(self, player_id: int, career: Career, at: int, match_id: int | None) -> None:
        rules = self.rules
        if career.league == NOVICE and rules.is_novice(career.state):
            return
        until = rules.thresholds.top_until(career.played) if rules.has_top else BEGINNING
        if until < at:
            league, career.top_until = AMATEUR, BEGINNING
        else:
            # A place held at the arena's end is held for good.
            league, career.top_until = TOP, until if until < self._ends else FOREVER
        if league != career.league:
            self.moves.append((self.arena_id, player_id, at, match_id, career.league, league))
            career.league = league

    def _enter(
        self,
        player_id: int,
        career: Career,
        at: int,
        match_id: int | None,
        adjustment_id: int | None,
        place: int,
        change: float,
    ) -> None:
        career.at = at
        rating = career.state[0]
        if rating > career.peak:
            career.peak = rating
        if self._keep_ledger:
            self.ledger.append((
                self.arena_id, player_id, at, match_id, adjustment_id, place, rating, change,
                career.matches, career.league, career.top_until, career.pack(self._layout),
            ))  # fmt: skip


def lapse(arena_id: int, player_id: int, top_until: int) -> Move:
    return arena_id, player_id, top_until, None, TOP, AMATEUR

"""What a match did, or would do, to each player in each arena."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from arenas.drafts import MatchDraft
from arenas.models import Game
from communities.database import fetch, id_list, snapshot
from ratings.careers import rewind
from ratings.definitions import published
from ratings.engine.careers import Career, Entry
from ratings.engine.definitions import Definition, parse_definition
from ratings.engine.events import Contest
from ratings.engine.fold import Fold
from ratings.engine.instants import to_instant
from ratings.engine.ranking import visible_figures
from ratings.systems.leagues import league_at
from ratings.systems.outcomes import Outcome, judge
from ratings.systems.parameters import Phrase
from ratings.systems.rules import Rules

ENTRY_COLUMNS = ", ".join(f"e.{column}" for column in Entry._fields)


@dataclass(slots=True)
class Change:
    """A ledger entry, unpacked."""

    entry: Entry
    rules: Rules
    career: Career

    @classmethod
    def of(cls, row: tuple, definition: Definition) -> "Change":
        entry = Entry._make(row)
        rules = definition.rules_at(entry.at)
        career = Career.unpack(
            rules.system.state_type, entry.league, entry.top_until, entry.matches, entry.at, entry.packed
        )
        return cls(entry, rules, career)

    @property
    def league(self) -> str | None:
        return self.rules.league_name(self.entry.league)

    @property
    def promoted(self) -> bool:
        return self.entry.league > self.career.league_before

    @property
    def explanation(self) -> Phrase:
        return self.rules.system.explain(self.career.state, self.entry.change, self.entry.place)

    def figures(self, *, see_hidden: bool) -> dict[str, Any]:
        return visible_figures(self.rules.system, self.career.state, see_hidden=see_hidden)


def changes_in(match_ids: Collection[int], limit: int | None = None) -> dict[int, list[Change]]:
    """By match, in one query; within a match, by arena (the main one first) and then seat.

    With a `limit` it reads one more at most, for `whole_arenas`.
    """
    changes = defaultdict(list)
    # An arena's rules can be long, so they come with its first entry alone. Adding 0 keeps to the index by match.
    for text, *row in fetch(
        f"""SELECT CASE WHEN e.nth = 1 THEN p.text END, {ENTRY_COLUMNS} FROM (
            SELECT e.*, ROW_NUMBER() OVER (PARTITION BY e.arena_id + 0 ORDER BY e.id) AS nth FROM ratings_ledgerentry e
            WHERE e.match_id IN {id_list(match_ids)}
        ) e JOIN ratings_publication p ON p.arena_id = e.arena_id ORDER BY e.arena_id, e.id
        {f"LIMIT {limit + 1:d}" if limit else ""}"""
    ):
        if text:
            definition = parse_definition(text)
        change = Change.of(tuple(row), definition)
        changes[change.entry.match_id or 0].append(change)
    return changes


def whole_arenas(changes: list[Change], limit: int) -> list[Change]:
    """Of one match's changes, those of as many arenas as fit the limit."""
    if len(changes) <= limit:
        return changes
    return [change for change in changes[:limit] if change.entry.arena_id != changes[limit].entry.arena_id]


def forecast(
    game: Game, drafts: Collection[MatchDraft], arena_id: int | None = None, limit: int | None = None
) -> list[list[Change]]:
    """What each of several possible results of one match would do if it were recorded. Writes nothing.

    The drafts are checked ones that share their game and time. An unrated one gives no changes.
    With `arena_id`, no other arena is rated. With a `limit`, one arena is rated beyond those whose changes fit it.
    """
    at = to_instant(next(iter(drafts)).played_at)
    players = {seat.player_id for draft in drafts for seat in draft.seats if seat.player_id}
    chosen = f"a.id = {arena_id:d}" if arena_id else f"COALESCE(a.game_id, {game.pk}) = {game.pk}"
    with snapshot():
        candidates = published(f"a.community_id = {game.community_id:d} AND {chosen}")
        arenas = {pk: each.definition for pk, each in sorted(candidates.items()) if each.definition}
        contests = [_contest(game, draft, at) for draft in drafts]
        counting = [pk for pk in arenas if any(each and arenas[pk].scope.admits(each) for each in contests)]
        arenas = {pk: arenas[pk] for pk in counting[: limit and limit // max(len(players), 1) + 1]}
        starts = rewind(arenas, at + 1, players)
    for career in (career for start in starts.values() for career in start.careers.values()):
        # Wound back to just after the match, a top-league place that ends with it would have lapsed.
        career.league = league_at(career.league, career.top_until, at)
    results = []
    for contest in contests:
        changes: list[Change] = []
        for pk, definition in arenas.items():
            if contest and definition.scope.admits(contest):
                careers = {player: career.copy() for player, career in starts[pk].careers.items()}
                fold = Fold(definition, careers, at + 1, arena_id=pk).run([contest], until=at)
                changes += (Change.of(row, definition) for row in fold.ledger)
        results.append(changes)
    return results


def _contest(game: Game, draft: MatchDraft, at: int) -> Contest | None:
    outcome = judge(draft.seats, game.low_wins, draft.friendly, draft.forfeit, at)
    return Contest(at, 0, game.pk, draft.tournament_id, outcome) if isinstance(outcome, Outcome) else None

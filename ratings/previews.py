"""Today's board beside the board that other rules would give. Nothing is written."""

from dataclasses import dataclass

from arenas.models import Arena
from arenas.rulebooks import Rulebook
from communities.database import snapshot
from ratings.boards import Board, read_board
from ratings.careers import rewind
from ratings.definitions import definition_of
from ratings.engine.fold import Fold
from ratings.engine.instants import to_instant
from ratings.engine.ranking import Row, rank, row_for
from ratings.history import read_history, without_cycle_collection
from ratings.systems.leagues import BEGINNING


@dataclass
class Comparison:
    before: Row | None
    after: Row

    @property
    def places_gained(self) -> int:
        return self.before.rank - self.after.rank if self.before and self.before.rank and self.after.rank else 0

    @property
    def changes_league(self) -> bool:
        return self.before is not None and self.before.league != self.after.league


@dataclass
class Preview:
    today: Board
    rows: list[Comparison]  # in the order of the board that would result


def preview(arena: Arena, rulebook: Rulebook) -> Preview:
    definition = definition_of(arena, rulebook)
    with snapshot(), without_cycle_collection():
        today = read_board(arena)
        at = to_instant(today.at)
        since = BEGINNING if today.settling else min(definition.first_difference(today.definition), at + 1)
        history = read_history(arena.community_id, {arena.pk: definition}, since)
        careers = rewind({arena.pk: definition}, since)[arena.pk].careers if since > BEGINNING else {}
        players = arena.community.players.filter(retired__in=[False, arena.is_finished])
        listed = list(players.values_list("id", "name", "name_key"))
        fold = Fold(definition, careers, since, keep_ledger=False)
        fold.run(history.contests_in(definition.scope), history.grants[arena.pk], until=at)

    rules = definition.rules_at(at)
    contenders = [
        (
            player_id,
            name,
            key,
            rules.system.points(career.state),
            career.matches,
            career.league,
            career.top_until,
        )
        for player_id, name, key in listed
        if (career := careers.get(player_id))
    ]
    before = {row.player_id: row for row in today.rows}
    rows = [
        row_for(placing, careers[placing.player_id], rules, at) for placing in rank(contenders, at, arena.min_matches)
    ]
    return Preview(today, [Comparison(before.get(row.player_id), row) for row in rows])

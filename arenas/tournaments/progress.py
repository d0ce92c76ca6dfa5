"""How a tournament's rounds stand, read in a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from types import ModuleType
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from arenas.models import Tournament
from arenas.models.rounds import Chair, Round
from arenas.models.tournaments import MOST_ROUNDS
from arenas.pairing import knockout, round_robin, swiss
from arenas.pairing.history import Draw, Sitting
from arenas.pairing.standings import Standing, ranked
from arenas.tournaments.results import has_winner, ranks_by_match
from communities.database import snapshot

# Each has `draw`, `standings` and `is_complete`, which take the same arguments.
FORMATS: dict[str, ModuleType] = {
    Tournament.Format.SWISS: swiss,
    Tournament.Format.ROUND_ROBIN: round_robin,
    Tournament.Format.KNOCKOUT: knockout,
}


class PairedTable(NamedTuple):
    id: int
    number: int | None  # None for a bye
    sitting: Sitting
    match_id: int | None
    is_awaited: bool  # the next round waits for its result


@dataclass
class PairedRound:
    number: int
    paired_at: datetime
    tables: list[PairedTable]

    @property
    def awaited(self) -> list[PairedTable]:
        return [table for table in self.tables if table.is_awaited]

    @property
    def has_results(self) -> bool:
        return any(table.match_id for table in self.tables)


def has_waiting_table(tournament: Tournament) -> bool:
    """Two entrants sit at an open table. One query, which spares reading all rounds at every result but the last."""
    present = tournament.entrants.filter(withdrawn=False).values("player")
    waiting = Chair.objects.filter(table__round__tournament=tournament, table__match=None, player__in=present)
    tables = waiting.order_by().values("table").annotate(players=Count("player", distinct=True))
    return tables.filter(players__gt=1).exists()


class Progress:
    def __init__(self, tournament: Tournament, *, as_closed: bool = False) -> None:
        """With `as_closed`, as it will stand once it has closed with nothing more played."""
        self.tournament, self._as_closed = tournament, as_closed
        with snapshot():
            entrants = list(tournament.entrants.values_list("player", "player__name", "withdrawn"))
            self.names: dict[int, str] = {player_id: name for player_id, name, _ in entrants}  # in order of seed
            self.withdrawn = {player_id for player_id, _, withdrawn in entrants if withdrawn}
            self._ranks = ranks_by_match(tournament.matches.all()) if tournament.has_rounds else {}
            self.rounds = self._read_rounds() if tournament.has_rounds else []
        self.sittings = [[table.sitting for table in paired.tables] for paired in self.rounds]
        self._arguments = list(self.names), self.sittings, tournament.table_size, self.withdrawn

    @property
    def latest(self) -> PairedRound | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def next_number(self) -> int:
        return len(self.rounds) + 1

    @cached_property
    def standings(self) -> list[Standing]:
        rows = FORMATS[self.tournament.format].standings(*self._arguments) if self.rounds else []
        if self.is_over and not self.tournament.is_knockout:
            # Byes alone win nothing.
            merit = {row.player_id: (row.played > 0, -row.rank) for row in rows}
            return ranked(rows, lambda row: merit[row.player_id])
        return rows

    @property
    def open_tables(self) -> int:
        return sum(len(paired.awaited) for paired in self.rounds)

    @property
    def open_rounds(self) -> list[PairedRound]:
        return [paired for paired in self.rounds if paired.awaited]

    @cached_property
    def all_paired(self) -> bool:
        """No round is left to pair."""
        is_at_limit = len(self.rounds) >= (self.tournament.planned_rounds or MOST_ROUNDS)
        return bool(self.rounds) and (is_at_limit or FORMATS[self.tournament.format].is_complete(*self._arguments))

    @property
    def has_rounds_left(self) -> bool:
        """A Swiss with no number of rounds can end after any."""
        is_open_ended = self.tournament.format == Tournament.Format.SWISS and not self.tournament.planned_rounds
        return bool(self.rounds) and not self.all_paired and not is_open_ended

    @property
    def all_played(self) -> bool:
        return self.all_paired and not self.open_tables

    @property
    def is_closed(self) -> bool:
        return self._as_closed or self.tournament.arena.is_finished

    @property
    def is_abandoned(self) -> bool:
        """It has closed by itself with tables open. Only an admin's Finish gives those up."""
        return bool(self.is_closed and self.tournament.arena.overtime_until and self.open_tables)

    @property
    def is_over(self) -> bool:
        """Its order is final. A knockout has none without its final."""
        if self.all_played:
            return True
        lacks_final = self.tournament.is_knockout and self.rounds and (not self.all_paired or self.rounds[-1].awaited)
        return self.is_closed and not self.is_abandoned and not lacks_final

    @cached_property
    def conflicts(self) -> list[knockout.Conflict]:
        return knockout.conflicts(self.sittings) if self.tournament.is_knockout else []

    @property
    def loose_matches(self) -> list[int]:
        """Rated matches of the tournament that settle no table, latest first."""
        tables = [table for paired in self.rounds for table in paired.tables]
        loose = self._ranks.keys() - {table.match_id for table in tables}
        if self.tournament.is_knockout:
            # The drawn game before a decider belongs to their table too.
            duels = {frozenset(table.sitting.players) for table in tables if table.match_id}
            loose = {
                each for each in loose if has_winner(self._ranks[each]) or frozenset(self._ranks[each]) not in duels
            }
        return sorted(loose, reverse=True)

    def round(self, number: int) -> PairedRound:
        if not 1 <= number <= len(self.rounds):
            raise Round.DoesNotExist
        return self.rounds[number - 1]

    def draw(self) -> Draw:
        return FORMATS[self.tournament.format].draw(*self._arguments)

    def title_of(self, number: int) -> str:
        stages = {0: _("Final"), 1: _("Semi-finals"), 2: _("Quarter-finals")}
        to_go = knockout.length(self.sittings) - number if self.tournament.is_knockout and self.rounds else -1
        return stages.get(to_go) or _("Round %(number)d") % {"number": number}

    def _read_rounds(self) -> list[PairedRound]:
        chairs = Chair.objects.filter(table__round__tournament=self.tournament)
        players: dict[tuple, list[int]] = defaultdict(list)
        for row in chairs.values_list("table__round", "table__position", "table", "table__match", "player"):
            players[row[:4]].append(row[4])
        self._admit({player_id for seated in players.values() for player_id in seated}.difference(self.names))
        rounds = {each.pk: PairedRound(each.number, each.paired_at, []) for each in self.tournament.rounds.all()}
        numbers: dict[int, int] = defaultdict(int)
        for (round_id, position, table_id, match_id), seated in sorted(players.items()):
            sitting = Sitting(tuple(seated), self._ranks.get(match_id), position)
            number = None
            if len(seated) > 1:
                number = numbers[round_id] = numbers[round_id] + 1
            rounds[round_id].tables.append(
                PairedTable(table_id, number, sitting, match_id, self._is_awaited(sitting, match_id))
            )
        return list(rounds.values())

    def _admit(self, player_ids: set[int]) -> None:
        """Someone whose entry the operator has deleted counts as withdrawn."""
        if player_ids:
            self.names |= dict(self.tournament.community.players.filter(id__in=player_ids).values_list("id", "name"))
            self.withdrawn |= player_ids

    def _is_awaited(self, sitting: Sitting, match_id: int | None) -> bool:
        if self.tournament.is_knockout:
            return knockout.is_undecided(sitting, self.withdrawn)
        return match_id is None and not sitting.is_bye and not self.withdrawn.issuperset(sitting.players)

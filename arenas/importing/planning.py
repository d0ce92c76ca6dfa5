"""What importing some readings would do. Planning writes nothing, so it is the preview and the dry run too."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import chain
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from arenas.drafts import UNRATED_REASONS, MatchDraft
from arenas.importing.drafting import Drafter
from arenas.importing.fingerprints import Fingerprints, Print
from arenas.importing.lookalikes import Lookalikes, Sighting, recorded_between
from arenas.importing.rosters import Games, KnownGame, Players
from arenas.models import Match
from arenas.readers.records import Options, Problem, Reading, Record, UnreadableError, runs_backwards
from communities.models import Community
from ratings.systems.outcomes import Outcome, judge


class Planned(NamedTuple):
    draft: MatchDraft
    print: Print  # with a match id if it updates that match
    line: int


@dataclass
class Plan:
    options: Options
    readings: list[Reading]
    players: Players
    games: Games
    additions: list[Planned] = field(default_factory=list)
    updates: dict[int, Planned] = field(default_factory=dict)  # by key
    known: int = 0
    remarks: dict[str, list[tuple[Reading, Problem]]] = field(default_factory=lambda: defaultdict(list))  # by topic

    @property
    def errors(self) -> list[tuple[Reading, Problem]]:
        """What stops the import."""
        errors = []
        for reading in self.readings:
            problems = [] if self.options.skip_bad_rows else sorted(reading.problems, key=lambda each: each.line)
            errors += [(reading, each) for each in [reading.refusal, *problems] if each and reading.is_used]
        return errors

    @property
    def drafts(self) -> Iterator[MatchDraft]:
        return (each.draft for each in chain(self.additions, self.updates.values()))

    def new_players(self) -> dict[int, str]:
        """Those of skipped rows are not among them."""
        seated = {seat[0] for draft in self.drafts for seat in draft.seats}
        return {each: name for each, name in self.players.names.items() if each < 0 and each in seated}

    def new_games(self) -> list[KnownGame]:
        played = {draft.game_id for draft in self.drafts}
        return [game for game in self.games.by_id.values() if game.id < 0 and game.id in played]


def plan_import(community: Community, readings: list[Reading], options: Options) -> Plan:
    """Uses up the readings' records. `community` may be unsaved."""
    plan = Plan(options, readings, Players(community, options), Games(community, options))
    planner = Planner(community, plan)
    if plan.players.anonymised:
        # Matches imported before are never looked into, but their names must not be kept either.
        for name in planner.all_names:
            plan.players.find(name)
    for reading in readings:
        try:
            if reading.is_used and reading.records:
                planner.take(reading)
        except UnreadableError as error:
            reading.refusal = error.problem
        reading.records = []
    return plan


class Planner:
    def __init__(self, community: Community, plan: Plan) -> None:
        self.community, self.plan, self.options = community, plan, plan.options
        self.zone = ZoneInfo(plan.options.timezone or community.timezone)
        self.prints = Fingerprints(community)
        self.unprinted = 0  # where the additions begin that later files do not know of yet
        self.positions: dict[int, int] = {}  # of those additions, by key
        self.names = {
            id(reading): {entry.name for record in reading.records for entry in record.entries}
            for reading in plan.readings
        }
        self.all_names: set[str] = set().union(*self.names.values())

    def take(self, reading: Reading) -> None:
        self._begin(reading)
        records, fresh, claimed = _newest_first(reading.records, self.zone), [], set()
        identified: set[int] = set()
        while records:
            record = records.pop()
            new = self.prints.take(record, reading.source)
            if new.version is not None and new.key in identified:
                reading.left_out.append(Problem(_("Another match in the file has the same id."), record.lines[0]))
                continue
            if new.version is not None:
                identified.add(new.key)
            if earlier := self.prints.earlier(new):
                claimed.add(earlier.match_id or earlier.key)
                self._meet_again(record, new, earlier)
            elif draft := self.drafter.draft(record):
                fresh.append(Planned(draft, new, record.lines[0]))
        fresh = self._without_lookalikes(fresh, claimed)
        self._note_edited(fresh, claimed)
        for each in fresh:
            self.plan.additions.append(each)
            self._remark_on(each)

    def _begin(self, reading: Reading) -> None:
        plan = self.plan
        for position, each in enumerate(plan.additions[self.unprinted :], self.unprinted):
            self.prints.add(each.print)
            self.positions[each.print.key] = position
        self.unprinted = len(plan.additions)
        self.prints.begin_file()
        self.reading, self.drafter = reading, Drafter(reading, self.options, plan.players, plan.games, self.zone)
        self.drafter.find_teams(self.names[id(reading)], self.all_names)

    def _meet_again(self, record: Record, new: Print, earlier: Print) -> None:
        """A source that identifies its matches may update them, but never over what was done on the site."""
        if new.version == earlier.version or new.revised < earlier.revised:
            self.plan.known += 1
        elif new.key in self.positions:
            if draft := self.drafter.draft(record):
                self.plan.additions[self.positions[new.key]] = Planned(draft, new, record.lines[0])
                self.prints.add(new)
        elif earlier.corrected or not Match.objects.filter(id=earlier.match_id or 0).exists():
            self.plan.known += 1
            self.reading.note(_("The file has another version of a match, but the site's is kept."), record.lines[0])
        elif draft := self.drafter.draft(record):
            update = new._replace(match_id=earlier.match_id)
            self.plan.updates[new.key] = Planned(draft, update, record.lines[0])
            self.prints.add(update)

    def _without_lookalikes(self, fresh: list[Planned], claimed: set) -> list[Planned]:
        if not fresh or not (self.plan.additions or any(each.draft.game_id > 0 for each in fresh)):
            return fresh
        moments = [each.draft.played_at for each in fresh]
        recorded: Iterator[Sighting] = (
            _sighting(each, number) for number, each in enumerate(self.plan.additions) if each.print.key not in claimed
        )
        if self.community.pk:
            stored = recorded_between(self.community, min(moments), max(moments), self.prints.sources())
            recorded = chain(recorded, (each for each in stored if each.match not in claimed))
        found = Lookalikes(self.plan.games, self.zone).among(list(map(_sighting, fresh, range(len(fresh)))), recorded)
        message = _("It looks like a match that is, or was, recorded here.")
        self.plan.remarks["lookalikes"] += [
            (self.reading, Problem(message, fresh[index].line, option="keep_lookalikes")) for index in sorted(found)
        ]
        return [each for index, each in enumerate(fresh) if self.options.keep_lookalikes or index not in found]

    def _note_edited(self, fresh: list[Planned], claimed: set) -> None:
        """A row corrected in the sheet would else be counted twice without a word."""
        numbered = {
            (draft.reference, draft.played_at, draft.game_id): line
            for draft, _print, line in fresh
            if draft.reference and draft.game_id > 0
        }
        if not numbered:
            return
        moments = [moment for _reference, moment, _game in numbered]
        stored = self.community.matches.filter(played_at__range=(min(moments), max(moments)))
        message = _("A match with this number, time and game is here already. If this corrects it, delete one of them.")
        for row in stored.values_list("id", "reference", "played_at", "game_id").iterator(20_000):
            if row[0] not in claimed and (line := numbered.pop(row[1:], 0)):
                self.reading.note(message, line, row[1])

    def _remark_on(self, planned: Planned) -> None:
        draft = planned.draft
        low_wins = self.plan.games.by_id[draft.game_id].low_wins
        outcome = judge(draft.seats, low_wins, draft.friendly)
        if not isinstance(outcome, Outcome):
            self.plan.remarks["unrated"].append((self.reading, Problem(str(UNRATED_REASONS[outcome]), planned.line)))


def _newest_first(records: list[Record], zone: tzinfo) -> list[Record]:
    """A file is rated in row order, reversed if its dates fall and never rise."""
    if not runs_backwards(records, zone):
        records.reverse()
    return records


def _sighting(planned: Planned, number: int) -> Sighting:
    draft = planned.draft
    return Sighting(-number, draft.played_at, draft.game_id, draft.seats, planned.print.source)

"""What importing some readings would do. Planning writes nothing, so it is the preview and the dry run too."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from itertools import chain
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from arenas.drafts import UNRATED_REASONS, MatchDraft
from arenas.importing.drafting import Drafter
from arenas.importing.edits import Placed, are_rematches, missing_matches, pair_edits, question_about
from arenas.importing.fingerprints import Fingerprints, Print
from arenas.importing.lookalikes import Lookalikes, Sighting, recorded_between
from arenas.importing.repeats import pair_repeats
from arenas.importing.rosters import Games, KnownGame, Players
from arenas.importing.stored import stored_drafts
from arenas.models import Match
from arenas.readers.records import Options, Problem, Reading, Record, UnreadableError, runs_backwards
from communities.models import Community
from ratings.systems.outcomes import Outcome, judge


class Planned(NamedTuple):
    draft: MatchDraft
    print: Print  # with a match id if it updates that match
    line: int


class Edit(NamedTuple):
    reading: Reading
    row: Planned
    stored: MatchDraft


@dataclass
class Plan:
    options: Options
    readings: list[Reading]
    players: Players
    games: Games
    additions: list[Planned] = field(default_factory=list)
    updates: dict[int, Planned] = field(default_factory=dict)  # by match
    edits: list[Edit] = field(default_factory=list)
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
            if reading.is_used and (reading.records or reading.deleted):
                planner.take(reading)
        except UnreadableError as error:
            reading.refusal = error.problem
        reading.records = []
    planner.remark_on_unrated()
    return plan


class Planner:
    def __init__(self, community: Community, plan: Plan) -> None:
        self.community, self.plan, self.options = community, plan, plan.options
        self.prints = Fingerprints(community)
        self.unprinted = 0  # where the additions begin that later files do not know of yet
        self.positions: dict[int, int] = {}  # of those additions, by key
        self.origins: list[Reading] = []  # of each addition
        self.names = {
            id(reading): {entry.name for record in reading.records for entry in record.entries}
            for reading in plan.readings
        }
        self.all_names: set[str] = set().union(*self.names.values())

    def take(self, reading: Reading) -> None:
        self._begin(reading)
        records, fresh, claimed = _newest_first(reading.records, self.zone), [], set()
        identified: set[int] = set()
        size, last_known = len(records), 0
        after: dict[int, int] = {}  # by a fresh row's line: the known match above it
        while records:
            record = records.pop()
            new = self.prints.take(record, reading.source)
            if new.version is not None and new.key in identified:
                reading.left_out.append(Problem(_("Another match in the file has the same id."), record.lines[0]))
                continue
            if new.version is not None:
                identified.add(new.key)
            earlier = self.prints.earlier(new)
            if earlier and not self.prints.is_outdated(earlier):
                claimed.add(earlier.match_id or earlier.key)
                last_known = earlier.match_id or last_known
                self._meet_again(record, new, earlier)
            elif draft := self.drafter.draft(record):
                # A row that was corrected, and is back as it was, still knows its match.
                fresh.append(Planned(draft, earlier or new, record.lines[0]))
                if last_known:
                    after[record.lines[0]] = last_known
        for outside_id in reading.deleted:
            if (earlier := self.prints.of_play(outside_id)) and earlier.key not in identified:
                self._stop_rating(earlier)
        lookalikes = self._lookalikes(fresh, claimed)
        left = set() if self.options.keep_lookalikes else set(lookalikes)
        if reading.kind == "sheet" and self.community.pk:
            unknown = {n: each for n, each in enumerate(fresh) if n not in lookalikes}
            pairs = self._pair_edits(unknown, after, claimed, set(lookalikes.values()), size) if unknown else {}
            left |= self._settle_edits(unknown, pairs, size)
        self.plan.additions += (_as_new(each) for index, each in enumerate(fresh) if index not in left)
        self.origins += [reading] * (len(self.plan.additions) - len(self.origins))

    def _begin(self, reading: Reading) -> None:
        plan = self.plan
        for position, each in enumerate(plan.additions[self.unprinted :], self.unprinted):
            self.prints.add(each.print)
            self.positions[each.print.key] = position
        self.unprinted = len(plan.additions)
        self.prints.begin_file(reading)
        options = reading.options or self.options
        self.zone = ZoneInfo(options.timezone or self.community.timezone)
        self.reading, self.drafter = reading, Drafter(reading, options, plan.players, plan.games, self.zone)
        self.drafter.check_direction()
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
            self._update(draft, new._replace(match_id=earlier.match_id), record.lines[0])

    def _stop_rating(self, earlier: Print) -> None:
        """A play that its source has deleted becomes a friendly, which an undo can take back."""
        # Later than the version that is known, and earlier than any that restores the play.
        deleted = earlier._replace(version=0, revised=f"{earlier.revised}0"[:32])
        if earlier.version == deleted.version or earlier.corrected:
            return
        if earlier.key in self.positions:
            planned = self.plan.additions[self.positions[earlier.key]]
            planned = planned._replace(draft=replace(planned.draft, friendly=True), print=deleted)
            self.plan.additions[self.positions[earlier.key]] = planned
            self.prints.add(deleted)
        elif match := Match.objects.filter(id=earlier.match_id or 0).first():
            self._update(replace(MatchDraft.of(match), friendly=True), deleted, 0)
        else:
            return
        self.reading.note(_("A play that was deleted in the app is kept as a friendly, and is no longer rated."))

    def _update(self, draft: MatchDraft, new: Print, line: int) -> None:
        self.plan.updates[new.match_id or 0] = Planned(draft, new, line)
        self.prints.add(new)

    def _lookalikes(self, fresh: list[Planned], claimed: set) -> dict[int, object]:
        if not fresh or not (self.plan.additions or any(each.draft.game_id > 0 for each in fresh)):
            return {}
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
        return found

    def _pair_edits(
        self, rows: dict[int, Planned], after: dict[int, int], claimed: set, alike: set, size: int
    ) -> dict[int, int]:
        """By a row's index, the stored match that it is another version of."""
        reading, present = self.reading, claimed | alike
        placed = [Placed(each.draft, after.get(each.line, 0)) for each in rows.values()]
        # Without dates, equal rows may well be other matches.
        is_dated = any(column.role == "date" for column in reading.columns)
        gaps = self.prints.gaps(claimed, reading.earlier_imports if is_dated else ())
        absent = self.prints.absent(present)
        outdated = {each.print.match_id: n for n, each in enumerate(rows.values()) if each.print.match_id}
        sure = {n: match_id for match_id, n in outdated.items()}
        sure = sure or pair_repeats(self.community, [each.draft for each in placed], absent)
        missing = missing_matches(self.community, placed, gaps, present, self.prints.sources(), self.zone)
        pairs = pair_edits(placed, missing, sure, size, bool(reading.earlier_rows))
        if not (sure or present or reading.earlier_rows) and are_rematches(pairs, placed, absent, self.zone):
            return {}
        return {index: pairs[n] for n, index in enumerate(rows) if n in pairs}

    def _settle_edits(self, rows: dict[int, Planned], pairs: dict[int, int], size: int) -> set[int]:
        """The indexes of the rows that are not to be added, because they are versions of stored matches."""
        reading, plan, decision = self.reading, self.plan, self.options.edited_rows
        stored = stored_drafts(self.community, pairs.values())
        plan.edits += [Edit(reading, rows[index], stored[match_id]) for index, match_id in pairs.items()]
        if decision == "add":
            return set()
        reading.refusal = question_about(reading, len(pairs), len(rows), size, decision)
        for index, match_id in pairs.items():
            if decision == "correct":
                self._update(rows[index].draft, rows[index].print._replace(match_id=match_id), rows[index].line)
            elif decision == "skip":
                reading.left_out.append(Problem(_("It is another version of a stored match."), rows[index].line))
        return set(pairs)

    def remark_on_unrated(self) -> None:
        """At the end, as a later file may bring another version of a match."""
        for reading, (draft, _print, line) in zip(self.origins, self.plan.additions, strict=True):
            outcome = judge(draft.seats, self.plan.games.by_id[draft.game_id].low_wins, draft.friendly)
            if not isinstance(outcome, Outcome):
                self.plan.remarks["unrated"].append((reading, Problem(str(UNRATED_REASONS[outcome]), line)))


def _newest_first(records: list[Record], zone: tzinfo) -> list[Record]:
    """A file is rated in row order, reversed if its dates fall and never rise."""
    if not runs_backwards(records, zone):
        records.reverse()
    return records


def _as_new(planned: Planned) -> Planned:
    return planned._replace(print=planned.print._replace(match_id=None)) if planned.print.match_id else planned


def _sighting(planned: Planned, number: int) -> Sighting:
    draft = planned.draft
    return Sighting(-number, draft.played_at, draft.game_id, draft.seats, planned.print.source)

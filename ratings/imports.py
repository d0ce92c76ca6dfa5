"""Importing files: read and plan without the lock, store in one write, rate once."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.archives.reading import Archive
from arenas.archives.restoring import changed_settings, is_blank, restore
from arenas.importing.later_work import among
from arenas.importing.options import check_options
from arenas.importing.planning import plan_import
from arenas.importing.remembering import memory_of
from arenas.importing.storing import store
from arenas.importing.summaries import Summary, printable, summarise, summarise_archive
from arenas.models.imports import Fingerprint, Import
from arenas.readers.isolation import read_isolated
from arenas.readers.records import File, Options, Reading, UnreadableError
from communities import audit
from communities.database import snapshot
from communities.founding import found_community
from communities.models import Community
from communities.permissions import Action, Actor
from communities.writing import writing
from ratings.history import without_cycle_collection
from ratings.jobs import Report, ignore_progress
from ratings.settling import settle
from ratings.staleness import Staleness

# How much of the time has passed when each step ends. Rating takes the rest.
READ, PLANNED, STORED = 0.15, 0.3, 0.45
WORTH_COLLECTING = 5_000_000  # bytes of files


class _AbandonedError(Exception):
    """Rolls the write back."""


class Importer:
    """`summary` is the preview, and after `commit` the report. An unsaved community is founded by `commit`."""

    def __init__(self, actor: Actor, files: Sequence[File], options: Options, report: Report = ignore_progress) -> None:
        actor.require(Action.ADMINISTER)
        check_options(options)
        self.actor, self.files, self.options, self.report = actor, files, options, report
        self._prepare()

    def commit(self, upload: Import | None = None) -> Import | None:
        """Store and rate all of it or, if the summary has errors, nothing. Waits for the ratings."""
        with suppress(_AbandonedError):
            with transaction.atomic(), without_cycle_collection():
                batch = self._write(upload)
            self.report(STORED)
            size, self.files = self._size(), ()
            _give_back_memory(size)
            settle(self.actor.community.pk, lambda done: self.report(STORED + (1 - STORED) * done))
            return batch
        return None

    def _prepare(self) -> None:
        community = self.actor.community
        with without_cycle_collection():
            readings = read_isolated(self.files, self.options, memory_of(community))
            self.report(READ)
            with snapshot():
                self._basis = _basis(community)
                self._archive = _whole_archive(readings, community)
                self._plan = plan_import(community, readings, self.options)
            self.summary: Summary = summarise(self._plan)
            if self._archive:
                self.summary |= summarise_archive(self._archive, self._plan)
                keep_timezone = bool(self.options.timezone)
                self.summary["settings"] = changed_settings(self._archive, community, keep_timezone=keep_timezone)
        self.report(PLANNED)

    def _size(self) -> int:
        return sum(len(content) for _name, content in self.files)

    def _write(self, upload: Import | None) -> Import | None:
        if not (community := self.actor.community).pk:
            settings = {name: getattr(community, name) for name in ("slug", "timezone", "is_public")}
            community = found_community(None, community.name, **settings)
            self.actor, self._basis = Actor.operator(community), _basis(community)
        with writing(community.pk) as write:
            if upload and not community.imports.filter(pk=upload.pk, state=Import.State.RUNNING).exists():
                raise _AbandonedError  # Done by another worker, or dropped.
            if _basis(community) != self._basis or self._has_lost_a_match():
                self._prepare()
            if self.summary["errors"]:
                raise _AbandonedError
            # `commit` settles: outside the transaction, and with progress.
            write.finisher(Staleness).is_part_of_settling = True
            if upload or self._archive or self._plan.additions or self._plan.updates:
                return self._store(upload or Import(community=community, user_id=self.actor.user_id))
        return None

    def _has_lost_a_match(self) -> bool:
        updated = self._plan.updates
        return bool(updated) and self.actor.community.matches.filter(id__in=among(updated)).count() < len(updated)

    def _store(self, batch: Import) -> Import:
        counts = self.summary["counts"]
        batch.title = title_of([name for name, _content in self.files])
        batch.state, batch.at, batch.options = Import.State.DONE, timezone.now(), asdict(self.options)
        batch.counts, batch.details = counts, self.summary | {"files": []}
        batch.choices = [each.choices for each in self._plan.readings if each.is_used and each.choices]
        if self._plan.players.names_someone_anonymised:
            batch.title, batch.options, batch.details = "", {}, {}
        batch.save()
        batch.files.all().delete()
        try:
            if self._archive:
                restore(self._archive, batch, keep_timezone=bool(self.options.timezone))
            else:
                store(self._plan, batch)
        except UnreadableError as error:
            self._plan.readings[0].refusal = error.problem
            self.summary = summarise(self._plan)
            raise _AbandonedError from None
        batch.save(update_fields=["created"])
        audit.log(self.actor, batch, "imported", after={name: counts[name] for name in ("added", "updated")})
        return batch


def title_of(names: Sequence[str]) -> str:
    return printable(", ".join(names))[:200]


def _give_back_memory(size: int) -> None:
    """Planners are in cycles with their caches, and the next step needs their memory."""
    if size > WORTH_COLLECTING:
        gc.collect()


def _whole_archive(readings: list[Reading], community: Community) -> Archive | None:
    """A lone archive is restored into a blank community. Otherwise it is a file of matches like any other."""
    if len(readings) == 1 and readings[0].archive and is_blank(community):
        return readings[0].archive
    for reading in readings:
        if reading.archive:
            reading.note(_("Only its matches are read. Arenas, rules and adjustments come only into a new community."))
            try:
                reading.archive.give_records(reading)
            except UnreadableError as error:
                reading.refusal, reading.records = error.problem, []
            reading.archive = None
    return None


def _basis(community: Community) -> list[Any]:
    """What a plan relies on. Matches that are recorded meanwhile do not spoil it."""
    if not community.pk:
        return []
    updatable = Fingerprint.objects.filter(batch__community=community, version__isnull=False, corrected=False)
    return [
        is_blank(community),
        *(
            list(rows.order_by("id"))
            for rows in (
                community.players.values_list("id", "name_key", "external_id"),
                community.player_aliases.values_list("id", "player_id"),
                community.games.values_list("id", "name_key", "low_wins"),
                community.game_aliases.values_list("id", "game_id"),
                community.imports.filter(state=Import.State.DONE).values_list("id"),
                updatable.filter(match__community=community).values_list("id"),
            )
        ),
    ]

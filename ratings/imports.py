"""Importing files: read and plan without the lock, store in one write, rate once."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.utils import timezone

from arenas.importing.options import check_options
from arenas.importing.planning import Plan, plan_import
from arenas.importing.storing import store
from arenas.importing.summaries import Summary, summarise
from arenas.models.imports import Fingerprint, Import
from arenas.readers.files import read_file
from arenas.readers.records import Options
from communities import audit
from communities.database import snapshot
from communities.models import Community
from communities.permissions import Action, Actor
from communities.writing import writing
from ratings.history import without_cycle_collection
from ratings.jobs import Report, ignore_progress

File = tuple[str, bytes]


class Importer:
    """`summary` is the preview, and once `commit` has run, the report. The community may still be unsaved."""

    def __init__(self, actor: Actor, files: Sequence[File], options: Options, report: Report = ignore_progress) -> None:
        actor.require(Action.ADMINISTER)
        check_options(options)
        self.actor, self.files, self.options, self.report = actor, files, options, report
        self._prepare()

    def commit(self, batch: Import | None = None) -> Import | None:
        """Store all of it, or with errors nothing. Ratings follow when the outermost write ends."""
        community = self.actor.community
        with writing(community.pk), without_cycle_collection():
            if _basis(community) != self._basis:
                self._prepare()
            counts = self.summary["counts"]
            if self.summary["errors"] or not (batch or counts["added"] or counts["updated"]):
                return None
            batch = batch or Import(community=community, user_id=self.actor.user_id)
            batch.title = ", ".join(dict.fromkeys(file["name"] for file in self.summary["files"]))[:200]
            batch.state, batch.at, batch.options = Import.State.DONE, timezone.now(), asdict(self.options)
            batch.counts, batch.details = counts, self.summary
            batch.save()
            store(self._plan, batch)
            del self._plan
            batch.save(update_fields=["created"])
            audit.log(self.actor, batch, "imported", after={name: counts[name] for name in ("added", "updated")})
        return batch

    def _prepare(self) -> None:
        community, readings = self.actor.community, []
        with without_cycle_collection():
            for number, (name, content) in enumerate(self.files, 1):
                readings += read_file(name, content, self.options)
                self.report(0.4 * number / len(self.files))
            with snapshot():
                self._basis = _basis(community)
                self._plan: Plan = plan_import(community, readings, self.options)
            self.summary: Summary = summarise(self._plan)
        self.report(0.7)


def _basis(community: Community) -> list[Any]:
    """What a plan relies on. Matches that are recorded meanwhile do not spoil it."""
    if not community.pk:
        return [[]] * 6
    updatable = Fingerprint.objects.filter(batch__community=community, version__isnull=False, corrected=False)
    return [
        list(rows.order_by("id"))
        for rows in (
            community.players.values_list("id", "name_key", "external_id"),
            community.player_aliases.values_list("id", "player_id"),
            community.games.values_list("id", "name_key", "low_wins"),
            community.game_aliases.values_list("id", "game_id"),
            community.imports.filter(state=Import.State.DONE).values_list("id"),
            updatable.filter(match__community=community).values_list("id"),
        )
    ]

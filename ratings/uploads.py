"""An import through the site or the API: upload, preview, confirm. The long steps are jobs."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from arenas.importing.options import check_options
from arenas.models.imports import Import, ImportFile
from arenas.readers.records import MOST_BYTES, Options
from communities.models import Role
from communities.permissions import Action, Actor
from communities.writing import writing
from ratings import jobs
from ratings.imports import Importer, title_of
from ratings.models import Job
from ratings.settling import settle

MOST_FILES = 100
MULTIPART_OVERHEAD = 1_000_000
MOST_WAITING = 5  # uploads of one community; a further one pushes out the oldest
READ_AT_ONCE = 100_000  # bytes; more are read by a worker

State = Import.State


def check_request(meta: Mapping[str, Any]) -> None:
    """Refuse by the declared length, before the body is read."""
    length = str(meta.get("CONTENT_LENGTH", ""))
    _check_size(int(length[:18]) - MULTIPART_OVERHEAD if length.isdecimal() else 0)


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        message = _("An upload has at most %(limit)d MB. Split it, or use the import_matches command.")
        raise ValidationError({"files": message % {"limit": MOST_BYTES // 1_000_000}})


def upload(actor: Actor, files: Sequence[UploadedFile], options: Options, *, confirmed: bool = False) -> Import:
    """Keep the files and preview them or, if `confirmed`, import them unless they have errors."""
    actor.require(Action.ADMINISTER)
    if not 0 < len(files) <= MOST_FILES:
        raise ValidationError({"files": _("Choose between 1 and %(limit)d files.") % {"limit": MOST_FILES}})
    _check_size(sum(file.size or 0 for file in files))
    check_options(options)
    names = [title_of([file.name or ""]) for file in files]
    packed = [zlib.compress(file.read(), 1) for file in files]
    with writing(actor.community.pk):
        waiting = actor.community.imports.filter(state__in=[State.READING, State.PREVIEW]).order_by("-id")
        Import.objects.filter(id__in=list(waiting.values_list("id", flat=True)[MOST_WAITING - 1 :])).delete()
        batch = Import.objects.create(
            community=actor.community, user_id=actor.user_id, state=State.PREVIEW, title=title_of(names)
        )
        for name, content in zip(names, packed, strict=True):
            ImportFile.objects.create(batch=batch, name=name, packed=content)
        batch.counts = {"bytes": sum(file.size or 0 for file in files)}
        batch.options = asdict(options)
        batch.save()
    return _start(actor, batch, State.RUNNING) if confirmed else preview(actor, batch, options)


def preview(actor: Actor, batch: Import, options: Options) -> Import:
    """Read the files again, with other options."""
    check_options(options)
    return _start(actor, batch, State.READING, options)


def confirm(actor: Actor, batch: Import) -> Import:
    if batch.state in (State.RUNNING, State.DONE) and not has_failed(batch):
        return batch  # a double click
    if batch.details.get("errors"):
        raise ValidationError(_("Settle the preview's errors first."))
    return _start(actor, batch, State.RUNNING)


def discard(actor: Actor, batch: Import) -> None:
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        if not actor.community.imports.filter(pk=batch.pk, state__in=Import.PENDING).delete()[0]:
            raise ValidationError(_("This import has been made. Undo it instead."))


def progress_of(batch: Import) -> float | None:
    """From 0 to 1 while a worker has yet to finish reading, storing or rating it."""
    if batch.state in (State.PREVIEW, State.UNDONE) or not batch.job_id:
        return None
    return _unfinished(batch).values_list("progress", flat=True).first()


def has_failed(batch: Import) -> bool:
    """Whether its job ended without a result. The files are still there for another try."""
    is_at_work = batch.state in (State.READING, State.RUNNING)
    return is_at_work and not _unfinished(batch).exists() and _unchanged(batch).exists()


def work(community_id: int, report: jobs.Report, import_id: int, language: str, bot: str) -> None:
    """The job. Run again after a crash, it finds the import made, and only finishes the ratings."""
    batch = Import.objects.filter(pk=import_id, state__in=[State.READING, State.RUNNING]).first()
    if batch is None:
        settle(community_id, report)
        return
    actor = Actor(batch.community, Role.ADMIN, batch.user_id, bot=bot)
    files = [(file.name, zlib.decompress(file.packed)) for file in batch.files.order_by("id")]
    unchanged = _unchanged(batch)
    with translation.override(language):
        importer = Importer(actor, files, Options(**batch.options), report)
        if batch.state == State.READING or not importer.commit(batch):
            counts = importer.summary["counts"] | {"bytes": sum(len(content) for _name, content in files)}
            unchanged.update(state=State.PREVIEW, details=importer.summary, counts=counts)


def _start(actor: Actor, batch: Import, state: str, options: Options | None = None) -> Import:
    actor.require(Action.ADMINISTER)
    arguments = {"import_id": batch.pk, "language": translation.get_language(), "bot": actor.bot}
    with writing(actor.community.pk):
        batch = actor.community.imports.get(pk=batch.pk)
        if batch.state != State.PREVIEW and not has_failed(batch):
            raise ValidationError(_("This import is not awaiting confirmation."))
        is_quick = state == State.READING and batch.counts["bytes"] <= READ_AT_ONCE
        batch.state, batch.at, batch.user_id = state, timezone.now(), actor.user_id
        batch.options = asdict(options) if options else batch.options
        batch.job_id = None if is_quick else jobs.enqueue(actor.community.pk, f"{__name__}.work", **arguments).pk
        batch.save()
    if is_quick:
        work(actor.community.pk, jobs.ignore_progress, **arguments)  # type: ignore[arg-type]
        batch.refresh_from_db()
    return batch


def _unchanged(batch: Import) -> QuerySet[Import]:
    return Import.objects.filter(pk=batch.pk, state=batch.state, at=batch.at)


def _unfinished(batch: Import) -> QuerySet[Job]:
    return Job.objects.filter(id=batch.job_id or 0, finished_at=None)

"""An import through the site or the API: upload, preview, confirm. Files are read only in jobs."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from io import BytesIO

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from arenas.importing.options import check_options
from arenas.models.imports import Import, ImportFile
from arenas.readers import limits
from arenas.readers.records import File, Options
from communities.database import snapshot
from communities.models import Role
from communities.permissions import Action, Actor
from communities.writing import writing
from ratings import jobs
from ratings.imports import Importer, title_of
from ratings.models import Job
from ratings.settling import settle

MOST_WAITING = 5  # uploads of one community; a further one pushes out the oldest
PART_BYTES = 1_000_000

State = Import.State


def upload(actor: Actor, files: Sequence[UploadedFile], options: Options, *, confirmed: bool = False) -> Import:
    """Keep the files and have them previewed or, if `confirmed`, imported unless they have errors."""
    actor.require(Action.ADMINISTER)
    if not 0 < len(files) <= limits.MAX_FILES:
        raise ValidationError({"files": _("Choose between 1 and %(limit)d files.") % {"limit": limits.MAX_FILES}})
    size = sum(file.size or 0 for file in files)
    if size > limits.MAX_BYTES:
        message = _("An upload has at most %(limit)d MB. Split it, or use the import_matches command.")
        raise ValidationError({"files": message % {"limit": limits.MAX_BYTES // 1_000_000}})
    check_options(options)
    parts = [part for file in files for part in _packed(file)]
    with writing(actor.community.pk):
        waiting = actor.community.imports.filter(state__in=[State.READING, State.PREVIEW]).order_by("-id")
        Import.objects.filter(id__in=list(waiting.values_list("id", flat=True)[MOST_WAITING - 1 :])).delete()
        title = title_of([file.name or "" for file in files])
        batch = actor.community.imports.create(state=State.PREVIEW, title=title, counts={"bytes": size})
        for part in parts:
            part.batch = batch
            part.save()
        return _start(actor, batch, State.RUNNING if confirmed else State.READING, options)


def _packed(file: UploadedFile) -> Iterator[ImportFile]:
    """In parts, as a database's driver copies each value several times."""
    file.seek(0)
    for offset in range(0, file.size or 1, PART_BYTES):
        yield ImportFile(
            name=title_of([file.name or ""]), offset=offset, packed=zlib.compress(file.read(PART_BYTES), 1)
        )


def _unpacked(batch: Import) -> list[File]:
    files: list[tuple[str, BytesIO]] = []
    with snapshot():
        for part in batch.files.order_by("id").iterator(1):
            if not part.offset:
                files.append((part.name, BytesIO()))
            files[-1][1].write(zlib.decompress(part.packed))
    return [(name, content.getvalue()) for name, content in files]


def preview(actor: Actor, batch: Import, options: Options) -> Import:
    """Read the files again, with other options."""
    check_options(options)
    return _start(actor, batch, State.READING, options)


def confirm(actor: Actor, batch: Import) -> Import:
    if batch.state in (State.RUNNING, State.DONE) and not has_failed(batch):
        return batch  # a double click
    if batch.state == State.PREVIEW and batch.details.get("errors"):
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
    unchanged = _unchanged(batch)
    if not (files := _unpacked(batch)):
        return  # discarded meanwhile
    with translation.override(language):
        importer = Importer(actor, files, Options(**batch.options), report)
        if batch.state == State.READING or not importer.commit(batch):
            counts = importer.summary["counts"] | {"bytes": batch.counts["bytes"]}
            unchanged.update(state=State.PREVIEW, details=importer.summary, counts=counts)


def _start(actor: Actor, batch: Import, state: str, options: Options | None = None) -> Import:
    actor.require(Action.ADMINISTER)
    arguments = {"import_id": batch.pk, "language": translation.get_language(), "bot": actor.bot}
    with writing(actor.community.pk):
        batch = actor.community.imports.get(pk=batch.pk)
        if batch.state not in (State.READING, State.PREVIEW) and not has_failed(batch):
            raise ValidationError(_("This import is not awaiting confirmation."))
        batch.state, batch.at, batch.user_id = state, timezone.now(), actor.user_id
        batch.options = asdict(options) if options else batch.options
        batch.job_id = jobs.enqueue(actor.community.pk, f"{__name__}.work", **arguments).pk
        batch.save()
    return batch


def _unchanged(batch: Import) -> QuerySet[Import]:
    return Import.objects.filter(pk=batch.pk, state=batch.state, at=batch.at)


def _unfinished(batch: Import) -> QuerySet[Job]:
    return Job.objects.filter(id=batch.job_id or 0, finished_at=None)

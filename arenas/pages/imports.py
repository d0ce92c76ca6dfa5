"""Importing from the site: upload, preview, progress, report and undo."""

from datetime import datetime
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from arenas.importing.later_work import LaterWork
from arenas.importing.undoing import undo_import
from arenas.models.imports import Import
from arenas.pages.import_forms import PreviewForm
from arenas.readers.limits import MAX_BYTES, MAX_MATCHES
from arenas.readers.records import Options
from communities.pages.access import community_page, page
from communities.permissions import Action, Actor
from ratings import uploads

ERRORS_SHOWN = 200


@community_page(Action.ADMINISTER)
def start(request: HttpRequest, actor: Actor) -> HttpResponse:
    error = None
    if request.method == "POST":
        try:
            return redirect(uploads.upload(actor, request.FILES.getlist("files"), Options()))
        except ValidationError as refusal:
            error = refusal.messages[0]
    imports = actor.community.imports.select_related("user").defer("details", "options", "created").order_by("-id")
    return page(
        request,
        actor,
        "transfer/import.html",
        status=400 if error else 200,
        error=error,
        imports=Paginator(imports, 20).get_page(request.GET.get("page")),
        limits={"bytes": MAX_BYTES, "megabytes": MAX_BYTES // 1_000_000, "matches": MAX_MATCHES},
    )


@community_page(Action.ADMINISTER)
def detail(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    batch = actor.community.imports.get(pk=pk)
    has_failed = uploads.has_failed(batch)
    if batch.state == Import.State.PREVIEW or has_failed:
        return _preview(request, actor, batch, has_failed)
    if request.method == "POST":
        return redirect(batch)
    done = uploads.progress_of(batch)
    if done is not None or batch.state in Import.PENDING:
        return page(request, actor, "transfer/progress.html", batch=batch, progress=done or 0)
    return page(request, actor, "transfer/report.html", batch=batch, **_shown(batch))


@require_safe
@community_page(Action.ADMINISTER)
def progress(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """Polled by the progress page, which it reloads at the end."""
    batch = actor.community.imports.defer("details").filter(pk=pk).first()
    if batch is None or (done := uploads.progress_of(batch)) is None:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return page(request, actor, "transfer/parts/progress.html", batch=batch, progress=done)


@require_POST
@community_page(Action.ADMINISTER)
def discard(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    batch = actor.community.imports.get(pk=pk)
    try:
        uploads.discard(actor, batch)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect(batch)
    messages.success(request, _("The upload is deleted. Nothing was imported."))
    return redirect("import", actor.community.slug)


@community_page(Action.ADMINISTER)
def undo(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    batch = actor.community.imports.get(pk=pk)
    if request.method == "POST":
        try:
            undo_import(actor, batch)
            messages.success(request, _("The import is undone."))
        except ValidationError as error:
            messages.error(request, error.messages[0])
    elif batch.state == Import.State.DONE:
        return page(request, actor, "transfer/undo.html", batch=batch, later=LaterWork(batch))
    return redirect(batch)


def _preview(request: HttpRequest, actor: Actor, batch: Import, has_failed: bool) -> HttpResponse:
    is_posted = request.method == "POST"
    if is_posted and request.POST.get("seen") != batch.at.isoformat():
        messages.warning(request, _("The preview has changed since you opened it. Look at it again."))
        return redirect(batch)
    form = PreviewForm(batch, request.POST if is_posted else None)
    if form.is_valid():
        try:
            _proceed(request, actor, batch, form.options)
        except ValidationError as error:
            messages.error(request, error.messages[0])
        return redirect(batch)
    context = {"batch": batch, "form": form, "has_failed": has_failed, **_shown(batch)}
    return page(request, actor, "transfer/preview.html", status=400 if is_posted else 200, **context)


def _proceed(request: HttpRequest, actor: Actor, batch: Import, options: Options) -> None:
    """Only what has been previewed is imported."""
    if "confirm" in request.POST and options == Options(**batch.options):
        uploads.confirm(actor, batch)
        return
    uploads.preview(actor, batch, options)
    if "confirm" in request.POST:
        messages.info(request, _("You changed something, so here is the new preview. Confirm it to import."))


def _shown(batch: Import) -> dict[str, Any]:
    summary = batch.details
    errors = summary.get("errors", [])
    return {
        "summary": summary,
        "counts": batch.counts,
        "errors": errors[:ERRORS_SHOWN],
        "more_errors": max(len(errors) - ERRORS_SHOWN, 0),
        "first_matches": list(map(_dated, summary.get("first_matches", ()))),
        "edits": [
            edit | {"stored": _dated(edit["stored"]), "file": _dated(edit["file"])} for edit in summary.get("edits", ())
        ],
    }


def _dated(match: dict[str, Any]) -> dict[str, Any]:
    return match | {"played_at": datetime.fromisoformat(match["played_at"])}

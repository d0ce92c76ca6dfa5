"""The pages that record, correct and delete a match. The form's script gets the same answers as JSON."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from arenas.matches import require_may_change
from arenas.models import Match
from arenas.pages.match_lines import match_line
from arenas.pages.recording_scripts import tournament_offer
from arenas.pages.sheet_fields import opening_sheet, read_sheet, shown_lines
from arenas.questions import Question
from arenas.recording import correct_match, delete_seen_match, record_sheet, version_of
from arenas.sheets import ANONYMOUS, Line, Sheet, as_id
from arenas.suggestions import Suggestions, suggestions_for
from communities.pages.access import community_page, page
from communities.permissions import Action, Actor

BLANK_LINES = 4
LONGEST_WAIT = timedelta(days=36_500)
PLACED_ERRORS = "game", "results", "played_at", "tournament"


@community_page(Action.RECORD)
def record(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method != "POST" and "blank" in request.GET:
        # What a device keeps for when it may no longer keep the community's names.
        return _form(request, actor, Sheet(), suggestions=Suggestions([], {}, []), tournaments=[], is_nameless=True)
    if request.method != "POST":
        suggestions = suggestions_for(actor)
        return _form(request, actor, opening_sheet(actor, request.GET, suggestions), suggestions=suggestions)

    def save(sheet: Sheet) -> int:
        # A phone's clock may be wrong, but it can still tell how long a result has waited.
        waited = min(as_id(request.POST.get("waited_ms", "")) or 0, LONGEST_WAIT // timedelta(milliseconds=1))
        return record_sheet(
            actor,
            sheet,
            request.POST.get("key") or secrets.token_hex(16),
            entered_at=timezone.now() - timedelta(milliseconds=waited) if waited else None,
            confirmed=request.POST.getlist("confirmed"),
            rematch_of=as_id(request.GET.get("rematch", "")),
            table_id=as_id(request.POST.get("table", "")),
        )

    return _submit(request, actor, save)


@community_page(Action.RECORD)
def edit(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    if request.method != "POST":
        match = _changeable(actor, pk)
        return _form(request, actor, Sheet.of(match, actor.community.zone), editing=pk, version=version_of(match))

    def save(sheet: Sheet) -> int:
        correct_match(actor, Match(pk=pk), sheet, request.POST.get("version", ""), request.POST.getlist("confirmed"))
        return pk

    return _submit(request, actor, save, editing=pk, version=request.POST.get("version", ""))


@community_page(Action.RECORD)
def delete(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    log = f"{reverse('audit', args=[actor.community.slug])}?match={pk}"
    question = None
    if request.method == "POST":
        try:
            delete_seen_match(actor, Match(pk=pk), request.POST.get("version", ""))
        except Question as asked:
            question = asked
        except ValidationError as error:
            messages.info(request, error.messages[0])
            return redirect(log)
        else:
            messages.success(request, _("The match is deleted."))
            return redirect(log)
    match = _changeable(actor, pk)
    line, version = match_line(match), version_of(match)
    return page(request, actor, "recording/delete.html", match=match, line=line, version=version, question=question)


def _changeable(actor: Actor, pk: int) -> Match:
    match = get_object_or_404(actor.community.matches.select_related("game").prefetch_related("results"), pk=pk)
    require_may_change(actor, match)
    return match


def _submit(request: HttpRequest, actor: Actor, save: Callable[[Sheet], int], **context: Any) -> HttpResponse:
    sheet = read_sheet(request.POST)
    if _rearranged(sheet, request):
        return _form(request, actor, sheet, **context)
    is_script = request.headers.get("Accept") == "application/json"
    answer: dict[str, Any]
    status = 200
    try:
        if request.POST.get("author", str(actor.user_id)) != str(actor.user_id):
            raise PermissionDenied(_("This result was entered under another account."))
        url = _destination(request, actor, save(sheet))
        return JsonResponse({"url": url}) if is_script else redirect(url)
    except Question as question:
        answer = {"question": _asked(question)}
    except ValidationError as error:
        answer = {"errors": ValidationError(error.update_error_dict({})).message_dict}
    except PermissionDenied as denial:
        status, answer = 403, {"errors": {NON_FIELD_ERRORS: [str(denial)]}}
    if is_script:
        return JsonResponse(answer, status=status)
    return _form(request, actor, sheet, status=status, **answer, **context)


def _rearranged(sheet: Sheet, request: HttpRequest) -> bool:
    """Without a script, the buttons that add and remove seats post the form."""
    if (number := as_id(request.POST.get("remove", ""))) is not None:
        del sheet.lines[number : number + 1]
    elif request.POST.get("add") == ANONYMOUS:
        sheet.lines.append(Line(ANONYMOUS))
    return "remove" in request.POST or "add" in request.POST


def _destination(request: HttpRequest, actor: Actor, match_id: int) -> str:
    wanted = request.GET.get("next", "")
    is_local = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_local else reverse("match", args=[actor.community.slug, match_id])


def _asked(question: Question) -> dict[str, str]:
    line = match_line(question.match) if question.match else ""
    other = dict(zip(("other_token", "other_answer"), question.other, strict=True))
    return {"token": question.token, "text": question.text, "answer": question.answer, "match": line, **other}


def _form(
    request: HttpRequest,
    actor: Actor,
    sheet: Sheet,
    *,
    suggestions: Suggestions | None = None,
    errors: dict[str, list[str]] | None = None,
    **context: Any,
) -> HttpResponse:
    errors = errors or {}
    games, modes, players = suggestions or suggestions_for(actor)
    if (game_id := as_id(sheet.game)) and all(game.pk != game_id for game in games):
        games = [*actor.community.games.filter(id=game_id), *games]
    return page(
        request,
        actor,
        "recording/form.html",
        sheet=sheet,
        lines=shown_lines(actor, sheet, errors),
        blank_lines=range(len(sheet.lines), len(sheet.lines) + BLANK_LINES),
        games=[(str(game.pk), game, modes.get(game.pk, "")) for game in games],
        players=players,
        errors=errors,
        general_errors=[text for key in errors if key.split(".")[0] not in PLACED_ERRORS for text in errors[key]],
        key=request.POST.get("key") or secrets.token_hex(16),
        confirmed=request.POST.getlist("confirmed"),
        **tournament_offer(actor, sheet, is_new="editing" not in context) | context,
    )

"""An arena's rules: change them, see the effect first, and go back."""

import hashlib
import json
from itertools import pairwise

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from arenas.configuring import rule_changes, set_rulebook
from arenas.models import Arena
from arenas.rulebooks import Rulebook, changed, default_rulebook, rulebook_of
from arenas.sheets import as_id
from communities.pages.access import community_page, page
from communities.permissions import Action, Actor
from communities.writing import writing
from ratings.pages.rule_summaries import differences, version_differences
from ratings.pages.rules_form import RulesForm
from ratings.previews import preview
from ratings.settling import settling_progress
from ratings.systems import SYSTEMS

PREVIEW_ROWS = 100


@community_page(Action.ADMINISTER)
def settings(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    """The query holds the proposal, so a preview can be linked to; posting to the same address saves it."""
    chosen = actor.community.arenas.get(slug=arena)
    rulebook = rulebook_of(chosen)
    form = RulesForm(chosen, rulebook, request.GET)
    proposal = _proposal(request, chosen, rulebook, form) if "preview" in request.GET else None
    if proposal and request.method == "POST":
        if _save(actor, chosen, proposal, request.POST.get("basis", "")):
            messages.success(request, _("The rules are saved."))
            return redirect("arena-versions", actor.community.slug, chosen.slug)
        messages.warning(request, _("Someone changed these rules meanwhile. Check the new preview, then save again."))
    context: dict = {"arena": chosen, "form": form, "systems": SYSTEMS.values(), "in_force": rulebook.system}
    if proposal == rulebook:
        messages.info(request, _("These are the rules already in force."))
    elif proposal:
        context |= _preview(chosen, rulebook, proposal)
    return page(request, actor, "ratings/rules/settings.html", **context)


@community_page(Action.ADMINISTER)
def versions(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    chosen = actor.community.arenas.get(slug=arena)
    rulebook = rulebook_of(chosen)
    steps = pairwise(default_rulebook(chosen.kind, chosen.system).versions + rulebook.versions)
    stored = {row.effective_from: row for row in chosen.versions.select_related("author")}
    changes = Paginator(rule_changes(chosen), 20).get_page(request.GET.get("page"))
    return page(
        request,
        actor,
        "ratings/rules/versions.html",
        arena=chosen,
        system=SYSTEMS[chosen.system],
        versions=[(stored.get(new.effective_from), version_differences(chosen.system, old, new)) for old, new in steps],
        changes_page=changes,
        changes=[
            (each, differences(Rulebook.from_json(each.before), Rulebook.from_json(each.after))) for each in changes
        ],
        **_progress(chosen),
    )


@community_page(Action.ADMINISTER)
def progress(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    chosen = actor.community.arenas.get(slug=arena)
    return page(request, actor, "ratings/rules/progress.html", arena=chosen, was_settling=True, **_progress(chosen))


def _progress(arena: Arena) -> dict:
    settling = arena.stale_marks.exists()
    return {"settling": settling, "progress": round(100 * settling_progress(arena.community_id)) if settling else 0}


def _proposal(request: HttpRequest, arena: Arena, rulebook: Rulebook, form: RulesForm) -> Rulebook | None:
    if "revert" in request.GET:
        return Rulebook.from_json(rule_changes(arena).get(pk=as_id(request.GET.get("revert", "")) or 0).before)
    if "remove" in request.GET:
        since = arena.versions.get(pk=as_id(request.GET.get("remove", "")) or 0).effective_from
        return rulebook.without(since) if since else rulebook
    try:
        return changed(rulebook, arena.kind, form.change()) if form.is_valid() else None
    except ValidationError as error:
        form.add_refusals(error.message_dict)
        return None


def _preview(arena: Arena, rulebook: Rulebook, proposal: Rulebook) -> dict:
    shown = preview(arena, proposal)
    return {
        "basis": _digest(rulebook),
        "differences": differences(rulebook, proposal),
        "today": shown.today.rows[:PREVIEW_ROWS],
        "result": shown.rows[:PREVIEW_ROWS],
        "players": len(shown.rows),
        "movers": sum(bool(row.places_gained) for row in shown.rows),
        "league_changers": [row for row in shown.rows if row.changes_league],
        "most_rows": PREVIEW_ROWS,
    }


def _save(actor: Actor, arena: Arena, proposal: Rulebook, basis: str) -> bool:
    """Only if the rules are still those that were previewed."""
    with writing(actor.community.pk):
        arena.refresh_from_db()
        if _digest(rulebook_of(arena)) != basis:
            return False
        set_rulebook(actor, arena, proposal)
    return True


def _digest(rulebook: Rulebook) -> str:
    return hashlib.sha256(json.dumps(rulebook.as_json(), sort_keys=True).encode()).hexdigest()

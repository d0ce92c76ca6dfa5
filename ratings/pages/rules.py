"""An arena's rules: change them, see the effect first, and go back."""

import hashlib
import json
from itertools import pairwise

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from arenas.configuring import rule_changes, set_rulebook
from arenas.models import Arena
from arenas.rulebooks import Rulebook, changed, default_rulebook, reverted, rulebook_of
from arenas.sheets import as_id
from communities.pages.access import community_page, page
from communities.pages.editing import under_write_lock
from communities.permissions import Action, Actor
from ratings.models import Job
from ratings.pages.rule_summaries import differences, version_differences
from ratings.pages.rules_form import RulesForm, edits_in
from ratings.previews import preview_or_job
from ratings.settling import settling_progress
from ratings.systems import SYSTEMS

PREVIEW_ROWS = 100


@community_page(Action.ADMINISTER)
@under_write_lock
def settings(request: HttpRequest, actor: Actor, arena: str) -> HttpResponse:
    """The query holds the proposal, so a preview can be linked to. A POST saves it, or leads to a new preview."""
    chosen = actor.community.arenas.get(slug=arena)
    rulebook = rulebook_of(chosen)
    query = edits_in(request.POST) if "system" in request.POST else request.GET
    form = RulesForm(chosen, rulebook, query)
    proposal = _proposal(chosen, rulebook, form, query) if "preview" in query else None
    if request.method == "POST":
        basis = request.POST.get("basis")
        if basis and proposal and basis == _basis(rulebook, proposal):
            set_rulebook(actor, chosen, proposal)
            messages.success(request, _("The rules are saved."))
            return redirect("arena-versions", actor.community.slug, chosen.slug)
        if basis and proposal != rulebook:
            messages.warning(request, _why_not_saved(basis, rulebook))
        return redirect(f"{request.path}?{query.urlencode()}")
    context: dict = {"arena": chosen, "form": form, "systems": SYSTEMS.values(), "in_force": rulebook.system}
    if proposal == rulebook and form.unchanged_values:
        messages.info(request, _("Nothing is changed. Edit a value, or tick one under “Also apply”."))
    elif proposal == rulebook:
        messages.info(request, _("These are the rules already in force."))
    elif proposal:
        context |= _preview(chosen, rulebook, proposal) | {"goes_back": "revert" in query or "remove" in query}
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


def _proposal(arena: Arena, rulebook: Rulebook, form: RulesForm, query: QueryDict) -> Rulebook | None:
    if "revert" in query:
        return Rulebook.from_json(rule_changes(arena).get(pk=as_id(query.get("revert", "")) or 0).before)
    try:
        if "remove" in query:
            # From an old tab, the version may be gone already.
            version = arena.versions.filter(pk=as_id(query.get("remove", "")) or 0).first()
            since = version.effective_from if version else None
            return reverted(rulebook, arena.kind, since) if since else rulebook
        return changed(rulebook, arena.kind, form.change()) if form.is_valid() else None
    except ValidationError as error:
        form.add_refusals(error.message_dict)
        return None


def _preview(arena: Arena, rulebook: Rulebook, proposal: Rulebook) -> dict:
    shown = preview_or_job(arena, proposal)
    proposed = {"is_proposed": True, "differences": differences(rulebook, proposal)}
    if isinstance(shown, Job):
        return proposed | {"job": shown}
    return proposed | {
        "basis": _basis(rulebook, proposal),
        "today": shown.today.rows[:PREVIEW_ROWS],
        "result": shown.rows[:PREVIEW_ROWS],
        "players": len(shown.rows),
        "movers": sum(bool(row.places_gained) for row in shown.rows),
        "league_changers": [row for row in shown.rows if row.changes_league],
        "most_rows": PREVIEW_ROWS,
    }


def _basis(rulebook: Rulebook, proposal: Rulebook) -> str:
    """What a preview stood on. Rules are saved only while it is the same."""
    return f"{_digest(rulebook)}:{_digest(proposal)}"


def _why_not_saved(basis: str, rulebook: Rulebook) -> str:
    if basis.startswith(_digest(rulebook)):
        return _("Not saved yet: you changed the form after the preview. Check the new preview, then save again.")
    return _("Someone changed these rules meanwhile. Check the new preview, then save again.")


def _digest(rulebook: Rulebook) -> str:
    return hashlib.sha256(json.dumps(rulebook.as_json(), sort_keys=True).encode()).hexdigest()

"""An arena's rating quality, and the search for better rules: at once when that is quick, else as a job."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from arenas.models import Arena
from communities.database import snapshot
from communities.permissions import Action, Actor
from ratings import jobs
from ratings.definitions import definition_of
from ratings.engine.instants import to_instant
from ratings.engine.predictions import COIN_TOSS
from ratings.engine.search import Trial
from ratings.fingerprints import history_basis, rules_fingerprint, still_holds
from ratings.history import TooLongError, read_history, without_cycle_collection
from ratings.models import Job

EVALUATE = "ratings.quality.evaluate_in_background"
MAX_ENTRIES_AT_ONCE = 1000

VERDICTS = {
    "good": gettext_lazy("The ratings predict results clearly better than chance."),
    "slight": gettext_lazy(
        "The ratings predict a little better than chance: luck decides a lot, or the rules fit loosely."
    ),
    "too_sure": gettext_lazy("The ratings pick the right favourite more often than not, but are too sure of it."),
    "chance": gettext_lazy("No better than chance: the players are evenly matched, or this game may be mostly luck."),
    "worse": gettext_lazy("Worse than chance: the ratings are chasing luck, so fewer points at stake may help."),
    "too_few": gettext_lazy("Too few matches to tell."),
}


@dataclass
class Findings:
    """The latest of what is known about an arena's present rules and history."""

    quality: dict[str, Any] | None
    search: dict[str, Any] | None  # an evaluation with a `suggestion`
    is_live: bool  # measured just now, not by a job
    running: Job | None
    failed: bool


def evaluate(
    arena: Arena, *, suggest: bool, report: jobs.Report = jobs.ignore_progress, max_entries: int | None = None
) -> dict[str, Any]:
    now = to_instant(timezone.now())
    with snapshot(), without_cycle_collection():
        definition = definition_of(arena)
        history = read_history(arena.community_id, {arena.pk: definition}, max_entries=max_entries)
        trial = Trial(definition, history.contests_in(definition.scope), history.grants[arena.pk], now)
        basis = history_basis(arena.pk, trial.contests[-1].at if trial.contests else now)
    record = trial.judge()
    return {
        "arena": arena.slug,
        "system": definition.system.key,
        "fingerprint": rules_fingerprint(definition),
        "basis": basis,
        "measured_at": timezone.now().isoformat().replace("+00:00", "Z"),
        "matches": len(trial.contests),
        "matches_judged": len(record.losses),
        "coin_toss_log_loss": COIN_TOSS,
        **record.as_json(),
        "suggestion": trial.suggest(record, report) if suggest else None,
    }


def in_words(evaluation: dict[str, Any]) -> dict[str, Any]:
    """An evaluation as scripts get it, with its verdict as a sentence in the reader's language."""
    shown = {name: value for name, value in evaluation.items() if name not in ("fingerprint", "basis")}
    return shown | {"summary": str(VERDICTS[evaluation["verdict"]])}


def evaluate_in_background(community_id: int, report: jobs.Report, arena_id: int, suggest: bool) -> Any:
    arena = Arena.objects.filter(community=community_id, pk=arena_id).first()
    return arena and evaluate(arena, suggest=suggest, report=report)


def start_evaluation(actor: Actor, arena: Arena, *, suggest: bool) -> Job:
    """Asking again while the same work is waiting adds none."""
    actor.require(Action.ADMINISTER)
    waiting = jobs.of_arena(arena, EVALUATE).filter(finished_at=None)
    same = (waiting.filter(arguments__suggest=True) if suggest else waiting).first()
    return same or jobs.enqueue(arena.community_id, EVALUATE, arena_id=arena.pk, suggest=suggest)


def findings_on(actor: Actor, arena: Arena) -> Findings:
    """A long history that has not been measured under the present rules is set going."""
    actor.require(Action.ADMINISTER)
    latest = jobs.of_arena(arena, EVALUATE).first()
    # What was measured under other rules says nothing of these.
    stored = jobs.of_arena(arena, EVALUATE).filter(result__fingerprint=rules_fingerprint(definition_of(arena)))
    quality: dict[str, Any] | None
    try:
        quality, is_live = evaluate(arena, suggest=False, max_entries=MAX_ENTRIES_AT_ONCE), True
    except TooLongError:
        quality, is_live = _latest_result(arena, stored), False
        if quality is None and not (latest and latest.failed):
            latest = start_evaluation(actor, arena, suggest=False)
    return Findings(
        quality,
        _latest_result(arena, stored.filter(arguments__suggest=True)),
        is_live,
        latest if latest and not latest.finished_at else None,
        bool(latest and latest.failed),
    )


def _latest_result(arena: Arena, finished: QuerySet[Job]) -> dict[str, Any] | None:
    """None once a match that it rested on has been corrected or removed."""
    result = finished.values_list("result", flat=True).first()
    return result if result and still_holds(arena.pk, result.get("basis")) else None

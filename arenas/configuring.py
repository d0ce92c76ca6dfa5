"""What admins do to arenas: open, change and delete them, and change their rules."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arenas.limits import check_arenas
from arenas.models import Arena, Match, Tournament
from arenas.rulebooks import Rulebook, RuleChange, changed, default_rulebook, reverted, rulebook_of, store_rulebook
from arenas.seasons import begin_series, refuse_second_series, rename_series
from arenas.slugs import free_arena_slug
from communities import audit
from communities.models import AuditEntry
from communities.names import clean_name
from communities.permissions import Action, Actor
from communities.times import EARLIEST, LATEST, in_range
from communities.writing import writing

Kind = Arena.Kind
_DATED = {"name", "starts_at", "ends_at", "min_matches"}
DETAILS: dict[str, set[str]] = {
    Kind.MAIN: set(),
    Kind.GAME: set(),
    Kind.TOURNAMENT: _DATED,
    Kind.SEASON: _DATED | {"repeat"},
    Kind.CUSTOM: _DATED | {"games", "min_sides", "max_sides"},
}


def create_arena(actor: Actor, kind: str, rules: RuleChange | None = None, **details: Any) -> Arena:
    """Open a tournament, season or custom arena; it rates the matches already recorded.

    `details` are those that `DETAILS` lists for the kind, with `games` as ids.
    """
    actor.require(Action.ADMINISTER)
    if not DETAILS.get(kind):
        raise ValidationError({"kind": _("Choose one of: %(choices)s.") % {"choices": "tournament, season, custom"}})
    rules = rules or RuleChange()
    rulebook = changed(default_rulebook(kind), kind, RuleChange(rules.system, rules.parameters, rules.leagues))
    with writing(actor.community.pk):
        arena = Arena(community=actor.community, kind=kind, system=rulebook.system)
        _save_details(arena, {"name": "", **details})
        if kind == Kind.TOURNAMENT:
            Tournament.objects.create(community=actor.community, arena=arena)
        store_rulebook(arena, rulebook, actor.user_id)
        audit.log(actor, arena, "created", after={"name": arena.name})
    return arena


def update_arena(actor: Actor, arena: Arena, **details: Any) -> Arena:
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        arena.refresh_from_db()
        before = _details_of(arena)
        _save_details(arena, details)
        if (after := _details_of(arena)) != before:
            audit.log(actor, arena, "changed", before=before, after=after)
    return arena


def delete_arena(actor: Actor, arena: Arena) -> None:
    """Its matches stay."""
    actor.require(Action.ADMINISTER)
    if not DETAILS[arena.kind]:
        raise ValidationError({"kind": _("The main arena and a game's arena cannot be deleted.")})
    with writing(actor.community.pk):
        audit.log(actor, arena, "deleted", before={"name": arena.name})
        arena.delete()


def proposed_rulebook(arena: Arena, change: RuleChange) -> Rulebook:
    return changed(rulebook_of(arena), arena.kind, change)


def change_rules(actor: Actor, arena: Arena, change: RuleChange) -> None:
    with writing(actor.community.pk):
        arena.refresh_from_db()
        set_rulebook(actor, arena, proposed_rulebook(arena, change))


def remove_version(actor: Actor, arena: Arena, effective_from: datetime | None) -> None:
    """Revert a dated version: what it changed goes back to the version before."""
    if effective_from is None:
        raise ValidationError({"effective_from": _("The first version cannot be removed, only changed.")})
    with writing(actor.community.pk):
        arena.refresh_from_db()
        set_rulebook(actor, arena, reverted(rulebook_of(arena), arena.kind, effective_from))


def rule_changes(arena: Arena) -> QuerySet[AuditEntry]:
    """The audit entries of this arena's rule changes, newest first. Each holds the whole rulebook before and after."""
    entries = AuditEntry.objects.filter(community=arena.community_id, subject="arena", subject_id=arena.pk)
    return entries.filter(verb="rules changed").select_related("user").order_by("-id")


def revert_rules(actor: Actor, arena: Arena, entry: AuditEntry) -> None:
    """Go back to the rules as they were before one of `rule_changes`."""
    set_rulebook(actor, arena, Rulebook.from_json(entry.before or {}))


def set_rulebook(actor: Actor, arena: Arena, rulebook: Rulebook) -> None:
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        arena.refresh_from_db()
        before = rulebook_of(arena)
        if rulebook != before:
            store_rulebook(arena, rulebook, actor.user_id)
            audit.log(actor, arena, "rules changed", before=before.as_json(), after=rulebook.as_json())


def _details_of(arena: Arena) -> dict[str, Any]:
    return {
        name: sorted(arena.games.values_list("id", flat=True)) if name == "games" else getattr(arena, name)
        for name in sorted(DETAILS[arena.kind])
    }


def _save_details(arena: Arena, details: dict[str, Any]) -> None:
    for name, value in details.items():
        if name not in DETAILS[arena.kind] and value and (name == "games" or value != getattr(arena, name)):
            raise ValidationError({name: _("This kind of arena has no such setting.")})
    details = {name: value for name, value in details.items() if name in DETAILS[arena.kind]}
    game_ids = details.pop("games", None)
    changes_dates = any(
        details.get(name, getattr(arena, name)) != getattr(arena, name) for name in ("starts_at", "ends_at", "repeat")
    )
    if arena.pk and details.get("repeat") and not arena.repeat:
        refuse_second_series(arena)
    if (
        arena.pk
        and arena.kind == Kind.SEASON
        and (new_name := clean_name(details.get("name", arena.name))) != arena.name
    ):
        rename_series(arena, new_name)
    for name, value in details.items():
        setattr(arena, name, value)
    arena.name = clean_name(arena.name)
    if arena.repeat and arena.starts_at and changes_dates:
        begin_series(arena)
    check_details(arena, game_ids or ())
    if (changes_dates or not arena.pk) and arena.kind != Kind.TOURNAMENT:
        check_arenas([arena, *arena.community.arenas.filter(game=None).exclude(pk=arena.pk)])
    if changes_dates and arena.pk:
        _refuse_leaving_out(arena)
    arena.slug = arena.slug or free_arena_slug(arena.community, arena.name, arena.kind)
    arena.save()
    if game_ids is not None:
        arena.games.set(game_ids)


def check_details(arena: Arena, game_ids: Collection[int] = ()) -> None:
    arena.clean_fields(exclude=["slug", "community", "game"])
    for name in "starts_at", "ends_at":
        if getattr(arena, name):
            in_range(getattr(arena, name), name)
        elif arena.kind in (Kind.SEASON, Kind.TOURNAMENT):
            raise ValidationError({name: _("A season or a tournament needs a start and an end.")})
    if arena.starts_at and arena.ends_at and arena.starts_at > arena.ends_at:
        raise ValidationError({"ends_at": _("The end cannot be before the start.")})
    if arena.max_sides is not None and arena.max_sides < max(arena.min_sides or 0, 2):
        raise ValidationError({"max_sides": _("This cannot be below 2, or below the fewest sides.")})
    if game_ids and arena.community.games.filter(id__in=game_ids).count() < len(set(game_ids)):
        raise ValidationError({"games": _("There is no such game in this community.")})


def _refuse_leaving_out(arena: Arena) -> None:
    """What was put into this very arena must not stop counting because its dates move. Call it before saving."""
    former = Arena.objects.get(pk=arena.pk)
    starts_at, matches = arena.starts_at or EARLIEST, Match.objects.filter(tournament__arena=arena)
    counted = matches.filter(played_at__range=(former.starts_at or EARLIEST, former.closes_at or LATEST))
    left_out = counted.filter(Q(played_at__lt=starts_at) | _cut_off("played_at", former, arena))
    found = left_out.aggregate(count=Count("*"), first=Min("played_at"), last=Max("played_at"))
    if count := found["count"]:
        field, moment = ("starts_at", found["first"]) if found["first"] < starts_at else ("ends_at", found["last"])
        message = ngettext(
            "%(count)d match of this tournament, played on %(date)s, would stop counting. "
            "Choose dates that include it, or move it or take it out of the tournament first.",
            "%(count)d matches of this tournament would stop counting, such as one played on %(date)s. "
            "Choose dates that include them, or move them or take them out of the tournament first.",
            count,
        )
        raise ValidationError({field: message % {"count": count, "date": _local(arena, moment)}})
    adjustments = arena.adjustments.filter(_cut_off("at", former, arena))
    if latest := adjustments.select_related("player").order_by("at").last():
        message = _(
            "The adjustment for %(name)s on %(date)s would stop counting. "
            "Choose a later end, or remove the adjustment first."
        )
        raise ValidationError({"ends_at": message % {"name": latest.player.name, "date": _local(arena, latest.at)}})


def _cut_off(field: str, former: Arena, arena: Arena) -> Q:
    """Between the new end and the former one, with overtime or without: overtime excuses no earlier last day."""
    planned = Q(**{f"{field}__gt": arena.ends_at or LATEST, f"{field}__lte": former.ends_at or LATEST})
    return planned | Q(**{f"{field}__gt": arena.closes_at or LATEST, f"{field}__lte": former.closes_at or LATEST})


def _local(arena: Arena, moment: datetime) -> str:
    return date_format(moment.astimezone(arena.community.zone), "j E Y, H:i")

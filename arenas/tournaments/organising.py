"""What admins do to a tournament as a whole."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.configuring import change_rules, create_arena, update_arena
from arenas.limits import check_table_size
from arenas.models import Arena, Tournament
from arenas.rulebooks import START_LEVEL, RuleChange, rulebook_of
from arenas.tournaments.access import running
from arenas.tournaments.overtime import EVENING, last_played
from communities import audit
from communities.permissions import Action, Actor
from communities.writing import writing
from ratings.systems import DEFAULT_SYSTEM, SYSTEMS

SETTINGS = ("game_id", "format", "table_size", "planned_rounds", "seed_by_rating")


def create_tournament(
    actor: Actor, *, system: str = DEFAULT_SYSTEM, start_level: bool = False, **details: Any
) -> Tournament:
    """`details` are its arena's (`name`, `starts_at`, `ends_at`, `min_matches`) and any of `SETTINGS`."""
    settings = {name: details.pop(name) for name in SETTINGS if name in details}
    with writing(actor.community.pk):
        tournament = create_arena(actor, Arena.Kind.TOURNAMENT, RuleChange(system), **details).tournament
        if start_level:
            _set_start(actor, tournament.arena, level=True)
        _save_settings(tournament, settings)
    return tournament


def update_tournament(
    actor: Actor, tournament: Tournament, *, start_level: bool | None = None, **details: Any
) -> Tournament:
    """Takes what `create_tournament` does. What is left out stays."""
    actor.require(Action.ADMINISTER)
    settings = {name: details.pop(name) for name in SETTINGS if name in details}
    with running(actor, tournament) as tournament:
        update_arena(actor, tournament.arena, **details)
        if start_level is not None:
            _set_start(actor, tournament.arena, level=start_level)
        before = _settings_of(tournament)
        _save_settings(tournament, settings)
        if (after := _settings_of(tournament)) != before:
            audit.log(actor, tournament, "changed", before=before, after=after)
    return tournament


def finish_tournament(actor: Actor, tournament: Tournament) -> Tournament:
    """End it now. Tables that are still open count as not played, also where it has closed by itself."""
    actor.require(Action.ADMINISTER)
    with running(actor, tournament) as tournament:
        arena = tournament.arena
        if tournament.state == "upcoming":
            raise ValidationError({"ends_at": _("This tournament has not started yet.")})
        if arena.overtime_until or not arena.is_finished:
            now, last = timezone.now() - timedelta(microseconds=1), last_played(tournament)
            # Days after its last day, it ends with its last evening. A match from a clock that runs ahead still counts.
            ends_at = max(min(now, max(arena.ends_at or now, last + EVENING)), last)
            update_arena(actor, arena, ends_at=ends_at)
            arena.overtime_until, tournament.finished_at = None, ends_at
            arena.save()
            tournament.save()
    return tournament


def starts_level(arena: Arena) -> bool:
    """Everyone does in a rating system with no hidden Elo to catch up with."""
    return (
        not SYSTEMS[arena.system].has_hidden_elo
        or rulebook_of(arena).versions[-1].parameters["start_rating"] == START_LEVEL
    )


def _set_start(actor: Actor, arena: Arena, *, level: bool) -> None:
    if SYSTEMS[arena.system].has_hidden_elo and level != starts_level(arena):
        change_rules(actor, arena, RuleChange(parameters={"start_rating": START_LEVEL if level else 0}))


def _settings_of(tournament: Tournament) -> dict[str, Any]:
    return {name: getattr(tournament, name) for name in SETTINGS}


def _save_settings(tournament: Tournament, settings: dict[str, Any]) -> None:
    drawn = tournament.rounds.count()
    for name in "format", "table_size":
        if drawn and settings.get(name, getattr(tournament, name)) != getattr(tournament, name):
            raise ValidationError({name: _("This cannot change once a round is paired.")})
    if settings.get("game_id") is not None and not tournament.community.games.filter(id=settings["game_id"]).exists():
        raise ValidationError({"game": _("There is no such game in this community.")})
    for name, value in settings.items():
        setattr(tournament, name, value)
    tournament.clean_fields(exclude=["community", "arena", "game"])
    check_table_size(tournament)
    if tournament.is_knockout or not tournament.has_rounds:
        tournament.planned_rounds = None
    if (tournament.planned_rounds or drawn) < drawn:
        raise ValidationError({"planned_rounds": _("More rounds than this are paired already.")})
    tournament.save()

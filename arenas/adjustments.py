"""Penalties and carried-over ratings."""

from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.models import Adjustment, Arena
from communities import audit
from communities.names import tidy_name
from communities.permissions import Action, Actor
from communities.writing import writing


def add_adjustment(
    actor: Actor,
    arena: Arena,
    player_id: int,
    amount: float,
    reason: str,
    at: datetime | None = None,
    **kept: Any,
) -> Adjustment:
    """By default it is dated now, or at the arena's end if that has passed.

    `kept` carries a restored adjustment's `id` and `author_id`.
    """
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        arena.refresh_from_db()
        at = at or min(timezone.now(), arena.closes_at or timezone.now())
        if arena.closes_at and at > arena.closes_at:
            raise ValidationError({"at": _("This is after the arena's end, so it would change nothing.")})
        player = actor.community.players.filter(id=player_id).first()
        if player is None:
            raise ValidationError({"player": _("There is no such player in this community.")})
        adjustment = Adjustment(
            arena=arena,
            player=player,
            amount=amount,
            reason=tidy_name(reason),
            at=at,
            **{"author_id": actor.user_id, **kept},
        )
        adjustment.clean_fields()
        adjustment.save(force_insert=True)
        audit.log(actor, adjustment, "restored" if kept else "created", after=_as_json(adjustment))
    return adjustment


def delete_adjustment(actor: Actor, adjustment: Adjustment) -> None:
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        for present in Adjustment.objects.filter(arena__community=actor.community, pk=adjustment.pk):
            audit.log(actor, present, "deleted", before=_as_json(present))
            present.delete()


def _as_json(adjustment: Adjustment) -> dict[str, Any]:
    names = "arena_id", "player_id", "amount", "reason", "author_id"
    return {name: getattr(adjustment, name) for name in names} | {
        "at": adjustment.at.isoformat(),
        "game_id": adjustment.arena.game_id,
    }

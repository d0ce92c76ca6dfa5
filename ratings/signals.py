"""How ratings hear of changed facts.

A match's post-save fires before its results exist, so a receiver only notes what is stale. The
write that it belongs to settles it all once, just before it commits.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db.models.signals import m2m_changed, post_save, pre_delete, pre_save
from django.dispatch import receiver

from arenas.models import Adjustment, Arena, Game, League, Match, Result, RuleVersion, Tournament
from arenas.signals import history_changed
from communities.models import Community
from communities.writing import writing
from ratings.engine.instants import to_instant
from ratings.staleness import Staleness
from ratings.systems.leagues import BEGINNING


@contextmanager
def staleness_of(community_id: int) -> Iterator[Staleness]:
    with writing(community_id) as write:
        yield write.finisher(Staleness)


def _comes_from(origin: Any, *models: type) -> bool:
    """Whether a deletion cascades from an instance or a queryset of one of these models."""
    return getattr(origin, "model", type(origin)) in models


@receiver([pre_save, pre_delete], sender=Match)
def match_leaves_its_position(instance: Match, origin: Any = None, **_: Any) -> None:
    if instance.pk and not _comes_from(origin, Community):
        with staleness_of(instance.community_id) as staleness:
            staleness.note_positions([instance.pk])


@receiver(post_save, sender=Match)
def match_saved(instance: Match, created: bool, **_: Any) -> None:
    with staleness_of(instance.community_id) as staleness:
        if created and getattr(instance.played_at, "tzinfo", None):
            # Just stored as it is here, which spares recording a query.
            staleness.positions.add((to_instant(instance.played_at), instance.game.pk, instance.tournament_id))
        else:
            staleness.match_ids.add(instance.pk)


@receiver(pre_save, sender=Result)
def result_leaves_its_match(instance: Result, **_: Any) -> None:
    if instance.pk:
        with staleness_of(instance.owner_id) as staleness:
            staleness.match_ids.update(Result.objects.filter(pk=instance.pk).values_list("match", flat=True))


@receiver([post_save, pre_delete], sender=Result)
def result_changed(instance: Result, origin: Any = None, **_: Any) -> None:
    if not _comes_from(origin, Community, Match):
        with staleness_of(instance.owner_id) as staleness:
            staleness.match_ids.add(instance.match_id)


@receiver([pre_save, post_save, pre_delete], sender=Adjustment)
def adjustment_changes(instance: Adjustment, origin: Any = None, **_: Any) -> None:
    if instance.pk and not _comes_from(origin, Community, Game, Arena):
        with staleness_of(instance.owner_id) as staleness:
            for arena_id, at in Adjustment.objects.filter(pk=instance.pk).values_list("arena", "at"):
                staleness.note_arena(arena_id, to_instant(at))


@receiver(pre_save, sender=Game)
def score_direction_changes(instance: Game, **_: Any) -> None:
    if instance.pk and Game.objects.filter(pk=instance.pk).exclude(low_wins=instance.low_wins).exists():
        stretch_changed(instance.community_id, None, [instance.pk])


@receiver(pre_delete, sender=Game)
def game_leaves_its_arenas(instance: Game, origin: Any = None, **_: Any) -> None:
    if not _comes_from(origin, Community):
        for arena in instance.custom_arenas.all():
            _redefine(arena)


@receiver(history_changed)
def stretch_changed(
    community_id: int, since: datetime | None, game_ids: Collection[int] | None = None, **_: Any
) -> None:
    with staleness_of(community_id) as staleness:
        staleness.stretches.append((to_instant(since) if since else BEGINNING, game_ids))


@receiver(post_save, sender=Arena)
def arena_saved(instance: Arena, **_: Any) -> None:
    _redefine(instance)


@receiver([post_save, pre_delete], sender=RuleVersion)
@receiver([post_save, pre_delete], sender=Tournament)
def part_of_arena_changed(instance: RuleVersion | Tournament, origin: Any = None, **_: Any) -> None:
    if not _comes_from(origin, Community, Game, Arena):
        _redefine(instance.arena)


@receiver([post_save, pre_delete], sender=League)
def league_changed(instance: League, origin: Any = None, **_: Any) -> None:
    if not _comes_from(origin, Community, Game, Arena, RuleVersion):
        _redefine(instance.version.arena)


@receiver(m2m_changed, sender=Arena.games.through)
def arena_games_changed(instance: Arena | Game, action: str, **_: Any) -> None:
    if action.startswith("post_"):
        arenas = [instance] if isinstance(instance, Arena) else instance.community.arenas.filter(game=None)
        for arena in arenas:
            _redefine(arena)


def _redefine(arena: Arena) -> None:
    with staleness_of(arena.community_id) as staleness:
        staleness.redefined.add(arena.pk)

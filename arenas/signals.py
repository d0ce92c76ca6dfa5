"""Arenas that come with a community or a game, and the signals for what a post-save does not tell."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import Signal, receiver

from arenas.models import Arena, Game
from arenas.rulebooks import add_version, default_rulebook
from arenas.slugs import MAIN_SLUG
from communities.models import Community

# `update()`, `bulk_create()` and plain SQL send no post-save. Whoever changes matches that way sends this,
# inside `writing()`, with `community_id`, `since` (None for all time) and optionally `game_ids`.
history_changed = Signal()
# Sent at the end of a write, with the `tournament_ids` whose tables, entrants or medals may have changed.
tournaments_changed = Signal()


@receiver(post_save, sender=Community)
def open_main_arena(instance: Community, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        Arena.objects.create(community=instance, kind=Arena.Kind.MAIN, slug=MAIN_SLUG, name="All games")


@receiver(post_save, sender=Game)
def keep_game_arena(instance: Game, created: bool, raw: bool, **_: Any) -> None:
    if not created:
        Arena.objects.filter(game=instance).update(name=instance.name, slug=instance.slug)
    elif not raw:
        Arena.objects.create(
            community_id=instance.community_id,
            kind=Arena.Kind.GAME,
            game=instance,
            slug=instance.slug,
            name=instance.name,
        )


@receiver(post_save, sender=Arena)
def give_default_rules(instance: Arena, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        add_version(instance, default_rulebook(instance.kind, instance.system).versions[0])

"""What imports must hear of."""

from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from arenas.models import Match, Result
from arenas.models.imports import Fingerprint, Import
from communities.models import Player
from communities.signals import player_anonymised


@receiver(post_save, sender=Match)
def match_corrected(instance: Match, created: bool, **_: Any) -> None:
    if not created:
        _protect(instance.pk)


@receiver([post_save, post_delete], sender=Result)
def result_corrected(instance: Result, origin: Any = None, **_: Any) -> None:
    if origin in (None, instance):
        _protect(instance.match_id)


@receiver(player_anonymised)
def forget_files(player: Player, **_: Any) -> None:
    """A file may spell a name in any way, so nothing that came from one is kept but the figures."""
    imports = Import.objects.filter(community=player.community_id)
    imports.filter(state__in=Import.PENDING).delete()
    imports.update(title="", options={}, details={})


def _protect(match_id: int) -> None:
    Fingerprint.objects.filter(match=match_id, version__isnull=False).update(corrected=True)

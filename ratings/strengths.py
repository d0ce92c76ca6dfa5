"""How strong players are now, as win chances. These may rest on hidden Elo, but never show it."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Q
from django.utils import timezone

from arenas.models import Arena
from arenas.pairing.evening import chances_of_first, log_odds
from communities.database import snapshot
from ratings.careers import rewind
from ratings.definitions import definition_of, published
from ratings.engine.careers import Career
from ratings.engine.definitions import Definition
from ratings.engine.instants import to_instant
from ratings.systems.leagues import FOREVER


def current_careers(arena: Arena, player_ids: Collection[int] | None = None) -> tuple[Definition, dict[int, Career]]:
    with snapshot():
        stored = published(f"a.id = {arena.pk:d}").get(arena.pk)
        definition = (stored and stored.definition) or definition_of(arena)
        return definition, rewind({arena.pk: definition}, FOREVER, player_ids, with_played=False)[arena.pk].careers


class Strengths:
    """From the game's arena if at least half of the players have played there, and otherwise from the main one."""

    def __init__(self, community_id: int, game_id: int | None, player_ids: Collection[int]) -> None:
        self._now = to_instant(timezone.now())
        arenas = Arena.objects.filter(Q(kind=Arena.Kind.MAIN) | Q(game=game_id or 0), community=community_id)
        for arena in sorted(arenas, key=lambda each: each.kind == Arena.Kind.MAIN):
            definition, careers = current_careers(arena, player_ids)
            if 2 * len(careers) >= len(player_ids):
                break
        self.arena = arena
        self._system = definition.rules_at(self._now).system
        self._states: dict[int, Any] = dict.fromkeys(player_ids, self._system.start())
        self._states |= {player_id: career.state for player_id, career in careers.items()}

    def against_newcomer(self) -> dict[int, float]:
        """In log-odds."""
        newcomer = [self._system.start()]
        return {
            player_id: log_odds(self._system.win_chance([state], newcomer, self._now))
            for player_id, state in self._states.items()
        }

    def chances(self, sides: Sequence[Sequence[int]]) -> list[float]:
        """Each side's chance to come first."""
        states = [[self._states[player_id] for player_id in side] for side in sides]
        return chances_of_first(
            [[self._system.win_chance(one, other, self._now) for other in states] for one in states]
        )

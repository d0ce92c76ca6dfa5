"""From a posted match to a draft: games by slug, and players by outside id or by an id that was merged away."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft, Seat
from arenas.undo import after_merges
from communities.api.players import require_external_ids
from communities.database import fetch
from communities.names import NAME_LENGTH
from communities.permissions import Actor
from communities.players import find_or_create_player, player_with_external_id

T = TypeVar("T")

AS_POSTED = ("played_at", "reference", "forfeit", "friendly")
MAX_NEW_PLAYERS = 2000  # of one request: each is added by itself, under the lock


class Drafter:
    """Remembers what it has looked up, for a batch. It adds players, so use it inside the write."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self._players: dict[str, int | None] = {}
        self._games: dict[str, int] = {}
        self._new_players = 0

    def draft(self, values: Mapping[str, Any], before: MatchDraft | None = None) -> MatchDraft:
        """What `values` leave out stays as it was `before`."""
        fields = {name: values[name] for name in AS_POSTED if name in values}
        if "tournament" in values:
            fields["tournament_id"] = values["tournament"]
        if before and "game_slug" in values and values.get("game") == before.game_id:
            # A match that is sent back has both, and it is the slug that may have been edited.
            fields["game_id"] = self._game(values["game_slug"])
        elif before is None or "game" in values or "game_slug" in values:
            fields["game_id"] = values.get("game") or self._game(values.get("game_slug"))
        if "results" in values:
            fields["seats"] = self._seats(values["results"])
        return replace(before, **fields) if before else MatchDraft(**{"played_at": timezone.now(), **fields})

    def newcomer(self, external_id: str, name: str) -> int | None:
        return find_or_create_player(self.actor, name, external_id)[0].pk

    def _game(self, slug: str | None) -> int:
        if slug is None:
            raise ValidationError({"game": _("Give a game's id, or its slug as game_slug.")})
        if slug not in self._games:
            rows = fetch(
                "SELECT id FROM arenas_game WHERE community_id = %s AND slug = %s", [self.actor.community.pk, slug]
            )
            if not rows:
                raise ValidationError({"game_slug": _("There is no such game in this community.")})
            self._games[slug] = rows[0][0]
        return self._games[slug]

    def _seats(self, results: Sequence[Mapping[str, Any]]) -> tuple[Seat, ...]:
        outside = {each.get("external_id") for each in results if not each.get("player")}
        if wanted := [each for each in outside if each and each not in self._players]:
            require_external_ids(self.actor)
            # Plain SQL, as a batch asks for each match. The last condition is the unique index's, so that it is used.
            sql = f"""SELECT external_id, id FROM communities_player WHERE community_id = %s
                AND external_id IN ({", ".join(["%s"] * len(wanted))}) AND NOT (external_id = '')"""
            self._players.update(fetch(sql, [self.actor.community.pk, *wanted]))
        seats = []
        for number, result in enumerate(results):
            with under(f"results.{number}"):
                player_id = self._player(result)
            seats.append(Seat(player_id, result.get("team") or "", result.get("score"), result.get("place")))
        return tuple(seats)

    def _player(self, result: Mapping[str, Any]) -> int | None:
        external_id = result.get("external_id")
        if result.get("player") or not external_id:
            if "player" not in result:
                raise ValidationError({"player": _("Give a player's id, an external_id, or null for a guest.")})
            return result["player"]
        if external_id not in self._players:
            self._new_players += 1
            if self._new_players > MAX_NEW_PLAYERS:
                message = _("A batch adds at most %(limit)d players.") % {"limit": MAX_NEW_PLAYERS}
                raise ValidationError({"external_id": message})
            self._players[external_id] = self.newcomer(external_id, result.get("name") or external_id[:NAME_LENGTH])
        return self._players[external_id]


class DryDrafter(Drafter):
    """Adds nobody: whoever would be new gets a negative id."""

    def __init__(self, actor: Actor) -> None:
        super().__init__(actor)
        self.newcomers: dict[int, tuple[str, str]] = {}

    def newcomer(self, external_id: str, name: str) -> int | None:
        if known := player_with_external_id(self.actor.community, external_id):
            return known.pk
        stand_in = -1 - len(self.newcomers)
        self.newcomers[stand_in] = name, external_id
        return stand_in


def following_merges(actor: Actor, draft: MatchDraft, use: Callable[[MatchDraft], T]) -> T:
    """A client may still hold the id of a player or game that was merged away. Only a refusal pays for looking."""
    try:
        return use(draft)
    except ValidationError:
        (present,) = after_merges(actor.community, [draft])
        if present == draft:
            raise
        return use(present)


@contextmanager
def under(path: str) -> Iterator[None]:
    """Name a refused field by its whole path in the request."""
    try:
        yield
    except ValidationError as error:
        problems = error.update_error_dict({})
        raise ValidationError(
            {f"{path}.{name}".removesuffix(".__all__"): problems[name] for name in problems}
        ) from None

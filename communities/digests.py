"""Recognising an anonymised player's name or outside id without keeping it."""

import hmac
import secrets
from collections.abc import Iterable

from communities.database import fetch
from communities.models import Community, Player, PlayerAlias
from communities.names import name_key, spelling_key

Kind = PlayerAlias.Kind


class Digests:
    """A community's digest aliases. Each key reads `kind:salt:digest`, so it still works on another site."""

    def __init__(self, community: Community) -> None:
        sql = "SELECT key, player_id FROM communities_playeralias WHERE community_id = %s AND kind = %s"
        self._players: dict[str, int] = dict(fetch(sql, [community.pk, Kind.DIGEST.value]))
        self._salts = {key.partition(":")[2].partition(":")[0] for key in self._players}

    def player_id(self, kind: str, handle: str) -> int | None:
        """`handle` is a name as it was typed, or an outside id."""
        keys = [spelling_key(handle), name_key(handle)] if kind == Kind.NAME and self._salts else [handle]
        found = (self._players.get(_digest(kind, salt, key)) for key in keys for salt in self._salts)
        return next(filter(None, found), None)

    def had_external_id(self, player_id: int) -> bool:
        prefix = f"{Kind.EXTERNAL_ID}:"
        return any(owner == player_id and key.startswith(prefix) for key, owner in self._players.items())

    def remember(self, player: Player, kind: str, handle: str) -> None:
        self._salts = self._salts or {secrets.token_hex(16)}
        digest = _digest(kind, min(self._salts), name_key(handle) if kind == Kind.NAME else handle)
        PlayerAlias.objects.update_or_create(
            community_id=player.community_id, kind=Kind.DIGEST, key=digest, defaults={"player": player}
        )
        self._players[digest] = player.pk


class PartDigests:
    """The parts of an anonymised player's names, for searching texts again. Each key reads `length:salt:digest`."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._keys = set(player.aliases.filter(kind=Kind.PART_DIGEST).values_list("key", flat=True))
        self._salts = {key.partition(":")[2].partition(":")[0] for key in self._keys}
        self.lengths = {int(length) for key in self._keys if (length := key.partition(":")[0]).isdecimal()}

    def __contains__(self, part: str) -> bool:
        return len(part) in self.lengths and any(_digest(len(part), salt, part) in self._keys for salt in self._salts)

    def remember(self, parts: Iterable[str]) -> None:
        salt = min(self._salts, default=secrets.token_hex(16))
        for key in sorted({_digest(len(part), salt, part) for part in parts if part not in self}):
            self._player.aliases.create(community_id=self._player.community_id, kind=Kind.PART_DIGEST, key=key)


def _digest(label: str | int, salt: str, key: str) -> str:
    return f"{label}:{salt}:{hmac.digest(salt.encode(), key.encode(errors='replace'), 'sha256').hex()}"

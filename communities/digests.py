"""Recognising an anonymised player's name or outside id without keeping it."""

import hmac
import secrets

from communities.models import Community, Player, PlayerAlias


class Digests:
    """A community's digest aliases. Each key reads `kind:salt:digest`, so it still works on another site."""

    def __init__(self, community: Community) -> None:
        aliases = community.player_aliases.filter(kind=PlayerAlias.Kind.DIGEST)
        self._players: dict[str, int] = dict(aliases.values_list("key", "player_id"))
        self._salts = {key.partition(":")[2].partition(":")[0] for key in self._players}

    def player_id(self, kind: str, key: str) -> int | None:
        """`key` is a name's `name_key`, or an outside id."""
        found = (self._players.get(_digest(kind, salt, key)) for salt in self._salts)
        return next(filter(None, found), None)

    def had_external_id(self, player_id: int) -> bool:
        prefix = f"{PlayerAlias.Kind.EXTERNAL_ID}:"
        return any(owner == player_id and key.startswith(prefix) for key, owner in self._players.items())

    def remember(self, player: Player, kind: str, key: str) -> None:
        self._salts = self._salts or {secrets.token_hex(16)}
        digest = _digest(kind, min(self._salts), key)
        PlayerAlias.objects.update_or_create(
            community_id=player.community_id, kind=PlayerAlias.Kind.DIGEST, key=digest, defaults={"player": player}
        )
        self._players[digest] = player.pk


def _digest(kind: str, salt: str, key: str) -> str:
    return f"{kind}:{salt}:{hmac.new(salt.encode(), key.encode(), 'sha256').hexdigest()}"

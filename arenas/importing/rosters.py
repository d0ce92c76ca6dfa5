"""Finding the players and games that a file names, and noting those that are new. New ones have negative ids."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.limits import check_game_count
from arenas.models import Game, GameAlias
from arenas.readers import limits
from arenas.readers.records import Options, UnreadableError
from communities.digests import Digests
from communities.models import Community, PlayerAlias
from communities.names import clean_name, find_by_name, name_key
from communities.players import free_player_name

Kind = PlayerAlias.Kind
MOST_NAMESAKES = 100


@dataclass
class KnownGame:
    id: int
    name: str
    low_wins: bool


class Players:
    def __init__(self, community: Community, options: Options) -> None:
        self.names: dict[int, str] = {}
        self.anonymised: set[int] = set()
        self.names_someone_anonymised = False
        self._namesakes: Counter[int] = Counter()
        self.new_handles: list[tuple[int, str, str, str]] = []  # player, kind, key, name
        self._meant = {name_key(name): meant for name, meant in options.same_players.items()}
        self._ids: dict[str, dict[str, int]] = {Kind.NAME: {}, Kind.EXTERNAL_ID: {}}
        self._digests = Digests(community) if community.pk else None
        if community.pk:
            self._load(community)
        self._room = len(self.names) + limits.MAX_NEW_PLAYERS
        self._sources = defaultdict(set)
        for outside_id, player_id in self._ids[Kind.EXTERNAL_ID].items():
            self._sources[player_id].add(_source(outside_id))

    def find(self, name: str) -> int | None:
        return self._find(Kind.NAME, name) or self._find(Kind.NAME, self._meant.get(name_key(name), ""))

    def id_for(self, name: str, outside_id: str = "") -> int:
        """Outside ids are matched before names, and tell namesakes apart."""
        if outside_id and (known := self._find(Kind.EXTERNAL_ID, outside_id)):
            return known
        player_id = self._find(Kind.NAME, name)
        if player_id is None or player_id < 0 or outside_id:
            name = clean_name(name)
        if player_id and outside_id and _source(outside_id) in self._sources[player_id]:
            self._namesakes[player_id] += 1
            if self._namesakes[player_id] > MOST_NAMESAKES:
                raise ValidationError({"name": _("Too many different players have this name.")})
            name, player_id = free_player_name(name, self._ids[Kind.NAME]), None
        if player_id is None:
            player_id = self._add(name)
        elif player_id < 0:
            self.names[player_id] = _better_spelling(self.names[player_id], name)
        if outside_id:
            self._remember(player_id, Kind.EXTERNAL_ID, outside_id)
            self._sources[player_id].add(_source(outside_id))
        return player_id

    def _add(self, name: str) -> int:
        if meant := self._meant.pop(name_key(name), ""):
            player_id = self.id_for(meant)
            if name_key(name) not in self._ids[Kind.NAME]:
                self._remember(player_id, Kind.NAME, name_key(name), name)
            return player_id
        if len(self.names) == self._room:
            raise _too_many_new()
        player_id = self._ids[Kind.NAME][name_key(name)] = -len(self.names) - 1
        self.names[player_id] = name
        return player_id

    def _remember(self, player_id: int, kind: str, key: str, name: str = "") -> None:
        self._ids[kind][key] = player_id
        self.new_handles.append((player_id, kind, key, name))

    def _find(self, kind: str, handle: str) -> int | None:
        if known := find_by_name(self._ids[kind], handle) if kind == Kind.NAME else self._ids[kind].get(handle):
            return known
        hidden = self._digests.player_id(kind, handle) if self._digests else None
        self.names_someone_anonymised |= hidden is not None
        return hidden

    def _load(self, community: Community) -> None:
        for kind, key, player_id in community.player_aliases.filter(kind__in=self._ids).values_list(
            "kind", "key", "player_id"
        ):
            self._ids[kind][key] = player_id
        for player_id, name, key, outside_id, anonymised in community.players.values_list(
            "id", "name", "name_key", "external_id", "anonymised"
        ):
            self.names[player_id], self._ids[Kind.NAME][key] = name, player_id
            if outside_id:
                self._ids[Kind.EXTERNAL_ID][outside_id] = player_id
            if anonymised:
                self.anonymised.add(player_id)


class Games:
    def __init__(self, community: Community, options: Options) -> None:
        games = Game.objects.filter(community=community.pk or 0).values_list("name_key", "id", "name", "low_wins")
        self.by_id = {game[1]: KnownGame(*game[1:]) for game in games}
        self._room = len(self.by_id) + limits.MAX_NEW_GAMES
        self.new_aliases: list[tuple[int, str]] = []
        aliases = GameAlias.objects.filter(community=community.pk or 0).values_list("name_key", "game_id")
        self._ids = dict(aliases) | {game[0]: game[1] for game in games}
        self._meant = {name_key(name): meant for name, meant in options.same_games.items()}

    def find(self, name: str) -> KnownGame | None:
        """Among those that are already here."""
        known = find_by_name(self._ids, name)
        return self.by_id[known] if known and known > 0 else None

    def named(self, name: str, low_wins: bool) -> KnownGame:
        """A game that is already here keeps its direction."""
        if known := self.find(name):
            return known
        name = clean_name(name, "game")
        key = name_key(name)
        if key not in self._ids and (meant := self._meant.pop(key, "")):
            game = self.named(meant, low_wins)
            if key not in self._ids:
                self._ids[key] = game.id
                self.new_aliases.append((game.id, name))
        elif key not in self._ids:
            if len(self.by_id) == self._room:
                raise _too_many_new()
            check_game_count(len(self.by_id) + 1)
            self._ids[key] = new_id = -len(self.by_id) - 1
            self.by_id[new_id] = KnownGame(new_id, name, low_wins)
        game = self.by_id[self._ids[key]]
        if game.id < 0:
            game.name = _better_spelling(game.name, name)
        return game


def _too_many_new() -> UnreadableError:
    message = _("An import brings at most %(games)d new games and %(players)d new players. Check the columns.")
    return UnreadableError(message % {"games": limits.MAX_NEW_GAMES, "players": limits.MAX_NEW_PLAYERS}, option="roles")


def _source(outside_id: str) -> str:
    """One person has an id at BG Stats and another at BoardGameGeek; two ids from one source are two people."""
    return outside_id.partition(":")[0]


def _better_spelling(first: str, other: str) -> str:
    """Of "azul" and "Azul", the one that someone took care over."""
    return other if _care(other) > _care(first) and name_key(first) == name_key(other) else first


def _care(name: str) -> tuple[bool, bool]:
    return unicodedata.is_normalized("NFKC", name), not (name.islower() or name.isupper())

"""The texts of a community that hold any part of a player's name, and erasing those that an admin chooses."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256

from anyascii import anyascii
from django.db.models import QuerySet

from communities.digests import PartDigests
from communities.erasing import DISTINCTIVE_LENGTH, WORD, Eraser, parts_of
from communities.models import AuditEntry, Player, PlayerAlias
from communities.names import free_slug, name_key
from communities.players import free_player_name, ids_of, taken_name_keys
from ratings.stored_texts import Addresses, Place, places_of_text

Kind = PlayerAlias.Kind


@dataclass
class Mention:
    key: str  # the same for the same text, on any copy of the data
    text: str
    erased: str
    is_own: bool = False
    places: list[str] = field(default_factory=list)


class Mentions:
    """One search of the community. `also` is a further name to look for, such as a nickname.

    `among` limits it to the mentions with some keys, which is much quicker than trying digests on every text.
    """

    def __init__(self, player: Player, also: str = "", among: Collection[str] | None = None) -> None:
        self.player, community = player, player.community
        self._names = set() if player.anonymised else _names_of(player)
        ids = {handle for kind, handle in handles_of(player) if kind == Kind.EXTERNAL_ID and not player.anonymised}
        self._handles = self._names | ids
        self._ids = {name_key(each) for each in ids if len(each) > DISTINCTIVE_LENGTH}
        self.parts = self._ids.union(*map(parts_of, [*self._names, also]))
        others = list(community.players.exclude(pk=player.pk).values_list("name", flat=True))
        stand_in = free_player_name(f"Anonymous {player.pk}", taken_name_keys(community) - {player.name_key})
        self.eraser = Eraser(self.parts, player.name if player.anonymised else stand_in, others, PartDigests(player))
        # While another Lev Orlov plays here, the whole name may as well mean him.
        full_names = {_words(name) for name in self._names} - set(map(_words, filter(self.eraser.mentions, others)))
        self._full_names = {name for name in full_names if len(name.split()) > 1}
        self._by_key: dict[str, Mention] = {}
        self._by_place: list[tuple[Place, dict[str, list[Mention]]]] = []
        self._among = None if among is None else {key.partition("-")[2] for key in among}
        self._search()

    def all(self) -> list[Mention]:
        """The player's own first."""
        return sorted(self._by_key.values(), key=lambda mention: (not mention.is_own, mention.text, mention.key))

    def erase(self, keys: Collection[str]) -> None:
        """Call it in the write that made the search."""
        for place, found in self._by_place:
            erased = {text: each.erased for text, mentions in found.items() for each in mentions if each.key in keys}
            if erased:
                place.rewrite(erased)

    def _search(self) -> None:
        is_wanted, shared = cache(self._is_wanted), set()
        for place in places_of_text(self.player, frozenset(ids_of(self.player))):
            found: dict[str, list[Mention]] = {}
            for text, is_theirs in place.find(is_wanted):
                found[text] = self._mentions_for(place, text)
                for mention in found[text]:
                    if place.label not in mention.places:
                        mention.places.append(place.label)
                    if isinstance(place, Addresses):
                        mention.erased = free_slug(mention.erased, (), "arena")
                    if place.is_shared:
                        shared.add(mention.key)
                    mention.is_own |= is_theirs and not self.eraser.is_only_of_others(text)
            self._by_place.append((place, found))
        for key, mention in self._by_key.items():
            mention.is_own |= key not in shared and self._can_only_mean_them(mention.text)

    def _is_wanted(self, text: str) -> bool:
        return (self._among is None or _digest(text) in self._among) and self.eraser.mentions(text)

    def _mentions_for(self, place: Place, text: str) -> list[Mention]:
        if place.is_copy and text in self._handles:
            mention = self._mention("name", text)
            mention.is_own = True
            return [mention]
        originals = [self._by_key.get(_key(kind, text)) for kind in ("note", "title")] if place.is_copy else []
        return list(filter(None, originals)) or [self._mention("title" if place.is_title else "note", text)]

    def _mention(self, kind: str, text: str) -> Mention:
        if (key := _key(kind, text)) not in self._by_key:
            self._by_key[key] = Mention(key, text, self.eraser.text(text))
        return self._by_key[key]

    def _can_only_mean_them(self, text: str) -> bool:
        words, key = _words(text), name_key(text)
        has_id = any(each in key for each in self._ids if not each.isalnum())
        is_named = has_id or any(name in words for name in self._full_names)
        return is_named and not self.eraser.is_only_of_others(text)


def handles_of(player: Player) -> Iterator[tuple[str, str]]:
    """Each present and former name and outside id, after its kind."""
    yield Kind.NAME, player.name
    if player.external_id:
        yield Kind.EXTERNAL_ID, player.external_id
    for alias in player.aliases.filter(kind__in=[Kind.NAME, Kind.EXTERNAL_ID]):
        yield alias.kind, str(alias)


def entries_about(player: Player) -> QuerySet[AuditEntry]:
    return player.community.audit_entries.filter(subject="player", subject_id__in=ids_of(player))


def _names_of(player: Player) -> set[str]:
    names = {handle for kind, handle in handles_of(player) if kind == Kind.NAME}
    names |= {(before or {}).get("name", "") for before in entries_about(player).values_list("before", flat=True)}
    # "Lev (2)" is called Lev in free text.
    return names | {re.sub(r" \(\d+\)$", "", name) for name in names}


def _words(text: str) -> str:
    """Alike for a name and an address made from it, with a space at each end."""
    return f" {' '.join(WORD.findall(anyascii(name_key(text)).lower()))} "


def _key(kind: str, text: str) -> str:
    return f"{kind}-{_digest(text)}"


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]

"""Every place in which a community keeps text that someone typed, and how each is rewritten."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from arenas.models import Adjustment, Arena, Result
from arenas.models.games import GameRedirect
from arenas.models.imports import Fingerprint
from arenas.models.matches import TEAM_LENGTH
from arenas.slugs import free_arena_slug
from communities.erasing import map_texts
from communities.models import Community, Player, Receipt
from communities.names import free_slug, name_key
from communities.players import free_player_name

# Where snapshots hold what someone typed. The rest is dates and keywords, which undo needs as they are.
TYPED = frozenset({"name", "slug", "description", "reason", "reference", "label", "seats"})
TITLED = Q(subject__in=["community", "game", "arena", "tournament"])


@dataclass
class Place:
    label: str
    rows: QuerySet
    column: str
    _: KW_ONLY
    is_title: bool = False  # erased only on its own tick, since others know the thing by it
    is_shared: bool = False  # a title that the whole community goes by
    is_copy: bool = False  # follows whatever is decided for the same text elsewhere

    def find(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, bool]]:
        """The wanted texts, each with whether it stands on something of the player's."""
        raise NotImplementedError

    def rewrite(self, erased: Mapping[str, str]) -> None:
        """Call it after `find`, with new texts for some of those found."""
        raise NotImplementedError


@dataclass
class Column(Place):
    theirs: Q | None = None

    def find(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, bool]]:
        texts = self.rows.exclude(**{self.column: ""}).order_by().values_list(self.column, flat=True).distinct()
        own = set(texts.filter(self.theirs)) if self.theirs else set()
        return ((text, text in own) for text in texts if is_wanted(text))

    def rewrite(self, erased: Mapping[str, str]) -> None:
        limit = self.rows.model._meta.get_field(self.column).max_length
        for text, new in self.distinguished({text: new[:limit] for text, new in erased.items()}).items():
            self.store(self.rows.filter(**{self.column: text}), new)

    def distinguished(self, erased: dict[str, str]) -> dict[str, str]:
        return erased

    def store(self, rows: QuerySet, text: str) -> None:
        rows.update(**{self.column: text})


class Teams(Column):
    def distinguished(self, erased: dict[str, str]) -> dict[str, str]:
        labels = self.rows.order_by().values_list(self.column, flat=True).distinct()
        return _relabelled(set(labels), erased)


class GameNames(Column):
    """A game's own, or a former one."""

    def store(self, rows: QuerySet, text: str) -> None:
        for row in rows:
            community = row.community
            taken = community.games.values_list("name_key").union(community.game_aliases.values_list("name_key"))
            row.name = free_player_name(text, {key for (key,) in taken})
            row.name_key = name_key(row.name)
            row.save()


class Addresses(Column):
    def store(self, rows: QuerySet, text: str) -> None:
        for row in rows:
            if isinstance(row, GameRedirect):
                row.delete()
                continue
            if isinstance(row, Community):
                row.slug = free_slug(text, set(Community.objects.values_list("slug", flat=True)), "community")
            else:
                row.slug = free_arena_slug(row.community, text, "arena")
            row.save(update_fields=["slug"])


@dataclass
class Documents(Place):
    """A JSON column."""

    keys: frozenset[str] | None = None
    player_ids: frozenset[int] = frozenset()
    _found: dict[int, Any] = field(default_factory=dict)

    def find(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, bool]]:
        stored = self.rows.filter(**{f"{self.column}__isnull": False}).values_list("pk", self.column)
        for pk, document in stored.iterator(10_000):
            for text in filter(is_wanted, _texts_in(document, self.keys)):
                self._found[pk] = document
                yield text, self._is_theirs(document, text)

    def rewrite(self, erased: Mapping[str, str]) -> None:
        for pk, document in self._found.items():
            labels = _relabelled({seat[1] for seat in self._seats(document)}, erased)
            new = map_texts(document, lambda text: erased.get(text, text), self.keys)
            for seat, old in zip(self._seats(new), self._seats(document), strict=True):
                seat[1] = labels.get(old[1], old[1])
            if new != document:
                self.rows.filter(pk=pk).update(**{self.column: new})

    def _seats(self, document: Any) -> list[list[Any]]:
        return document.get("seats", []) if self.keys and isinstance(document, dict) else []

    def _is_theirs(self, document: Any, text: str) -> bool:
        if not (self.player_ids and isinstance(document, dict)):
            return False
        teams = {seat[1] for seat in self._seats(document) if seat[0] in self.player_ids}
        played = bool(teams) and text in (*teams, document.get("reference"))
        return played or document.get("player_id") in self.player_ids


def places_of_text(player: Player, player_ids: frozenset[int]) -> list[Place]:
    """`player_ids` are the player's own and those of the players merged into them."""
    community = player.community
    itself, arenas = Community.objects.filter(pk=community.pk), community.arenas.exclude(kind=Arena.Kind.MAIN)
    arenas, games, former_games = arenas.filter(game=None), community.games.all(), community.game_aliases.all()
    redirects = GameRedirect.objects.filter(game__community=community)
    seats = Result.objects.filter(match__community=community).exclude(team="")
    adjustments = Adjustment.objects.filter(arena__community=community)
    log, replaced = community.audit_entries.all(), Fingerprint.objects.filter(batch__community=community)
    shared: dict[str, Any] = {"is_title": True, "is_shared": True}
    notes: dict[str, Any] = {"keys": TYPED, "player_ids": player_ids}
    titles: dict[str, Any] = {"keys": TYPED, "is_title": True}
    sides = "before", "after"
    return [
        Teams(_("Team"), seats, "team", Q(player=player)),
        Column(_("Reason for an adjustment"), adjustments, "reason", Q(player=player)),
        Column(_("Reference of a match"), community.matches.all(), "reference", Q(results__player=player)),
        Column(_("Read-only link"), community.share_links.all(), "label"),
        Column(_("API token"), community.tokens.all(), "name"),
        *(Column(_("Arena or tournament"), arenas, name, is_title=True) for name in ("name", "series_name")),
        Addresses(_("Address"), arenas, "slug", is_title=True),
        *(GameNames(_("Game"), rows, "name", **shared) for rows in (games, former_games)),
        *(Addresses(_("Address"), rows, "slug", **shared) for rows in (games, redirects, itself)),
        *(Column(_("Community"), itself, name, **shared) for name in ("name", "description")),
        Column(_("Audit log"), log, "bot"),
        *(Documents(_("Audit log"), log.exclude(TITLED | Q(subject="player")), side, **notes) for side in sides),
        *(Documents(_("Audit log"), log.filter(TITLED), side, **titles) for side in sides),
        Documents(_("Match replaced by an import"), replaced, "replaced", **notes),
        Documents(_("Stored API answer"), Receipt.objects.filter(community=community), "answer", is_copy=True),
        *(Documents(_("Background job"), community.jobs.all(), name, is_copy=True) for name in ("arguments", "result")),
    ]


def _texts_in(value: Any, under: frozenset[str] | None) -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            if isinstance(each, str | list | dict):
                yield from _texts_in(each, None if key in (under or ()) else under)
    elif isinstance(value, list):
        for each in value:
            if each and isinstance(each, str | list | dict):
                yield from _texts_in(each, under)
    elif value and isinstance(value, str) and under is None:
        yield value


def _relabelled(labels: set[str], erased: Mapping[str, str]) -> dict[str, str]:
    """New labels that all differ: two teams with one label would be one side."""
    taken, changes = set(map(name_key, labels)), {}
    for label in sorted(labels & erased.keys()):
        changes[label] = free_player_name(erased[label][:TEAM_LENGTH], taken)
        taken.add(name_key(changes[label]))
    return changes

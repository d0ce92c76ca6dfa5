"""What an archive holds. Each section is a list of one model's rows, and refers only to earlier sections."""

from functools import cached_property
from typing import Any

from django.db.models import Model, QuerySet

from arenas.models import (
    Adjustment,
    Arena,
    Entrant,
    Game,
    GameAlias,
    League,
    Match,
    Result,
    RuleVersion,
    Tournament,
)
from arenas.models.imports import Fingerprint
from arenas.models.rounds import Chair, Round, Table
from communities.models import Community, Player, PlayerAlias, User

FORMAT, VERSION = "leaguehall-archive", 1
SETTINGS = ("slug", "name", "description", "timezone", "is_public")


class Section:
    """Every field of the model but those that `omit` names, and links to the community or to accounts."""

    def __init__(self, name: str, model: type[Model], community_path: str = "", omit: tuple[str, ...] = ()) -> None:
        self.name, self.model, self._omit = name, model, omit
        self._path = community_path or model.community_path  # type: ignore[attr-defined]

    @cached_property
    def fields(self) -> list[Any]:
        return [
            field
            for field in self.model._meta.concrete_fields
            if field.name not in self._omit and field.related_model not in (Community, User)
        ]

    def rows_of(self, community: Community) -> QuerySet:
        rows = self.model._base_manager.filter(**{self._path: community.pk}).order_by("id")
        # The ids of merged players mean nothing on another site, where they may be someone else's.
        return rows.exclude(kind=PlayerAlias.Kind.MERGED_ID) if self.model is PlayerAlias else rows


SECTIONS = [
    Section("players", Player, omit=("name_key", "sort_key")),
    Section("player_aliases", PlayerAlias, omit=("id",)),
    Section("games", Game, omit=("name_key", "sort_key")),
    Section("game_aliases", GameAlias, omit=("id", "merged_id")),
    Section("arenas", Arena),
    Section("arena_games", Arena.games.through, "arena__community_id", omit=("id",)),
    Section("rule_versions", RuleVersion),
    Section("leagues", League, omit=("id",)),
    Section("adjustments", Adjustment, omit=("id",)),
    Section("tournaments", Tournament),
    Section("entrants", Entrant, omit=("id",)),
    Section("matches", Match),
    Section("results", Result, omit=("id",)),
    Section("rounds", Round),
    Section("tables", Table, omit=("last_match_id",)),
    Section("chairs", Chair, omit=("id",)),
    Section("fingerprints", Fingerprint, "batch__community_id", omit=("id", "batch", "replaced")),
]

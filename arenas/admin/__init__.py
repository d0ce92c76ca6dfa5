from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

from arenas.adjustments import add_adjustment, delete_adjustment
from arenas.admin import matches
from arenas.configuring import DETAILS, delete_arena
from arenas.games import create_game, delete_game, update_game
from arenas.models import Adjustment, Arena, Game, RuleVersion
from communities.admin.base import BriefDeletion, FactAdmin, NamedAdmin, ReadOnlyAdmin, operator
from communities.permissions import Actor

__all__ = ["matches"]


@admin.register(Game)
class GameAdmin(BriefDeletion, NamedAdmin):
    list_display = ["name", "community", "slug", "low_wins"]

    def create(self, request: HttpRequest, obj: Game) -> Game:
        return create_game(operator(request, obj), obj.name, low_wins=obj.low_wins)

    def update(self, actor: Actor, obj: Game, changes: dict[str, Any]) -> Game:
        return update_game(actor, obj, **changes)

    def delete_model(self, request: HttpRequest, obj: Game) -> None:
        delete_game(operator(request, obj), obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # An arena limited to this game alone would come to count every game.
        in_use = obj and (obj.matches.exists() or obj.custom_arenas.exists())
        return super().has_delete_permission(request, obj) and not in_use


class RuleVersionInline(admin.TabularInline):
    model = RuleVersion
    fields = readonly_fields = ("effective_from", "parameters", "author", "created_at")
    max_num = 0
    can_delete = False


@admin.register(Arena)
class ArenaAdmin(BriefDeletion, ReadOnlyAdmin):
    """Arenas are configured on the site, where a change is checked and previewed."""

    list_display = ["name", "community", "kind", "system", "starts_at", "ends_at"]
    list_select_related = ["community"]
    search_fields = ["name", "community__slug"]
    inlines = [RuleVersionInline]

    def view_on_site(self, obj: Arena) -> str:
        return reverse("arena-settings", args=[obj.community.slug, obj.slug])

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return FactAdmin.has_delete_permission(self, request, obj) and (obj is None or bool(DETAILS[obj.kind]))

    def delete_model(self, request: HttpRequest, obj: Arena) -> None:
        delete_arena(operator(request, obj), obj)


@admin.register(Adjustment)
class AdjustmentAdmin(FactAdmin):
    list_display = ["at", "arena", "player", "amount", "reason"]
    list_select_related = ["arena", "player"]
    raw_id_fields = ["arena"]
    autocomplete_fields = ["player"]
    readonly_fields = ["author"]
    set_once = ("arena",)

    def create(self, request: HttpRequest, obj: Adjustment) -> Adjustment:
        return _add(operator(request, obj), obj)

    def update(self, actor: Actor, obj: Adjustment, changes: dict[str, Any]) -> Adjustment:
        """As on the site, one is deleted and another added."""
        if not changes:
            return obj
        delete_adjustment(actor, obj)
        return _add(actor, obj)

    def delete_model(self, request: HttpRequest, obj: Adjustment) -> None:
        delete_adjustment(operator(request, obj), obj)


def _add(actor: Actor, typed: Adjustment) -> Adjustment:
    return add_adjustment(actor, typed.arena, typed.player_id, typed.amount, typed.reason, typed.at)

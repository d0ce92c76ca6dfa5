from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import F
from django.forms import model_to_dict
from django.http import HttpRequest

from communities import claims, members, players
from communities.admin.base import BriefDeletion, FactAdmin, GuardedChanges, NamedAdmin, ReadOnlyAdmin, operator
from communities.founding import SETTINGS, delete_community, found_community, update_community
from communities.models import AuditEntry, Community, Membership, Player, Role, User
from communities.permissions import Actor

admin.site.site_header = admin.site.site_title = "Leaguehall"
# The site's own sign-in page, which limits attempts.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.unregister(Group)


@admin.register(User)
class AccountAdmin(GuardedChanges, BriefDeletion, UserAdmin):
    @contextmanager
    def lock(self, obj: User) -> Iterator[None]:
        with transaction.atomic():
            User.objects.filter(pk=obj.pk).update(id=F("id"))  # SQLite has no FOR UPDATE
            yield

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        owns_a_community = obj and obj.memberships.filter(role=Role.OWNER).exists()
        return super().has_delete_permission(request, obj) and not owns_a_community

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        members.delete_account(obj)


@admin.register(Community)
class CommunityAdmin(BriefDeletion, FactAdmin):
    list_display = ["name", "slug", "is_public", "timezone", "created_at"]
    search_fields = ["name", "slug"]
    ordering = ["slug"]
    set_once = ()

    def create(self, request: HttpRequest, obj: Community) -> Community:
        return found_community(None, **model_to_dict(obj, SETTINGS))

    def update(self, actor: Actor, obj: Community, changes: dict[str, Any]) -> Community:
        return update_community(actor, **changes)

    def delete_model(self, request: HttpRequest, obj: Community) -> None:
        delete_community(operator(request, obj))


@admin.register(Membership)
class MembershipAdmin(FactAdmin):
    list_display = ["user", "community", "role"]
    list_select_related = ["user", "community"]
    autocomplete_fields = ["community", "user"]
    search_fields = ["user__username", "community__slug"]
    set_once = ("community", "user")

    def create(self, request: HttpRequest, obj: Membership) -> Membership:
        return members.admit(operator(request, obj), obj.user, obj.role)

    def update(self, actor: Actor, obj: Membership, changes: dict[str, Any]) -> Membership:
        if changes.get("role") == Role.OWNER:
            members.hand_over(actor, obj)
        elif changes:
            members.set_role(actor, obj, obj.role)
        return obj

    def has_delete_permission(self, request: HttpRequest, obj: Membership | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.role == Role.OWNER)

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        members.remove_member(operator(request, obj), obj)


@admin.register(Player)
class PlayerAdmin(NamedAdmin):
    list_display = ["name", "community", "retired"]
    autocomplete_fields = ["community", "user"]

    def create(self, request: HttpRequest, obj: Player) -> Player:
        actor = operator(request, obj)
        player = players.create_player(actor, obj.name, obj.external_id)
        return self.update(actor, player, {"retired": obj.retired, "user": obj.user})

    def update(self, actor: Actor, obj: Player, changes: dict[str, Any]) -> Player:
        if "user" in changes:
            claims.unlink_player(actor, obj)
            if user := changes.pop("user"):
                claims.link_player(actor, obj, user.pk)
        return players.update_player(actor, obj, **changes)

    def delete_model(self, request: HttpRequest, obj: Player) -> None:
        players.delete_player(operator(request, obj), obj)


@admin.register(AuditEntry)
class AuditEntryAdmin(ReadOnlyAdmin):
    list_display = ["at", "community", "user", "bot", "subject", "subject_id", "verb"]
    list_select_related = ["community", "user"]

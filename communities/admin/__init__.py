from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from communities.admin.base import BriefDeletion, FactAdmin, NamedAdmin, ReadOnlyAdmin
from communities.founding import delete_community
from communities.members import delete_account
from communities.models import AuditEntry, Community, Membership, Player, Role, User
from communities.permissions import Actor

admin.site.site_header = admin.site.site_title = "Leaguehall"
# The site's own sign-in page, which limits attempts.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.unregister(Group)


@admin.register(User)
class AccountAdmin(BriefDeletion, UserAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        owns_a_community = obj and obj.memberships.filter(role=Role.OWNER).exists()
        return super().has_delete_permission(request, obj) and not owns_a_community

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)


@admin.register(Community)
class CommunityAdmin(BriefDeletion, FactAdmin):
    list_display = ["name", "slug", "is_public", "timezone", "created_at"]
    search_fields = ["name", "slug"]
    ordering = ["slug"]
    set_once = ()

    def delete_model(self, request: HttpRequest, obj: Community) -> None:
        delete_community(Actor.operator(obj, request.user.pk))


@admin.register(Membership)
class MembershipAdmin(FactAdmin):
    list_display = ["user", "community", "role"]
    list_select_related = ["user", "community"]
    autocomplete_fields = ["community", "user"]
    search_fields = ["user__username", "community__slug"]
    set_once = ()


@admin.register(Player)
class PlayerAdmin(NamedAdmin):
    list_display = ["name", "community", "retired"]
    autocomplete_fields = ["community", "user"]


@admin.register(AuditEntry)
class AuditEntryAdmin(ReadOnlyAdmin):
    list_display = ["at", "community", "user", "bot", "subject", "subject_id", "verb"]
    list_select_related = ["community", "user"]

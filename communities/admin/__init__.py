from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from communities.admin.base import BriefDeletion, FactAdmin, NamedAdmin, ReadOnlyAdmin
from communities.founding import delete_community
from communities.models import AuditEntry, Community, Membership, Player, User
from communities.permissions import Actor

admin.site.site_header = admin.site.site_title = "Leaguehall"
# The site's own sign-in page, which limits attempts.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.unregister(Group)
admin.site.register(User, UserAdmin)


@admin.register(Community)
class CommunityAdmin(BriefDeletion, FactAdmin):
    list_display = ["name", "slug", "is_public", "timezone", "created_at"]
    search_fields = ["name", "slug"]
    ordering = ["slug"]
    set_once = ()

    def delete_model(self, request: HttpRequest, obj: Community) -> None:
        delete_community(Actor.operator(obj, request.user.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Community]) -> None:
        for community in queryset:
            self.delete_model(request, community)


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

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group

from communities.admin.base import BriefDeletion, FactAdmin, NamedAdmin, ReadOnlyAdmin
from communities.models import AuditEntry, Community, Membership, Player, User

admin.site.site_header = admin.site.site_title = "Leaguehall"
admin.site.unregister(Group)
admin.site.register(User, UserAdmin)


@admin.register(Community)
class CommunityAdmin(BriefDeletion, FactAdmin):
    list_display = ["name", "slug", "is_public", "timezone", "created_at"]
    search_fields = ["name", "slug"]
    ordering = ["slug"]
    set_once = ()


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

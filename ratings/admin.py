from django.contrib import admin

from communities.admin.base import ReadOnlyAdmin
from ratings.models import Job


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "community", "function", "progress", "attempts", "finished_at", "failed"]
    list_select_related = ["community"]

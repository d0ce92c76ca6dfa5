from django.urls import path

from ratings.pages import adjustments, arena_details, rules

ARENA = "c/<slug:slug>/a/<slug:arena>/"

urlpatterns = [
    path("c/<slug:slug>/arenas/new/", arena_details.new, name="arena-new"),
    path(f"{ARENA}details/", arena_details.edit, name="arena-details"),
    path(f"{ARENA}delete/", arena_details.delete, name="arena-delete"),
    path(f"{ARENA}settings/", rules.settings, name="arena-settings"),
    path(f"{ARENA}versions/", rules.versions, name="arena-versions"),
    path(f"{ARENA}progress/", rules.progress, name="arena-progress"),
    path(f"{ARENA}adjustments/", adjustments.adjustments, name="adjustments"),
    path(f"{ARENA}adjustments/<int:pk>/delete/", adjustments.delete, name="adjustment-delete"),
]

from django.contrib import admin
from django.urls import include, path

from config.operators import first_operator

urlpatterns = [
    path("api/v1/", include("config.api_urls")),
    path("", include("ratings.pages.reading_urls")),
    path("", include("ratings.pages.rules_urls")),
    path("", include("ratings.pages.explaining_urls")),
    path("", include("arenas.pages.recording_urls")),
    path("", include("arenas.pages.event_urls")),
    path("", include("arenas.pages.transfer_urls")),
    path("", include("communities.pages.urls")),
    path("", include("communities.pages.token_urls")),
    path("welcome/<str:token>/", first_operator, name="first-operator"),
    path("admin/", admin.site.urls),
]

from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView

from communities.api import players
from communities.api.views import NoSuchRoute
from ratings.api.rules import Systems

of_a_community = [
    path("", include("ratings.api.urls")),
    path("players/", players.Players.as_view()),
    path("", include("arenas.api.event_urls")),
    path("", include("arenas.api.transfer_urls")),
    path("", include("ratings.api.quality_urls")),
]

urlpatterns = [
    path("communities/<slug:slug>/", include(of_a_community)),
    path("systems/", Systems.as_view()),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    re_path("", NoSuchRoute.as_view()),
]

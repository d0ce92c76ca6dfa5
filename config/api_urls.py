from django.urls import include, path, re_path
from django.views.generic import TemplateView

from communities.api.communities import Caller, Communities
from communities.api.documents import openapi
from communities.api.links import Join
from communities.api.views import NoSuchRoute
from ratings.api.rules import Systems

of_a_community = [
    path("", include("ratings.api.urls")),
    path("", include("communities.api.urls")),
    path("", include("arenas.api.event_urls")),
    path("", include("arenas.api.transfer_urls")),
    path("", include("ratings.api.quality_urls")),
]

urlpatterns = [
    path("communities/<slug:slug>/", include(of_a_community)),
    path("communities/", Communities.as_view()),
    path("me/", Caller.as_view()),
    path("join/", Join.as_view()),
    path("systems/", Systems.as_view()),
    path("schema/", openapi, name="api-schema"),
    path("docs/", TemplateView.as_view(template_name="api/docs.html"), name="api-docs"),
    re_path("", NoSuchRoute.as_view()),
]

from django.urls import include, path
from django.views.generic import View

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("account/", View.as_view(), name="account"),
    path("found/", View.as_view(), name="found"),
    path("c/<slug:slug>/manage/", View.as_view(), name="manage"),
    path("c/<slug:slug>/claim/", View.as_view(), name="claim"),
    path("c/<slug:slug>/players/<int:pk>/edit/", View.as_view(), name="player-edit"),
    path("c/<slug:slug>/games/<slug:game>/edit/", View.as_view(), name="game-edit"),
]

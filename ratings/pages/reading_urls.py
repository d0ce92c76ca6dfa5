from django.urls import include, path
from django.views.generic import View

urlpatterns = [
    path("", View.as_view(), name="home"),
    path("language/", include("django.conf.urls.i18n")),
    path("c/<slug:slug>/", View.as_view(), name="board"),
    path("c/<slug:slug>/arenas/", View.as_view(), name="arenas"),
    path("c/<slug:slug>/a/<slug:arena>/", View.as_view(), name="arena"),
    path("c/<slug:slug>/a/<slug:arena>/projector/", View.as_view(), name="projector"),
    path("c/<slug:slug>/matches/", View.as_view(), name="matches"),
    path("c/<slug:slug>/matches/<int:pk>/", View.as_view(), name="match"),
    path("c/<slug:slug>/players/", View.as_view(), name="players"),
    path("c/<slug:slug>/players/<int:pk>/", View.as_view(), name="player"),
    path("c/<slug:slug>/games/", View.as_view(), name="games"),
    path("c/<slug:slug>/games/<slug:game>/", View.as_view(), name="game"),
]

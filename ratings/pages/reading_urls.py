from django.urls import include, path

from ratings.pages.reading import directories, feed, game, leaderboard, match, player, projector, versus

urlpatterns = [
    path("", directories.communities, name="home"),
    path("language/", include("django.conf.urls.i18n")),
    path("c/<slug:slug>/", leaderboard.board, name="board"),
    path("c/<slug:slug>/arenas/", directories.arenas, name="arenas"),
    path("c/<slug:slug>/a/<slug:arena>/", leaderboard.board, name="arena"),
    path("c/<slug:slug>/a/<slug:arena>/projector/", projector.projector, name="projector"),
    path("c/<slug:slug>/matches/", feed.matches, name="matches"),
    path("c/<slug:slug>/matches/<int:pk>/", match.match, name="match"),
    path("c/<slug:slug>/players/", directories.players, name="players"),
    path("c/<slug:slug>/players/<int:pk>/", player.player, name="player"),
    path("c/<slug:slug>/versus/", versus.versus, name="versus"),
    path("c/<slug:slug>/games/", directories.games, name="games"),
    path("c/<slug:slug>/games/<slug:game>/", game.game, name="game"),
]

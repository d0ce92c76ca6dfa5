from django.urls import path

from arenas.api.events import entrants, rounds, standings, tonight, tournaments

TOURNAMENT = "tournaments/<slug:tournament>/"

urlpatterns = [
    path("tournaments/", tournaments.Tournaments.as_view()),
    path(TOURNAMENT, tournaments.OneTournament.as_view()),
    path(f"{TOURNAMENT}finish/", tournaments.Finish.as_view()),
    path(f"{TOURNAMENT}entrants/", entrants.Entrants.as_view()),
    path(f"{TOURNAMENT}entrants/<int:player>/", entrants.OneEntrant.as_view()),
    path(f"{TOURNAMENT}seeds/", entrants.Seeds.as_view()),
    path(f"{TOURNAMENT}rounds/", rounds.Rounds.as_view()),
    path(f"{TOURNAMENT}rounds/<int:number>/", rounds.OneRound.as_view()),
    path(f"{TOURNAMENT}tables/<int:id>/result/", rounds.DuelResult.as_view()),
    path(f"{TOURNAMENT}standings/", standings.Standings.as_view()),
    path(f"{TOURNAMENT}medals/", standings.Medals.as_view()),
    path("tonight/", tonight.Tonight.as_view()),
]

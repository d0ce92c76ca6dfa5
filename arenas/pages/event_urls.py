from django.urls import path

from arenas.pages.events import entrants, organising, rounds, tonight, tournaments

TOURNAMENT = "c/<slug:slug>/t/<slug:tournament>/"

urlpatterns = [
    path("c/<slug:slug>/tournaments/", tournaments.listing, name="tournaments"),
    path("c/<slug:slug>/tournaments/new/", organising.new, name="tournament-new"),
    path(TOURNAMENT, tournaments.overview, name="tournament"),
    path(f"{TOURNAMENT}edit/", organising.edit, name="tournament-edit"),
    path(f"{TOURNAMENT}finish/", organising.finish, name="tournament-finish"),
    path(f"{TOURNAMENT}entrants/", entrants.entrants, name="tournament-entrants"),
    path(f"{TOURNAMENT}projector/", rounds.projector, name="tournament-projector"),
    path(f"{TOURNAMENT}rounds/<int:number>/", rounds.one_round, name="tournament-round"),
    path(f"{TOURNAMENT}rounds/<int:number>/pair/", rounds.pair, name="tournament-pair"),
    path(f"{TOURNAMENT}rounds/<int:number>/take-back/", rounds.take_back, name="tournament-take-back"),
    path(f"{TOURNAMENT}rounds/<int:number>/report/", rounds.report, name="tournament-report"),
    path("c/<slug:slug>/tonight/", tonight.tonight, name="tonight"),
]

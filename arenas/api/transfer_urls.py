from django.urls import path

from arenas.api import exports, imports

urlpatterns = [
    path("imports/", imports.Imports.as_view()),
    path("imports/<int:id>/", imports.OneImport.as_view()),
    path("imports/<int:id>/confirm/", imports.Confirmation.as_view()),
    path("exports/matches/", exports.Matches.as_view()),
    path("exports/board/", exports.Board.as_view()),
    path("exports/ledger/", exports.Ledger.as_view()),
    path("exports/archive/", exports.Archive.as_view()),
]

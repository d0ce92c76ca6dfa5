from django.urls import include, path

from ratings.api import (
    adjustments,
    anonymising,
    arenas,
    audit,
    boards,
    games,
    league_changes,
    matches,
    players,
    rules,
    settling,
)

of_an_arena = [
    path("leaderboard/", boards.Leaderboard.as_view()),
    path("", arenas.OneArena.as_view()),
    path("league-changes/", league_changes.LeagueChanges.as_view()),
    path("preview/", rules.Preview.as_view()),
    path("versions/", rules.Versions.as_view()),
    path("versions/<int:id>/", rules.OneVersion.as_view()),
    path("rule-changes/", rules.RuleEdits.as_view()),
    path("rule-changes/<int:id>/revert/", rules.RevertRules.as_view()),
    path("adjustments/", adjustments.Adjustments.as_view()),
    path("adjustments/<int:id>/", adjustments.OneAdjustment.as_view()),
]

# Routes are tried in order, so the busiest come first.
urlpatterns = [
    path("matches/", matches.Matches.as_view()),
    path("arenas/<slug:arena>/", include(of_an_arena)),
    path("arenas/", arenas.Arenas.as_view()),
    path("matches/batch/", matches.Batch.as_view()),
    path("matches/dry-run/", matches.DryRun.as_view()),
    path("matches/<int:id>/", matches.OneMatch.as_view()),
    path("players/<int:id>/", players.OnePlayer.as_view()),
    path("players/<int:id>/history/", players.History.as_view()),
    path("players/<int:id>/statistics/", players.Statistics.as_view()),
    path("players/<int:id>/head-to-head/<int:other>/", players.HeadToHead.as_view()),
    path("players/<int:id>/merge/", players.MergePlayer.as_view()),
    path("players/<int:id>/anonymise/", anonymising.AnonymisePlayer.as_view()),
    path("games/", games.Games.as_view()),
    path("games/<int:id>/", games.OneGame.as_view()),
    path("games/<int:id>/merge/", games.MergeGame.as_view()),
    path("audit/", audit.AuditLog.as_view()),
    path("audit/<int:id>/undo/", audit.Undo.as_view()),
    path("settling/", settling.Settling.as_view()),
]

"""What a site holds, in terms that outlast ids and table layouts."""

from collections import Counter

from django.apps import apps

from communities.models import Community
from ratings.boards import read_board

USERNAME, PASSWORD = "olga", "correct horse battery"


def contents(moment):
    community = Community.objects.get()
    results = community.matches.values_list("played_at", "game__name", "results__player__name", "results__score")
    return {
        "results": dict(Counter(f"{at:%Y-%m-%dT%H:%M:%S} {game} {name} {score}" for at, game, name, score in results)),
        "tournaments": sorted(community.tournaments.values_list("arena__name", flat=True)),
        "boards": {
            arena.slug: [[row.name, round(row.rating, 6), row.league] for row in read_board(arena, moment).rows]
            for arena in community.arenas.all()
        },
    }


def row_counts():
    """A release that renames or folds a model says here where its rows went."""
    ours = [model for app in ("communities", "arenas") for model in apps.get_app_config(app).get_models()]
    return {model._meta.label: model._base_manager.count() for model in ours}

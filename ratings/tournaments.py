"""Tournaments for readers, remembered until the community changes."""

from arenas.tournaments.access import tournament_at
from arenas.tournaments.progress import Progress
from communities.models import Community
from ratings.boards import remembered
from ratings.systems.leagues import FOREVER


def read_progress(community: Community, slug: str) -> Progress:
    """Not for writers, who need it as it stands under the lock."""
    tournament = tournament_at(community, slug)
    return remembered(community, f"progress:{tournament.pk}", lambda: (Progress(tournament), FOREVER))

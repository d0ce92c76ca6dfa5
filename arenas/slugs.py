from communities.models import Community
from communities.names import free_slug

MAIN_SLUG = "main"


def free_arena_slug(community: Community, name: str, fallback: str) -> str:
    """Games and tournaments lend their slugs to their arenas, so all three share one namespace."""
    return free_slug(name, {MAIN_SLUG, *community.arenas.values_list("slug", flat=True)}, fallback)

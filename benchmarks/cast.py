"""What is added to an imported history so that every page has something to show."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from arenas.drafts import MatchDraft, Seat
from arenas.matches import record_match
from arenas.tournaments.entrants import enter_players
from arenas.tournaments.organising import create_tournament
from arenas.tournaments.progress import Progress
from communities.models import Community, Membership, Player, Role, User
from communities.writing import writing
from ratings.models import Standing
from ratings.seeding import seed_and_pair
from tests.access.world import furnish
from tests.club import Club

ENTRANTS = 200
ROUNDS_PLAYED = 3


def assemble(community: Community) -> dict[str, Any]:
    """The values for the table of routes. The player is the keenest one, and is the owner who signs in."""
    club, owner = Club(community), User.objects.create_user("owner")
    Membership.objects.create(community=community, user=owner, role=Role.OWNER)
    standings = Standing.objects.filter(arena=club.arena()).select_related("player")
    keen = [standing.player for standing in standings.order_by("-matches")[:ENTRANTS]]
    keen[0].user = owner
    keen[0].save()
    game = community.games.annotate(played=Count("matches")).order_by("-played")[0]
    latest = community.matches.latest("played_at", "id")
    values = furnish(club)
    _hold_open(club, game.pk, keen)
    return values | {
        "owner": owner,
        "keen": keen,
        "player": keen[0].pk,
        "other": keen[1].pk,
        "game": game.pk,
        "game_slug": game.slug,
        "match": latest.pk,
    }


def add_neighbours(count: int) -> None:
    with transaction.atomic():
        for number in range(count):
            club = Club(Community.objects.create(slug=f"club-{number}", name=f"Club {number}", is_public=True))
            with writing(club.community.pk):
                for sides in "ABCD", "BC", "DAC":
                    club.play(*sides)


def _hold_open(club: Club, game_id: int, players: list[Player]) -> None:
    now, day = timezone.now(), timedelta(days=1)
    tournament = create_tournament(
        club.actor, name="Open", format="swiss", game_id=game_id, starts_at=now - day, ends_at=now + day
    )
    enter_players(club.actor, tournament, [player.pk for player in players])
    for _ in range(ROUNDS_PLAYED):
        seed_and_pair(club.actor, tournament)
        with writing(club.community.pk):
            for table in Progress(tournament).latest.tables:
                seats = [Seat(player, place=place) for place, player in enumerate(table.sitting.players, 1)]
                if table.number:
                    record_match(club.actor, MatchDraft(game_id, timezone.now(), seats, tournament_id=tournament.pk))

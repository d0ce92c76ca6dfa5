from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from arenas.models import Arena
from communities.models import Community, User
from ratings.boards import read_board
from ratings.systems import SYSTEMS
from ratings.verification import first_difference


def test_the_demo_is_public_up_to_date_and_shows_everything(db):
    call_command("load_demo")
    demo = Community.objects.get(slug="demo", is_public=True)
    assert not User.objects.exists()
    assert timezone.now() - demo.matches.latest("played_at").played_at < timedelta(hours=5)
    assert {row.league for row in read_board(demo.arenas.get(slug="main")).rows} == {"top", "amateur", "novice"}
    assert {arena.kind for arena in demo.arenas.all()} == set(Arena.Kind)
    assert {arena.system for arena in demo.arenas.all() if read_board(arena).rows} == set(SYSTEMS)
    assert demo.tournaments.get().rounds.count() == 4
    assert first_difference(demo) is None

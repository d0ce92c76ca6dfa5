import re
from datetime import timedelta

from django.utils import timezone

from arenas.configuring import create_arena
from communities.models import Community, Membership
from ratings.pages.reading import game
from tests.club import START


def test_a_private_community_is_listed_only_for_its_members(client, member_with):
    secret = Community.objects.create(slug="secret", name="Тайный клуб")
    user = member_with()
    client.force_login(user)
    assert "/c/secret/" not in client.get("/", {"q": "тайный"}).text
    Membership.objects.create(community=secret, user=user)
    assert "/c/secret/" in client.get("/").text


def test_public_communities_are_searched_in_any_script(client, community):
    Community.objects.create(slug="open", name="Открытый клуб", is_public=True)
    assert [each.slug for each in client.get("/", {"q": "ОТКРЫТЫЙ"}).context["public"]] == ["open"]


def test_arenas_are_grouped_by_whether_they_have_begun_or_ended(read, club):
    soon = timezone.now() + timedelta(days=5)
    create_arena(club.actor, "season", name="Next", starts_at=soon, ends_at=soon + timedelta(days=5))
    create_arena(club.actor, "season", name="Old", starts_at=START, ends_at=START + timedelta(days=5))
    club.play("Ada", "Bo")
    assert re.search("Running All games .* Ada Upcoming Next .* Finished Old .* Ada", read("arenas/"))


def test_games_come_most_played_first_with_their_champions(read, club):
    club.play("Ada", "Bo")
    club.play("Bo", "Ada", game="Go")
    club.play("Bo", "Ada", game="Go")
    club.game("Unplayed")
    assert re.search("Go Bo 6 Jan 2025 2 A Azul Ada 6 Jan 2025 1 U Unplayed 0", read("games/"))
    assert "No matches yet" in read("games/unplayed/")


def test_a_game_page_says_when_records_cover_only_part_of_its_history(read, club, monkeypatch):
    monkeypatch.setattr(game, "RECORD_MATCHES", 1)
    club.play("Ada", "Bo", scores=[99, 1])
    club.play("Ada", "Bo", scores=[50, 2])
    assert re.search("Champion Ada .* Best scores Ada 6 Jan 2025 50 .* In the latest 1 match", read("games/azul/"))
    assert "Best scores Ada 6 Jan 2025 99" in read("games/azul/", records="all")

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from arenas.configuring import create_arena
from communities.models import Community, Membership, Role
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


@pytest.mark.parametrize(
    ("games", "sides", "scope"),
    [
        (["Go", "Azul"], {"min_sides": 3, "max_sides": 4}, "· Azul, Go · 3–4 sides"),
        ([], {"max_sides": 2}, "· Every game · 2 sides"),
        (["Go"], {"min_sides": 3}, "· Go · 3 sides or more"),
    ],
)
def test_a_custom_arena_says_what_it_counts(read, club, games, sides, scope):
    create_arena(club.actor, "custom", name="Mix", games=[club.game(name).pk for name in games], **sides)
    assert scope in read("a/mix/")
    assert scope in read("arenas/")


def test_a_member_adds_a_game_from_the_list(client, read, club, member_with):
    assert "Add a game" not in read("games/")
    assert client.post("/c/club/games/", {"name": "Golf"}).status_code == 403
    client.force_login(member_with(Role.MEMBER))
    assert "Add a game" in read("games/")
    assert client.post("/c/club/games/", {"name": "Golf", "low_wins": "on"}).url == "/c/club/games/golf/"
    assert "Golf is already a game here." in client.post("/c/club/games/", {"name": "golf"}).text
    assert list(club.community.games.values_list("name", "low_wins")) == [("Golf", True)]


def test_equals_are_listed_as_in_a_dictionary(read, club):
    for name in "Zorv", "Élvo", "Яна", "Ёжик":
        club.play(name, None, game=name)
    for path in "players/", "games/":
        assert re.search("Élvo.*Zorv.*Ёжик.*Яна", read(path))
    assert list(club.board()) == ["Élvo", "Zorv", "Ёжик", "Яна"]

import re

from arenas.configuring import RuleChange, create_arena
from arenas.merging import merge_players


def test_a_player_page_tells_the_whole_career(read, client, club):
    create_arena(club.actor, "custom", RuleChange("levels", leagues=[]), name="Climb")
    for sides in ("Ada", "Bo"), ("Ada", "Bo"), ("Bo", "Cy", "Ada"):
        club.play(*sides)
    path = f"players/{club.player('Ada').pk}/"
    text = read(path)
    assert re.search(r"Rating \d+ Level 2 Rank 1 Peak \d+ Matches 3 Won outright 67%", text)
    assert "First 2 Second 0 Third 1" in text
    assert "Wins in a row now 0 Most wins in a row 2" in text
    assert "Bo 2 – 1 Cy 0 – 1" in text
    assert "2 of 6 experience" in read(path, arena="climb")
    assert 0 < client.get(f"/c/club/{path}").context["way_up"] < 0.2


def test_a_player_with_only_friendlies_has_matches_but_no_rating(read, club):
    club.play("Ada", "Bo", friendly=True)
    assert re.search("No rating yet .* Azul .* Unrated", read(f"players/{club.player('Ada').pk}/"))


def test_a_link_to_a_merged_player_leads_to_the_survivor(client, club):
    gone = club.player("Rob").pk
    merge_players(club.actor, club.player("Rob"), club.player("Robert"))
    assert client.get(f"/c/club/players/{gone}/").url == f"/c/club/players/{club.player('Robert').pk}/"


def test_any_two_players_can_be_compared(read, club):
    club.play("Ada", "Bo")
    club.play(("Ada", "Bo"), "Cy")
    assert re.search("Ada 1 – 0 B Bo 1 meeting 1 match as team-mates", read("versus/", player="ada", other="bo"))
    assert "two different players" in read("versus/", 400, player="Ada", other="ada")


def test_the_retired_are_listed_apart_but_found_by_search(read, club):
    club.play("Ada", "Bo")
    club.community.players.filter(name="Bo").update(retired=True)
    assert "Ada 1 match 64" in read("players/")
    assert "Bo" not in read("players/")
    assert "Bo Retired" in read("players/", retired="")
    assert "Bo Retired" in read("players/", q="bo")


def test_a_shared_first_is_told_apart_from_a_win(read, club):
    club.play("Ada", "Bo", "Cy", places=[1, 1, 3])
    text = read(f"players/{club.player('Ada').pk}/")
    assert "Won outright 0% Tied for first 100%" in text and "First 1 1 shared" in text


def test_only_a_members_own_player_offers_renaming_and_not_me(client, read, club, member_with):
    user, own, other = member_with(), club.player("Ada"), club.player("Bo")
    club.community.players.filter(pk=own.pk).update(user=user)
    client.force_login(user)
    assert "Rename, or not me" in read(f"players/{own.pk}/")
    assert "Rename, or not me" not in read(f"players/{other.pk}/")

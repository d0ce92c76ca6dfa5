"""Names that release 1.0.0 told apart, and that now count as one."""

import hmac
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from arenas.games import game_named, update_game
from arenas.merging import merge_players
from communities.models import Community, Role, User
from communities.models.users import user_named
from communities.names import spelling_key
from communities.pages.lookalikes import lookalikes
from communities.players import find_or_create_player, forget_alias, player_named, update_player
from ratings.anonymising import anonymise_player
from ratings.downloads import download
from tests.club import Club
from tests.ratings.test_anonymising import import_file
from tests.tabs import Tab

PLAYERS = "Kırtaç", "KIRTAÇ", "Anna\u200c", "Anna", "\u2800"
GAMES = "Tavla İki", "Tavla iki"
USERS = "sıla", "sila"


def store_as_released(row, name, name_column="name", key_column="name_key"):
    type(row).objects.filter(pk=row.pk).update(**{name_column: name, key_column: spelling_key(name)})
    return row


@pytest.fixture
def upgraded(club, member_with):
    """The rows by name, after the migrations."""
    club.play(*(f"P{n}" for n in range(len(PLAYERS))), game="G0")
    rows = {name: store_as_released(club.player(f"P{n}"), name) for n, name in enumerate(PLAYERS)}
    rows |= {name: store_as_released(club.game(f"G{n}"), name) for n, name in enumerate(GAMES)}
    for n, name in enumerate(USERS):
        rows[name] = store_as_released(member_with(username=f"u{n}"), name, "username", "username_key")
    rows["DEMİROK"] = update_player(club.actor, club.player("Former"), name="Renamed")
    store_as_released(rows["DEMİROK"].aliases.get(), "DEMİROK", key_column="key")
    rows["Demirok"] = club.player("Demirok")
    people = import_module("communities.migrations.0003_refold_names")
    for step in people.refold_players, people.refold_usernames:
        step(apps, None)
    import_module("arenas.migrations.0006_refold_game_names").refold_games(apps, None)
    for row in rows.values():
        row.refresh_from_db()
    return rows


def test_both_of_a_pair_stay_and_each_answers_to_its_own_spelling(club, upgraded):
    for row in upgraded.values():
        row.save()
    assert set(club.board()) == set(PLAYERS)
    assert all(player_named(club.community, name) == upgraded[name] for name in (*PLAYERS, "Demirok", "DEMİROK"))
    assert all(game_named(club.community, name) == upgraded[name] for name in GAMES)
    assert all(user_named(name) == upgraded[name] for name in USERS)
    assert user_named("SİLA") == User.objects.get(username="sıla")


def test_the_one_left_of_a_pair_answers_to_every_spelling(club, upgraded):
    renamed = update_player(club.actor, upgraded["Kırtaç"], name="Ahmet")
    forget_alias(club.actor, renamed.aliases.get())
    assert find_or_create_player(club.actor, "Kırtaç") == (upgraded["KIRTAÇ"], False)


def test_a_sheet_finds_each_of_a_pair(club, upgraded):
    import_file(club, "date,game,winner,loser\n2025-01-01,Tavla iki,KIRTAÇ,Kırtaç\n")
    match = upgraded["Tavla iki"].matches.get()
    assert [each.player for each in match.results.all()] == [upgraded["KIRTAÇ"], upgraded["Kırtaç"]]


def test_admins_are_shown_each_pair_until_it_is_mended(club, upgraded, client, member_with):
    groups = [{name for name, _url in group} for _kind, group in lookalikes(club.community)]
    expected = PLAYERS[:2], PLAYERS[2:4], PLAYERS[4:], ("Demirok", "DEMİROK"), GAMES, USERS
    assert sorted(map(sorted, groups)) == sorted(map(sorted, expected))
    client.force_login(member_with(Role.ADMIN))
    assert f"/players/{upgraded['KIRTAÇ'].pk}/edit/" in client.get("/c/club/manage/").text
    merge_players(club.actor, upgraded["Kırtaç"], upgraded["KIRTAÇ"])
    update_player(club.actor, upgraded["\u2800"], name="Visible")
    update_player(club.actor, upgraded["Anna"], name="Anna B")
    forget_alias(club.actor, upgraded["Anna"].aliases.get())
    update_game(club.actor, upgraded["Tavla İki"], name="Backgammon")
    assert [group[0][0] for _kind, group in lookalikes(club.community)] == ["Demirok", "sıla"]
    assert player_named(club.community, "Kırtaç") == upgraded["KIRTAÇ"]


@pytest.mark.parametrize("name", PLAYERS)
def test_each_can_be_edited_without_being_renamed(club, upgraded, client, member_with, name):
    client.force_login(member_with(Role.ADMIN))
    Tab(client, f"/c/club/players/{upgraded[name].pk}/edit/").save(retired="on")
    assert club.community.players.get(retired=True).name == name


def test_neither_can_take_the_others_name(club, upgraded):
    with pytest.raises(ValidationError):
        update_player(club.actor, upgraded["Anna\u200c"], name="Anna")


def test_an_archive_with_a_pair_imports_whole(club, upgraded):
    archive = download(club.actor, "archive", club.arena(), "csv", address="").getvalue().decode()
    elsewhere = Club(Community.objects.create(slug="moved", name="Moved"))
    import_file(elsewhere, archive, "archive.json")
    assert elsewhere.elos() == club.elos()
    assert [player_named(elsewhere.community, name).name for name in PLAYERS] == list(PLAYERS)
    assert [game_named(elsewhere.community, name).name for name in GAMES] == list(GAMES)


def test_a_digest_made_by_the_first_release_still_matches(club):
    player = anonymise_player(club.actor, club.player("Someone"))
    digest = hmac.new(b"salt", "kırtaç".encode(), "sha256").hexdigest()
    player.aliases.create(community=club.community, kind="digest", key=f"name:salt:{digest}")
    assert find_or_create_player(club.actor, "Kırtaç") == (player, False)

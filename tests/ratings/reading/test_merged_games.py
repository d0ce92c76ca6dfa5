from importlib import import_module

import pytest
from django.apps import apps

from arenas.merging import merge_games
from arenas.models.games import GameRedirect


@pytest.mark.parametrize("path", ["games/{}/?records=all", "a/{}/?league=novice", "a/{}/how/"])
def test_a_merged_games_addresses_lead_to_the_last_survivor(client, club, path):
    azul, twin, go = club.game("Azul"), club.game("Azul!"), club.game("Go")
    merge_games(club.actor, twin, azul)
    merge_games(club.actor, azul, go)
    for slug in "azul", "azul-2":
        assert client.get(f"/c/club/{path.format(slug)}").url == f"/c/club/{path.format('go')}"
    assert client.get(f"/c/club/{path.format('chess')}").status_code == 404


def test_a_new_game_owns_a_freed_address(client, club):
    merge_games(club.actor, club.game("Azul"), club.game("Go"))
    club.game("Azul?")
    assert client.get("/c/club/games/azul/").context["game"].name == "Azul?"


def test_the_upgrade_redirects_games_that_were_merged_before_it(client, club):
    merge_games(club.actor, club.game("Ticket to Ride"), club.game("Go"))
    GameRedirect.objects.all().delete()
    import_module("arenas.migrations.0004_game_redirects").redirect_merged_games(apps, None)
    assert client.get("/c/club/games/ticket-to-ride/").url == "/c/club/games/go/"

import pytest
from django.core.exceptions import ValidationError

from arenas.games import game_named, update_game


def test_a_renamed_game_keeps_its_address_and_is_found_by_its_former_name(club):
    game = update_game(club.actor, club.game("Azul"), name="Азул")
    assert (game.slug, club.arena("azul").name) == ("azul", "Азул")
    assert game_named(club.community, "AZUL") == game


def test_a_game_cannot_take_the_name_of_another(club):
    club.game("Go")
    with pytest.raises(ValidationError, match="already a game"):
        update_game(club.actor, club.game("Azul"), name="go")


def test_changing_which_score_wins_rates_the_matches_again(club):
    club.play("A", "B", scores=[10, 3])
    update_game(club.actor, club.game(), low_wins=True)
    assert club.elos() == club.elos("azul") == {"B": 1016, "A": 984}

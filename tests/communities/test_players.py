import unicodedata

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from communities.models import Role
from communities.names import NAME_LENGTH
from communities.permissions import Actor
from communities.players import (
    create_player,
    find_or_create_player,
    forget_alias,
    player_named,
    update_player,
)


@pytest.mark.parametrize(
    ("name", "twin"),
    [("Fela", "fela "), ("Fela", "ＦＥＬＡ"), ("Иван", "иван"), ("José", unicodedata.normalize("NFD", "José"))],
)
def test_names_that_differ_in_case_spacing_or_form_are_one_player(operator, name, twin):
    player = create_player(operator, name)
    assert find_or_create_player(operator, twin) == (player, False)
    with pytest.raises(ValidationError, match="already a player"):
        create_player(operator, twin)
    with pytest.raises(ValidationError, match="already a player"):
        update_player(operator, create_player(operator, "Other"), name=twin)


def test_an_underscore_is_no_wildcard(club, client, member_with):
    club.player("axb")
    assert player_named(club.community, "a_b") is None
    client.force_login(member_with(Role.ADMIN))
    assert not client.get("/c/club/manage/players/", {"q": "a_b"}).context["page"]
    assert client.get("/c/club/manage/players/", {"q": "AXB"}).context["page"]


def test_an_outside_id_is_matched_before_a_name(operator):
    lev = create_player(operator, "Lev", "steam:1")
    create_player(operator, "Ada")
    assert find_or_create_player(operator, "Ada", "steam:1") == (lev, False)
    assert find_or_create_player(operator, external_id="steam:1") == (lev, False)


def test_a_true_namesake_is_numbered(operator):
    names = [find_or_create_player(operator, "Lev", f"steam:{n}")[0].name for n in (1, 2, 3, 2)]
    assert names == ["Lev", "Lev (2)", "Lev (3)", "Lev (2)"]


def test_the_longest_name_still_has_room_for_its_number(operator):
    create_player(operator, "x" * NAME_LENGTH, "1")
    assert create_player(operator, "x" * NAME_LENGTH, "2").name == "x" * (NAME_LENGTH - 4) + " (2)"


def test_a_player_known_by_name_alone_takes_the_first_outside_id(operator):
    ada = create_player(operator, "Ada")
    assert find_or_create_player(operator, "ada", "steam:7") == (ada, False)
    ada.refresh_from_db()
    assert ada.external_id == "steam:7"


@pytest.mark.parametrize("external_id", ["taken", "x" * 201, "a\0b"])
def test_a_taken_or_unusable_outside_id_is_refused(operator, external_id):
    create_player(operator, "Ada", "taken")
    with pytest.raises(ValidationError) as refusal:
        create_player(operator, "Bo", external_id)
    assert set(refusal.value.message_dict) == {"external_id"}


def test_a_former_name_finds_the_player_until_it_is_forgotten(operator, community):
    player = update_player(operator, create_player(operator, "Rob"), name="Robert")
    assert player_named(community, "rob") == player
    forget_alias(operator, player.aliases.get())
    assert create_player(operator, "Rob") != player


def test_taking_a_former_name_back_leaves_only_the_other_as_an_alias(operator):
    player = create_player(operator, "Rob")
    for name in "Robert", "Rob", "ROB":
        player = update_player(operator, player, name=name)
    assert (player.name, [alias.name for alias in player.aliases.all()]) == ("ROB", ["Robert"])


def test_saving_a_player_unchanged_logs_nothing(operator, community):
    update_player(operator, create_player(operator, "Ada"), name="Ada", external_id="", retired=False)
    assert [entry.verb for entry in community.audit_entries.all()] == ["created"]


def test_a_retired_player_is_off_the_board_but_still_rated(club):
    club.play("A", "B")
    update_player(club.actor, club.player("A"), retired=True)
    assert club.elos() == {"B": 984}
    update_player(club.actor, club.player("A"), retired=False)
    assert club.elos() == {"A": 1016, "B": 984}


def test_only_admins_change_players(club, member_with):
    scorer = Actor.person(club.community, member_with(Role.SCORER).pk)
    with pytest.raises(PermissionDenied):
        update_player(scorer, club.player("A"), name="B")

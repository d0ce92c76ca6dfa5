import pytest

from arenas.games import update_game
from communities.founding import update_community
from communities.members import set_role
from communities.models import Community, Role
from communities.players import update_player
from ratings.anonymising import anonymise_player
from tests.tabs import Tab

SETTINGS = "/c/club/manage/settings/"


@pytest.fixture(autouse=True)
def owner(client, member_with):
    client.force_login(member_with(Role.OWNER))


def stored(*fields):
    return Community.objects.values_list(*fields).get()


def test_an_old_settings_tab_does_not_make_the_club_public_again(client, operator):
    update_community(operator, is_public=True)
    tab = Tab(client, SETTINGS)
    update_community(operator, is_public=False, timezone="Asia/Tokyo")
    assert tab.save(description="Tuesdays").answer.status_code == 302
    assert stored("is_public", "timezone", "description") == (False, "Asia/Tokyo", "Tuesdays")


def test_two_changes_to_one_field_are_asked_about_and_saving_again_replaces(client, operator):
    update_community(operator, is_public=True)
    tab = Tab(client, SETTINGS)
    update_community(operator, name="Theirs", is_public=False)
    asked = tab.save(name="Mine", description="Tuesdays")
    assert "Someone changed this to “Theirs”" in asked.answer.text
    assert stored("name", "description") == ("Theirs", "")
    asked.save()
    assert stored("name", "description", "is_public") == ("Mine", "Tuesdays", False)


def test_the_same_change_twice_is_no_conflict(client, operator):
    tab = Tab(client, SETTINGS)
    update_community(operator, name="Same")
    assert tab.save(name="Same").answer.status_code == 302


def test_a_tampered_form_asks(client):
    tab = Tab(client, SETTINGS).save(**{"name": "Mine", "shown-name": "x:y"})
    assert "Someone changed this" in tab.answer.text


def test_an_old_player_tab_does_not_undo_a_rename(client, club):
    player = club.player("Rob")
    tab = Tab(client, f"/c/club/players/{player.pk}/edit/")
    update_player(club.actor, player, name="Robert")
    tab.save(retired="on")
    player.refresh_from_db()
    assert (player.name, player.retired) == ("Robert", True)


def test_an_edit_to_what_can_no_longer_be_changed_is_not_dropped_silently(client, club):
    player = club.player("Rob")
    tab = Tab(client, f"/c/club/players/{player.pk}/edit/")
    anonymise_player(club.actor, player)
    assert "can no longer be changed" in tab.save(name="Robert").answer.text


def test_an_old_game_tab_does_not_turn_results_round(client, club):
    game = club.game()
    tab = Tab(client, "/c/club/games/azul/edit/")
    update_game(club.actor, game, low_wins=True)
    tab.save(name="Azul Duel")
    game.refresh_from_db()
    assert (game.name, game.low_wins) == ("Azul Duel", True)


def test_an_old_member_tab_does_not_give_a_role_back(client, operator, member_with):
    membership = member_with(Role.ADMIN).memberships.get()
    tab = Tab(client, f"/c/club/manage/members/{membership.pk}/")
    set_role(operator, membership, Role.MEMBER)
    tab.save()
    assert "Someone changed this to “Member”" in tab.save(role=Role.SCORER.value).answer.text
    membership.refresh_from_db()
    assert membership.role == Role.MEMBER

import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client

from communities.claims import claim_player, link_player, reject_claim, unlink_player
from communities.models import Role
from communities.permissions import Actor
from communities.players import update_player
from communities.tokens import create_personal_token
from tests.tabs import Tab


@pytest.fixture
def member(client, community, member_with):
    user = member_with()
    client.force_login(user)
    return Actor.person(community, user.pk)


@pytest.fixture
def admins(member_with):
    client = Client()
    client.force_login(member_with(Role.ADMIN))
    return client


def test_a_claim_is_shown_to_its_maker_and_to_admins_until_it_is_dealt_with(client, admins, club, member):
    claim = claim_player(member, club.player("Ada"))
    assert "You asked to play as Ada" in client.get("/c/club/").text
    assert "1 claim is waiting" in admins.get("/c/club/").text
    reject_claim(club.actor, claim)
    assert "Your request to play as Ada was turned down." in client.get("/c/club/matches/").text
    assert "claim is waiting" not in admins.get("/c/club/").text
    assert "turned down" not in client.post("/c/club/claim/withdraw/", {"choice": claim.pk}, follow=True).text


def test_a_claim_that_loses_to_another_is_shown_as_turned_down(client, club, member, member_with):
    claim_player(member, club.player("Ada"))
    link_player(club.actor, club.player("Ada"), member_with(username="ada").pk)
    assert "was turned down" in client.get("/c/club/claim/").text


def test_an_old_tab_approves_no_choice_that_it_did_not_show(admins, club, member):
    shown = claim_player(member, club.player("Ada"))
    claim_player(member, club.player("Bo"))
    assert "meanwhile" in admins.post(f"/c/club/manage/claims/{shown.pk}/", {"approve": ""}, follow=True).text
    assert club.player("Bo").user is None


def test_a_newcomer_is_asked_before_the_roster(client, club, member):
    club.player("Ada")
    text = client.get("/c/club/claim/").text
    assert text.index("I am new here") < text.index("I have played here before")


def test_a_member_renames_their_player_and_says_not_me(client, club, member):
    player = link_player(club.actor, club.player("Ada"), member.user_id)
    club.player("Bo")
    assert "already a player" in Tab(client, "/c/club/me/").save(name="bo").answer.text
    Tab(client, "/c/club/me/").save(name="Ada L")
    assert client.post("/c/club/me/not-me/", {"choice": player.pk}).url == "/c/club/claim/"
    player.refresh_from_db()
    assert (player.name, player.user) == ("Ada L", None)


def test_an_old_tab_renames_no_other_player(client, club, member):
    link_player(club.actor, club.player("Ada"), member.user_id)
    tab = Tab(client, "/c/club/me/")
    unlink_player(club.actor, club.player("Ada"))
    link_player(club.actor, club.player("Bo"), member.user_id)
    tab.save(name="Ada L")
    assert set(club.community.players.values_list("name", flat=True)) == {"Ada", "Bo"}


def test_a_member_changes_nothing_else(club, member):
    own = link_player(club.actor, club.player("Ada"), member.user_id)
    for player, change in (own, {"retired": True}), (own, {"external_id": ""}), (club.player("Bo"), {"name": "X"}):
        with pytest.raises(PermissionDenied):
            update_player(member, player, **change)


def test_the_api_renames_and_unlinks_ones_own_player(client, club, member):
    link_player(club.actor, club.player("Ada"), member.user_id)
    url = "/api/v1/communities/club/members/me/player/"
    headers = {"Authorization": f"Bearer {create_personal_token(member.user_id, 'Mine', Role.MEMBER)[1]}"}
    assert client.patch(url, {"name": "Ada L"}, "application/json", headers=headers).json()["name"] == "Ada L"
    assert [client.delete(url, headers=headers).status_code for _ in range(2)] == [204, 400]
    assert club.player("Ada L").user is None

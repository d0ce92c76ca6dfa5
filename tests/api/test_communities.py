import pytest

from communities.invitations import create_owner_link
from communities.models import Community, Role, User
from tests.api.client import Api, answer, refused_fields

ALL = "/api/v1/communities/"


@pytest.fixture
def newcomer(community):
    return Api.person(community, User.objects.create_user("newcomer"))


def test_the_list_has_public_communities_and_ones_own(api, stranger, community, member_with):
    Community.objects.create(slug="open", name="Open", is_public=True)
    Community.objects.create(slug="secret", name="Secret")

    def seen(client, query=""):
        return {each["slug"]: each["role"] for each in client.rows(ALL + query)}

    assert seen(stranger) == {"open": None}
    assert seen(api) == {"club": "admin", "open": None}
    assert seen(Api.person(community, member_with()), "?mine=true") == {"club": "member"}


def test_a_person_founds_changes_and_deletes_a_community(newcomer):
    made = answer(newcomer.post(ALL, {"name": "Шашки", "timezone": "Europe/Berlin"}), 201)
    url = f"{ALL}{made['slug']}/"
    assert (made["role"], made["is_public"], answer(newcomer.get(url))) == ("owner", False, made)
    assert refused_fields(newcomer.patch(url, {"timezone": "Mars/Olympus"})) == ["timezone"]
    assert refused_fields(newcomer.patch(url, {"slug": "club"})) == ["slug"]
    assert answer(newcomer.patch(url, {"is_public": True})) == made | {"is_public": True}
    answer(newcomer.delete(url), 204)
    assert newcomer.get(url).status_code == 404


def test_founding_takes_a_persons_strongest_token(api, stranger, community, member_with):
    clients = stranger, api, Api.person(community, member_with(), Role.ADMIN)
    assert [client.post(ALL, {"name": "New"}).status_code for client in clients] == [401, 403, 403]


def test_an_invitation_is_accepted_once(api, newcomer, community, club):
    invitation = answer(api.post("invitations/", {"role": "scorer", "player": club.player("Ada").pk}), 201)
    assert invitation["secret"] in invitation["url"]
    assert api.rows("invitations/") == [invitation]
    assert answer(newcomer.post("/api/v1/join/", {"secret": invitation["secret"]}))["role"] == "scorer"
    assert answer(newcomer.get("members/me/"))["player"] == club.player("Ada").pk
    late = Api.person(community, User.objects.create_user("late"))
    assert refused_fields(late.post("/api/v1/join/", {"secret": invitation["secret"]})) == ["secret"]


def test_an_invitation_can_be_revoked_and_an_owner_link_is_never_shown(api, newcomer, operator):
    create_owner_link(operator)
    invitation = answer(api.post("invitations/", {}), 201)
    answer(api.delete(f"invitations/{invitation['id']}/"), 204)
    assert api.rows("invitations/") == []
    assert newcomer.post("/api/v1/join/", {"secret": invitation["secret"]}).status_code == 400


def test_a_share_link_opens_the_pages_until_it_is_revoked(api, client):
    link = answer(api.post("share-links/", {"label": "Hall"}), 201)
    assert (api.rows("share-links/"), client.get(link["url"]).status_code) == ([link], 200)
    answer(api.delete(f"share-links/{link['id']}/"), 204)
    assert client.get(link["url"]).status_code == 404


def test_an_admin_changes_a_members_role_and_player(api, club, member_with):
    member_with()
    url = f"members/{api.rows('members/')[0]['id']}/"
    assert refused_fields(api.patch(url, {"role": "owner"})) == ["role"]
    for player in club.player("A").pk, club.player("B").pk, None:
        member = answer(api.patch(url, {"role": "scorer", "player": player}))
        assert (member["role"], member["player"]) == ("scorer", player)
    answer(api.delete(url), 204)
    assert api.rows("members/") == []


def test_a_member_may_leave_but_remove_nobody_else(community, member_with):
    member, other = Api.person(community, member_with()), member_with(Role.SCORER).memberships.get()
    assert member.delete(f"members/{other.pk}/").status_code == 403
    answer(member.delete(f"members/{answer(member.get('members/me/'))['id']}/"), 204)
    assert member.get("").status_code == 404


def test_the_owner_hands_over(api, community, member_with):
    owner, url = Api.person(community, member_with(Role.OWNER)), f"members/{member_with().memberships.get().pk}/"
    assert api.post(f"{url}hand-over/").status_code == 403
    assert answer(owner.post(f"{url}hand-over/"))["role"] == "owner"
    assert answer(owner.get(""))["role"] == "admin"


def test_a_claim_waits_for_an_admin(api, community, club, member_with):
    member, rival = Api.person(community, member_with()), Api.person(community, member_with(username="rival"))
    claim = answer(member.post("claims/", {"player": club.player("Ada").pk}), 201)
    assert (api.rows("claims/"), member.rows("claims/"), rival.rows("claims/")) == ([claim], [claim], [])
    assert rival.delete(f"claims/{claim['id']}/").status_code == 403
    assert answer(api.post(f"claims/{claim['id']}/approve/"))["player"] == claim["player"]

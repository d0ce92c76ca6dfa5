import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from communities.claims import claim_player, link_player
from communities.founding import found_community
from communities.invitations import create_invitation, create_share_link
from communities.models import Community, Role
from communities.permissions import Actor


@pytest.fixture
def owner(client, member_with):
    user = member_with(Role.OWNER)
    client.force_login(user)
    return user


def test_a_refused_form_keeps_what_was_typed(client, owner):
    found_community(None, "Taken")
    answer = client.post("/c/club/manage/settings/", {"name": "New name", "slug": "taken", "timezone": "Asia/Tokyo"})
    assert "Another community has this address." in answer.text
    assert 'value="New name"' in answer.text
    assert '"Asia/Tokyo" selected' in answer.text


def test_a_new_address_takes_the_admin_along(client, owner):
    answer = client.post("/c/club/manage/settings/", {"name": "Club", "slug": "hall", "timezone": "UTC"})
    assert answer.url == "/c/hall/manage/settings/"


def test_deleting_a_community_asks_for_its_address(client, owner):
    client.post("/c/club/manage/delete/", {"confirmation": "yes"})
    assert Community.objects.exists()
    client.post("/c/club/manage/delete/", {"confirmation": "club"})
    assert not Community.objects.exists()


def test_an_invitation_is_shown_at_the_sites_public_address_with_a_qr_code(client, owner, community, settings):
    settings.PUBLIC_URL = "https://hall.example.org"
    shown = client.post("/c/club/manage/invitations/", {"role": Role.MEMBER, "days": 7}, follow=True)
    assert f"https://hall.example.org/join/{community.invitations.get().secret}/" in shown.text
    assert 'src="data:image/svg+xml' in shown.text


def test_a_link_that_no_phone_can_open_says_so(client, owner, operator):
    url = f"/c/club/manage/invitations/{create_invitation(operator).pk}/"
    assert "only on this computer" in client.get(url, headers={"Host": "localhost"}).text
    assert "only on this computer" not in client.get(url).text


def test_merging_asks_first_and_warns_of_matches_between_the_two(client, owner, club):
    club.play("Rob", "Robert")
    url = f"/c/club/players/{club.player('Rob').pk}/merge/?choice={club.player('Robert').pk}"
    assert "They faced each other in 1 match," in client.get(url).text
    assert club.community.players.count() == 2
    assert "Rob is merged into Robert." in client.post(url, follow=True).text


def test_anonymising_asks_for_the_name(client, owner, club):
    url = f"/c/club/players/{club.player('Zinny').pk}/anonymise/"
    assert client.post(url, {"confirmation": "Zinn"}).context["form"].errors
    assert "Zinny" not in client.post(url, {"confirmation": "zinny"}, follow=True).text


def test_games_are_changed_and_merged(client, owner, club):
    club.play("A", "B", scores=[1, 2], game="Asul")
    url = f"/c/club/games/asul/merge/?choice={club.game('Azul', low_wins=True).pk}"
    assert "turn results round" in client.post(url).text
    client.post("/c/club/games/asul/edit/", {"name": "Asul", "low_wins": "on"})
    assert client.post(url).url == "/c/club/games/azul/edit/"
    assert club.elos("azul") == {"A": 1016, "B": 984}


def test_an_admin_who_steps_down_is_not_sent_to_a_page_that_they_cannot_open(client, member_with):
    admin = member_with(Role.ADMIN)
    client.force_login(admin)
    assert client.post(f"/c/club/manage/members/{admin.memberships.get().pk}/", {"role": 1}).url == "/account/"


@pytest.mark.parametrize("query", ["q=%00", "page=-1", f"page={10**30}", f"choice={10**30}", "choice=%00", "choice=x"])
def test_odd_queries_get_the_list(client, owner, club, query):
    assert client.get(f"/c/club/players/{club.player('A').pk}/merge/?{query}").status_code == 200


@pytest.mark.parametrize(
    "path", ["claim", *(f"manage/{x}" for x in ("members", "claims", "invitations", "links", "players"))]
)
def test_lists_take_the_same_queries_however_long(client, owner, club, member_with, path):
    counts = []
    for numbers in range(1), range(1, 5):
        for n in numbers:
            link_player(club.actor, club.player(f"Linked {n}"), member_with(username=f"linked{n}").pk)
            claim_player(Actor.person(club.community, member_with(username=f"u{n}").pk), club.player(f"P{n}"))
            create_invitation(club.actor, player=club.player(f"P{n}"))
            create_share_link(club.actor, f"Link {n}")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/c/club/{path}/").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]

import pytest
from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpResponse

from communities.founding import found_community
from communities.invitations import create_share_link, revoke_share_link
from communities.pages.access import community_page


@pytest.fixture
def link(club):
    club.play("Ada", "Bo")
    return create_share_link(club.actor, "Projector")


@pytest.mark.parametrize("path", ["/c/club/", "/c/club/a/main/projector/"])
def test_a_link_opens_a_private_board_and_the_pages_behind_it_until_revoked(client, operator, link, path):
    assert client.get(path).status_code == 404
    answer = client.get(path, {"share": link.secret})
    assert "Ada" in answer.text
    assert "private" in answer["Cache-Control"]
    assert client.get("/c/club/matches/").status_code == 200
    revoke_share_link(operator, link)
    assert client.get(path).status_code == client.get(path, {"share": link.secret}).status_code == 404


def test_a_link_opens_no_other_community(client, link):
    found_community(None, "Other")
    assert client.get("/c/other/", {"share": link.secret}).status_code == 404


@pytest.mark.parametrize("secret", ["", "0" * 32, "\0"])
def test_a_wrong_secret_opens_nothing_and_does_not_displace_a_good_one(client, link, secret):
    assert client.get("/c/club/", {"share": secret}).status_code == 404
    client.get(link.get_absolute_url())
    client.get("/c/club/", {"share": secret})
    assert client.get("/c/club/").status_code == 200


def test_the_door_takes_one_query(rf, link, member_with, django_assert_num_queries):
    view = community_page()(lambda request, actor: HttpResponse(str(actor.player_id)))
    for user in AnonymousUser(), member_with():
        request = rf.get("/", {"share": link.secret})
        request.user = user
        with django_assert_num_queries(1):
            view(request, "club")


@pytest.mark.parametrize("pk", [10**9, 10**30])
def test_the_door_turns_a_missing_row_or_an_absurd_id_into_not_found(rf, community, member_with, pk):
    request = rf.get("/")
    request.user = member_with()
    with pytest.raises(Http404):
        community_page()(lambda request, actor, pk: actor.community.players.get(pk=pk))(request, "club", pk=pk)

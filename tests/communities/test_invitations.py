import re
from datetime import timedelta
from io import StringIO
from urllib.parse import urlsplit

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from communities.founding import found_community
from communities.invitations import (
    accept_invitation,
    create_invitation,
    create_owner_link,
    open_invitations,
    revoke_invitation,
)
from communities.models import Role, User
from communities.permissions import Actor
from config.serving.addresses import URL_FILE
from tests.tabs import Tab

PASSWORD = "tiles-and-meeples"


def sign_up(client, name, url="/accounts/signup/"):
    return client.post(url, {"username": name, "password1": PASSWORD})


def printed_path(*command):
    output = StringIO()
    call_command(*command, stdout=output)
    return urlsplit(output.getvalue().strip()).path


def test_sign_up_is_closed_until_the_operator_opens_it(client, db, settings):
    assert "Sign-up is by invitation" in sign_up(client, "ada").text
    assert not User.objects.exists()
    settings.SIGNUP_OPEN = True
    assert sign_up(client, "ada").url == "/found/"


def test_an_invitation_leads_through_sign_up_to_which_player_are_you(client, operator):
    invitation = create_invitation(operator, Role.SCORER)
    assert "Join The Club" in client.get(invitation.get_absolute_url()).text
    assert sign_up(client, "ada", invitation.get_absolute_url()).url == "/c/club/claim/"
    assert User.objects.get().memberships.get().role == Role.SCORER


def test_a_personal_invitation_gives_the_record_and_makes_one_account(club):
    link = create_invitation(club.actor, player=club.player("Ada")).get_absolute_url()
    first, second = Client(), Client()
    for client in first, second:
        client.get(link)
    sign_up(first, "ada", link)
    sign_up(second, "impostor", link)
    assert club.player("Ada").user == User.objects.get()


def test_the_last_use_goes_to_one_of_two_who_both_saw_it_open(operator):
    invitation = create_invitation(operator, max_uses=1)
    accept_invitation(User.objects.create_user("ada"), invitation)
    with pytest.raises(ValidationError, match="no longer works"):
        accept_invitation(User.objects.create_user("bo"), invitation)
    assert operator.community.memberships.count() == 1


def test_an_invitation_stops_working_when_it_expires_or_is_revoked(client, operator):
    invitation = create_invitation(operator, days=1)
    link = invitation.get_absolute_url()
    with time_machine.travel(timezone.now() + timedelta(days=1, seconds=1)):
        assert client.get(link).status_code == 404
    assert client.get(link).status_code == 200
    revoke_invitation(operator, invitation)
    sign_up(client, "late", link)
    assert client.get(link).status_code == 404
    assert not User.objects.exists()


@pytest.mark.parametrize("secret", ["0" * 32, "%00", "ж"])
def test_a_made_up_link_is_not_found(client, operator, secret):
    create_invitation(operator)
    assert client.get(f"/join/{secret}/").status_code == 404


def test_an_account_joins_by_asking_and_not_by_looking(client, operator):
    user, link = User.objects.create_user("ada"), create_invitation(operator).get_absolute_url()
    client.force_login(user)
    client.get(link)
    assert not user.memberships.exists()
    assert client.post(link).url == "/c/club/claim/"
    assert user.memberships.exists()


def test_an_invitation_raises_a_role_but_never_lowers_one_or_is_wasted(operator, member_with):
    admin, member = member_with(Role.ADMIN), member_with(Role.MEMBER)
    invitation = create_invitation(operator, Role.SCORER, max_uses=1)
    for user in admin, member:
        accept_invitation(user, invitation)
    assert [user.memberships.get().role for user in (admin, member)] == [Role.ADMIN, Role.SCORER]


def test_a_link_that_makes_an_admin_works_once(operator):
    assert create_invitation(operator, Role.ADMIN, max_uses=50).max_uses == 1


def test_an_owner_link_hands_the_community_over_once(client, community, member_with):
    former = member_with(Role.OWNER)
    replaced, link = printed_path("owner_link", "club"), printed_path("owner_link", "club")
    assert client.get(replaced).status_code == 404
    client.get(link)
    sign_up(client, "heir", link)
    assert community.memberships.get(role=Role.OWNER).user.username == "heir"
    assert Actor.person(community, former.pk).role == Role.ADMIN
    assert Client().get(link).status_code == 404


def test_admins_never_see_an_owner_link(client, operator, member_with):
    link = create_owner_link(operator)
    client.force_login(member_with(Role.ADMIN))
    assert not open_invitations(operator.community)
    assert client.get(f"/c/club/manage/invitations/{link.pk}/").status_code == 404


def test_a_founder_link_admits_one_person_to_found_a_community(client, db):
    link = printed_path("founder_link")
    client.get(link)
    assert sign_up(client, "olga", link).url == "/found/"
    assert client.post("/found/", {"name": "Go Club", "timezone": "Asia/Tokyo"}).url == "/c/go-club/manage/"
    assert Client().get(link).status_code == 404


def test_a_reset_link_sets_a_new_password_once(client, db):
    User.objects.create_user("Ада", password="forgotten")
    link = printed_path("password_reset_link", "ада")
    client.post(client.get(link).url, {"password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)
    assert Client().get(link, follow=True).context["token_fail"]


def test_of_two_open_invitations_the_one_that_is_sent_is_accepted(client, operator):
    other = Actor.operator(found_community(None, "Other"))
    first, _second = (Tab(client, create_invitation(each).get_absolute_url()) for each in (operator, other))
    assert first.save(username="ada", password1=PASSWORD).answer.url == "/c/club/claim/"
    assert User.objects.get().memberships.get().community == operator.community


def test_opening_an_invitation_writes_nothing(client, operator):
    link = create_invitation(operator).get_absolute_url()
    with CaptureQueriesContext(connection) as queries:
        assert client.get(link).status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_signing_in_keeps_the_invitation_even_after_a_refused_sign_up(client, operator):
    User.objects.create_user("ada", password=PASSWORD)
    link = create_invitation(operator).get_absolute_url()
    refused = Tab(client, link).save(username="ada", password1=PASSWORD).answer
    (sign_in,) = set(re.findall(r'href="(/accounts/login/[^"]*)"', refused.text))
    login = Tab(client, sign_in)
    assert client.get(re.search(r'href="(/accounts/signup/[^"]*)"', login.answer.text)[1]).url == link
    assert login.save(login="ada", password=PASSWORD).answer.url == link


def test_the_operators_links_lead_to_where_the_site_is_served(db, settings, tmp_path):
    settings.DATA_DIR, output = tmp_path, StringIO()
    (tmp_path / URL_FILE).write_text("http://192.168.1.20:8123")
    call_command("founder_link", stdout=output)
    assert output.getvalue().startswith("http://192.168.1.20:8123/join/")

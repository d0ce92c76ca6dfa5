from importlib import import_module

import pytest
from django.apps import apps

from communities import audit
from communities.founding import found_community
from communities.invitations import create_invitation
from communities.members import admit, remove_member
from communities.models import Role
from communities.permissions import Actor
from communities.tokens import create_bot_token, create_personal_token


def ask(client, token, path="communities/club/", **body):
    send = client.post if body else client.get
    return send(f"/api/v1/{path}", body, content_type="application/json", headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def admin(member_with):
    return member_with(Role.ADMIN)


@pytest.fixture
def secrets(admin, community):
    """Of a token for all communities, one for this community, and a bot's."""
    personal = [create_personal_token(admin.pk, "Mine", Role.ADMIN, where)[1] for where in (None, community)]
    return [*personal, create_bot_token(Actor.person(community, admin.pk), "Scoreboard", Role.SCORER)[1]]


def test_old_tokens_stay_dead_when_their_owner_rejoins(client, operator, admin, secrets):
    found_community(admin, "Other")
    assert [ask(client, each).status_code for each in secrets] == [200, 200, 200]
    remove_member(operator, admin.memberships.get(community=operator.community))
    assert ask(client, secrets[0], "join/", secret=create_invitation(operator).secret).status_code == 403
    admit(operator, admin, Role.ADMIN)
    assert [ask(client, each).status_code for each in secrets] == [404, 401, 401]
    assert [each["slug"] for each in ask(client, secrets[0], "communities/").json()["results"]] == ["other"]
    assert ask(client, create_personal_token(admin.pk, "New", Role.ADMIN)[1]).status_code == 200


def test_upgrading_ends_the_tokens_of_those_who_left_earlier(client, operator, admin, secrets):
    audit.log(operator, admin.memberships.get(), "removed", before={"user_id": admin.pk})
    later = create_personal_token(admin.pk, "New", Role.ADMIN)[1]
    import_module("communities.migrations.0004_end_tokens_and_admin_history").end_tokens_of_those_who_left(apps, None)
    assert [ask(client, each).status_code for each in (*secrets, later)] == [404, 401, 401, 200]


def test_an_owner_who_hands_over_and_leaves_is_warned_and_the_log_says_what_stopped(client, community, member_with):
    owner, heir = member_with(Role.OWNER), member_with().memberships.get()
    create_invitation(Actor.person(community, owner.pk))
    create_bot_token(Actor.person(community, owner.pk), "Scoreboard", Role.SCORER)
    client.force_login(owner)
    for url in f"/c/club/manage/members/{heir.pk}/hand-over/", "/c/club/leave/":
        warning = client.get(url).text
        assert "1 open invitation" in warning
        assert "The bot “Scoreboard”" in warning
        client.post(url)
    client.force_login(heir.user)
    log = client.get("/c/club/log/").text
    assert "An invitation was revoked" in log
    assert "The API token Scoreboard was revoked." in log

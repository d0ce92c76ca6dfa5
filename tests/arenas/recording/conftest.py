import pytest
from django.test import Client

from communities.models import Role
from tests.arenas.recording.phone import Phone


@pytest.fixture
def phone_of(club, member_with):
    """`phone_of(Role.MEMBER, plays="Ada")` is signed in with that role, and has claimed that player."""

    def make(role, username=None, plays=None):
        user, client = member_with(role, username), Client()
        client.force_login(user)
        if plays:
            player = club.player(plays)
            player.user = user
            player.save()
        return Phone(client, club, user)

    return make


@pytest.fixture
def phone(phone_of):
    return phone_of(Role.SCORER)


@pytest.fixture
def new_york(community):
    community.timezone = "America/New_York"
    community.save()
    return community.zone

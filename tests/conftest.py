import pytest
from django.core.cache import caches

from communities.models import Community, Membership, Role, User
from communities.permissions import Actor


@pytest.fixture(autouse=True)
def _quick_and_isolated(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    for cache in caches.all():
        cache.clear()


@pytest.fixture
def community(db):
    """A private community, with its main arena."""
    return Community.objects.create(slug="club", name="The Club")


@pytest.fixture
def operator(community):
    return Actor.operator(community)


@pytest.fixture
def member_with(community):
    """`member_with(Role.ADMIN)` makes a user who has that role in `community`."""

    def make(role=Role.MEMBER, username=None):
        user = User.objects.create_user(username or Role(role).name.lower())
        Membership.objects.create(community=community, user=user, role=role)
        return user

    return make

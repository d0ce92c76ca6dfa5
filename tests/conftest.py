import pytest
from django.core.cache import caches

from communities.models import Community, Membership, Role, User
from communities.permissions import Actor
from ratings import jobs
from tests.club import Club


@pytest.fixture(autouse=True)
def _quick_and_isolated(settings, monkeypatch):
    monkeypatch.setattr(jobs, "answer_without_waiting", False)
    # A heartbeat's own connection cannot see a test's transaction.
    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", 3600)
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


@pytest.fixture
def club(community):
    return Club(community)


@pytest.fixture
def long_replays(monkeypatch):
    """Call it, and from then on every replay is left to a worker, as a long one is on the web."""

    def begin():
        monkeypatch.setattr(jobs, "answer_without_waiting", True)
        monkeypatch.setattr("ratings.staleness.MAX_ENTRIES_AT_ONCE", 0)

    return begin

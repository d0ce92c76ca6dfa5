import pytest

from communities.models import Role
from tests.api.client import Api


@pytest.fixture
def api(community):
    """An admin's bot."""
    return Api.bot(community)


@pytest.fixture
def scorer(community):
    return Api.bot(community, Role.SCORER)


@pytest.fixture
def reader(community):
    return Api.bot(community, Role.MEMBER)


@pytest.fixture
def stranger(community):
    return Api(community)

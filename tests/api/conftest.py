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


@pytest.fixture
def duel(club):
    """The body of a match that the first of two wins."""

    def body(winner="Ada", loser="Boris", **fields):
        results = [{"player": club.player(winner).pk, "score": 71}, {"player": club.player(loser).pk, "score": 64}]
        return {"game": club.game().pk, "results": results, **fields}

    return body

import pytest

from communities.models import Role
from tests.events.cup import Cup


@pytest.fixture
def cup_of(club):
    """`cup_of("ABCD", format="swiss")` is a running tournament with those entrants, seeded in that order."""
    return lambda names="ABCD", **settings: Cup(club, names, **settings)


@pytest.fixture
def admin(client, member_with):
    client.force_login(member_with(Role.ADMIN))
    return client


@pytest.fixture
def cup(cup_of):
    cup = cup_of()
    assert cup.pair() == ["AC", "BD"]
    return cup

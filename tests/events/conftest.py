import pytest

from tests.events.cup import Cup


@pytest.fixture
def cup_of(club):
    """`cup_of("ABCD", format="swiss")` is a running tournament with those entrants, seeded in that order."""
    return lambda names="ABCD", **settings: Cup(club, names, **settings)

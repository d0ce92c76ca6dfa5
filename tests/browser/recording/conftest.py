import pytest

from communities.models import Role
from tests.browser.recording.steps import RECORD


@pytest.fixture(autouse=True)
def _regulars(transactional_db, club):
    club.play("Ada", "Борис", "Chen", "Dara", scores=[4, 3, 2, 1], game="Azul")
    club.play("Ada", "Борис", "Chen", game="Catan")
    club.play("Eve", "Dara", places=[1, None], game="Chess")


@pytest.fixture
def scorer(member_with):
    return member_with(Role.SCORER)


@pytest.fixture
def form(browse, scorer):
    page = browse(scorer)
    page.goto(RECORD)
    return page

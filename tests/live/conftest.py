from contextlib import ExitStack
from itertools import count

import pytest

from tests.live.servers import PostgreSQL, Redis
from tests.live.site import Site


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def new_site(request, tmp_path):
    """`new_site()` is on SQLite alone; `new_site("postgresql")` has a database of its own, and Redis."""
    numbers = count()

    def make(stack="sqlite", **variables):
        if stack == "postgresql":
            variables.setdefault("DATABASE_URL", request.getfixturevalue("postgresql").new_database())
            variables.setdefault("REDIS_URL", request.getfixturevalue("redis").url)
        site = Site(tmp_path / f"site-{next(numbers)}", **variables)
        running.callback(lambda: print(site.log()) if request.session.testsfailed else None)
        running.callback(site.stop)
        return site

    with ExitStack() as running:
        yield make


@pytest.fixture(params=["sqlite", "postgresql"])
def stack(request):
    return request.param

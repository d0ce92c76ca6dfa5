"""Sets up the servers and the history for one session."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from benchmarks.figures import Figure
from benchmarks.histories import SIZES, write_history
from tests.live.servers import PostgreSQL, Redis
from tests.live.site import Site

CROWDED = "H"  # size S, on a host with many other communities
NEIGHBOURS = 1000


def measure(database: str, history: str | Path, seed: int, only: str) -> list[Figure]:
    with ExitStack() as stack:
        folder, variables = Path(stack.enter_context(TemporaryDirectory(prefix="leaguehall-bench-"))), {}
        if database == "postgresql":
            variables["DATABASE_URL"] = stack.enter_context(PostgreSQL()).new_database()
            variables["REDIS_URL"] = stack.enter_context(Redis()).url
        site = Site(folder, **variables, PYTHONDONTWRITEBYTECODE="")
        stack.callback(site.stop)
        os.environ.clear()
        os.environ.update(site.variables, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        from benchmarks.session import Session  # needs the models

        if isinstance(history, Path):
            size, file = history.stem, history.resolve()
        else:
            size, file = history, folder / "history.csv"
            write_history(file, SIZES.get(size, SIZES["S"]), seed)
        figures = list(Session(site, size).run(file, NEIGHBOURS if size == CROWDED else 0, only))
    for figure in figures:
        figure.size, figure.database = size, database
    return figures

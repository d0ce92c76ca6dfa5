from argparse import ArgumentParser
from typing import Any

from config.commands import SiteCommand
from ratings import jobs


class Command(SiteCommand):
    help = "Run one background job. A busy worker starts this by itself."
    needs_current_schema = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int)

    def handle(self, *, job: int, **_: Any) -> None:
        jobs.run(job)

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from config.commands import SiteCommand
from ratings.verification import first_difference


class Command(SiteCommand):
    help = "Recompute every rating without writing, and name the first stored one that differs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("community", nargs="?", help="Its slug. By default, every community.")

    def handle(self, *args: Any, **options: Any) -> None:
        for community in self.communities(options["community"]):
            with self.progress(f"Checking {community.slug}") as report:
                difference = first_difference(community, report)
            if difference:
                raise CommandError(f"{difference}\n`leaguehall rebuild {community.slug}` recomputes the ratings.")
            self.stdout.write(f"{community.slug}: every stored rating is right.")

from argparse import ArgumentParser
from typing import Any

from config.commands import SiteCommand
from ratings.settling import rebuild


class Command(SiteCommand):
    help = "Recompute every rating from the recorded history."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("community", nargs="?", help="Its slug. By default, every community.")

    def handle(self, *args: Any, **options: Any) -> None:
        for community in self.communities(options["community"]):
            with self.progress(f"Rating {community.slug}") as report:
                rebuild(community.pk, report)
            self.stdout.write(f"{community.slug}: rebuilt from {community.matches.count():,} matches.")

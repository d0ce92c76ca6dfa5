import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS

from arenas.models import Match
from communities.models import Community, User
from config.backups.restoring import checked_backup, restore
from config.backups.rotation import keep_backup
from config.commands import SiteCommand


class Command(SiteCommand):
    help = "Check a backup, then replace the whole site with it. It works between SQLite and PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="Replace the site's present data without asking.")

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        with checked_backup(file) as backup:
            contents = _contents(backup.alias)
            if Community.objects.exists() or User.objects.exists():
                if not replace:
                    self.ask(
                        f"This would replace the site ({_contents(DEFAULT_DB_ALIAS)}) with the backup ({contents})."
                    )
                self.stdout.write(f"The data being replaced is kept in {keep_backup('before-restore')}.")
            with self.progress("Restoring") as report:
                restore(backup, report)
        self.stdout.write(f"Restored the site ({contents}).")

    def ask(self, warning: str) -> None:
        if not sys.stdin.isatty():
            raise CommandError(f"{warning} Add --replace to do so.")
        self.stdout.write(f"{warning} Type yes to go on: ", ending="")
        self.stdout.flush()
        if sys.stdin.readline().strip().lower() != "yes":
            raise CommandError("Nothing was changed.")


def _contents(alias: str) -> str:
    counts = {"communities": Community.objects, "matches": Match.objects, "accounts": User.objects}
    return ", ".join(f"{name}: {rows.using(alias).count():,}" for name, rows in counts.items())

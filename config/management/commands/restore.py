import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS

from arenas.models import Match
from communities.models import Community, Role, User
from config.backups.restoring import SAFETY_BACKUP, checked_backup, has_data, restore
from config.backups.rotation import prune_backups
from config.commands import SiteCommand

NOTHING_KNOWN = (
    "The site was empty, so it cannot know what was revoked or erased after this backup was made. Any such tokens, "
    "links, members, passwords and anonymised names are back: revoke and erase them again."
)


class Command(SiteCommand):
    help = "Check a backup, then replace the whole site with it. It works between SQLite and PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="Replace the site's present data without asking.")
        parser.add_argument(
            "--revive",
            action="store_true",
            help="Also bring back the tokens, links, members, passwords and names revoked or erased since the backup.",
        )

    def handle(self, *, file: Path, replace: bool, revive: bool, **_: Any) -> None:
        with checked_backup(file) as backup:
            contents = _contents(backup.alias)
            if has_data() and not replace:
                self.ask(f"This would replace the site ({_contents(DEFAULT_DB_ALIAS)}) with the backup ({contents}).")
            present = set(Community.objects.values_list("created_at", flat=True))
            with self.progress("Restoring") as report:
                restored = restore(backup, report, revive=revive)
        prune_backups(SAFETY_BACKUP, file.resolve())
        self.stdout.write(f"Restored the site ({contents}).")
        if restored.safety_backup is None:
            self.stdout.write(NOTHING_KNOWN)
            return
        self.stdout.write(f"The data that it replaced is kept in {restored.safety_backup}.")
        if back := [each.slug for each in Community.objects.order_by("slug") if each.created_at not in present]:
            self.stdout.write(f"These communities were not in that data, and are back: {', '.join(back)}.")
        if restored.still_revoked:
            counts = "; ".join(f"{label}: {count}" for label, count in restored.still_revoked.items())
            self.stdout.write(f"Kept from that data, unless you restore with --revive: {counts}.")
        with_members = Community.objects.filter(memberships__isnull=False).distinct()
        for slug in with_members.exclude(memberships__role=Role.OWNER).values_list("slug", flat=True):
            self.stdout.write(f"“{slug}” has no owner. Name one with `leaguehall owner_link {slug}`.")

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

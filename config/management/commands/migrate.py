from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from config.backups.rotation import keep_backup, prune_backups
from config.schema import applied_migrations, missing_migrations, require_unicode, site_lock


class Command(migrate.Command):
    help = "Upgrade the database, after a backup if it is SQLite. It refuses one from a newer Leaguehall."

    def handle(self, *args: Any, **options: Any) -> None:
        require_unicode()
        with site_lock():
            applied = applied_migrations()
            only_looking = options["plan"] or options["check_unapplied"]
            if missing_migrations(applied) and applied and connection.vendor == "sqlite" and not only_looking:
                self.stdout.write(f"Backed up to {keep_backup('before-upgrade')} before upgrading the database.")
            super().handle(*args, **options)
            prune_backups("before-upgrade")

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from config.backups.saving import save_backup
from config.commands import SiteCommand


class Command(SiteCommand):
    help = "Save the whole site to one file, consistently, while it runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="Such as site.sqlite3.gz. An existing file is replaced.")

    def handle(self, *, file: Path, **_: Any) -> None:
        path = file.resolve()
        if not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise CommandError(f"{file} must be a file in a folder that exists.")
        database = Path(connection.settings_dict["NAME"]).resolve()
        if str(path) in {str(database), f"{database}-wal", f"{database}-shm", f"{settings.DATA_DIR}/secret_key"}:
            raise CommandError(f"{file} is one of the site's own files. Choose another name.")
        with self.progress("Backing up") as report:
            save_backup(path, report)
        self.stdout.write(f"Saved the site to {file} ({path.stat().st_size / 1e6:.2f} MB).")

import gzip
import shutil
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from communities.database import execute
from communities.models import Community, User
from communities.writing import new_revision
from config.backups.revocations import LaterRevocations
from config.backups.rotation import keep_backup
from config.backups.saving import scratch_folder
from config.backups.tables import migrate_file, opened, replace_tables, site_models
from config.models import OperatorLink, Revocation
from config.schema import Migrations, missing_migrations
from ratings.jobs import Report
from ratings.models import Job, StaleMark
from ratings.settling import settle

SAFETY_BACKUP = "before-restore"


@contextmanager
def checked_backup(path: Path) -> Iterator[Any]:
    """The backup as an open database: unpacked, found whole, and upgraded if it comes from an earlier release."""
    with scratch_folder() as folder:
        copy = Path(folder) / "backup.sqlite3"
        try:
            with gzip.open(path) as packed, copy.open("wb") as plain:
                shutil.copyfileobj(packed, plain)
            if missing_migrations(_migrations_if_sound(copy), holder="backup"):
                migrate_file(copy)
            with opened(copy) as backup:
                for model in site_models():
                    model._base_manager.using(backup.alias).first()
        except (gzip.BadGzipFile, EOFError, zlib.error, DatabaseError) as error:
            raise CommandError(f"{path} is not a whole Leaguehall backup ({error}). Nothing was changed.") from error
        with opened(copy) as backup:
            yield backup


def _migrations_if_sound(path: Path) -> Migrations:
    with opened(path) as backup, backup.cursor() as cursor:
        if (verdict := cursor.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise DatabaseError(verdict)
        backup.check_constraints()
        applied = set(MigrationRecorder(backup).applied_migrations())
    if not any(app == Community._meta.app_label for app, _name in applied):
        raise DatabaseError("it has none of Leaguehall's tables")
    return applied


def has_data() -> bool:
    return any(model._base_manager.exists() for model in (Community, User, Revocation))


@dataclass
class Restored:
    safety_backup: Path | None = None  # none if the site was empty
    still_revoked: Counter[str] = field(default_factory=Counter)


def restore(backup: Any, report: Report, *, revive: bool = False) -> Restored:
    """Save the site and replace it under one lock, so that every confirmed write is in one or the other.

    Readers go on meanwhile, and go from the old data to the new at once.
    """
    restored = Restored()
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            # Nearly every write starts at the communities' table, so taking that first lets those under way finish.
            tables = dict.fromkeys([Community._meta.db_table, *(model._meta.db_table for model in site_models())])
            execute(f"LOCK TABLE {', '.join(tables)} IN EXCLUSIVE MODE")
        if has_data():
            restored.safety_backup = keep_backup(SAFETY_BACKUP)
        revocations = None if revive else LaterRevocations(backup.alias)
        # Whoever has signed out since stays so. A session that is not of the restored account fails Django's check.
        replace_tables(backup, connection, report, keep=[Session] if restored.safety_backup else [])
        for community_id in Community.objects.values_list("id", flat=True):
            Community.objects.filter(id=community_id).update(revision=new_revision())
        _disown_work_under_way()
        OperatorLink.objects.all().delete()
        if revocations:
            restored.still_revoked = revocations.apply()
    if connection.vendor == "postgresql":
        execute("ANALYZE")
    for community_id in set(StaleMark.objects.values_list("arena__community", flat=True)):
        settle(community_id)
    return restored


def _disown_work_under_way() -> None:
    """With new ids on the marks, a replay that read the old data finds its own gone, and publishes nothing."""
    marks = list(StaleMark.objects.values("arena_id", "since"))
    StaleMark.objects.all().delete()
    StaleMark.objects.bulk_create(StaleMark(**mark) for mark in marks)
    Job.objects.filter(finished_at=None).update(leased_until=None)
    Job.objects.filter(community=None).delete()  # mail, which has been sent since

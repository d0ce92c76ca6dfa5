import gzip
import io
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from communities.models import Community
from config.backups.rotation import KEPT_OF_EACH_KIND, keep_daily_backup
from ratings.settling import is_settling
from ratings.verification import first_difference

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


@pytest.fixture
def backup(club, tmp_path):
    club.play("A", "B")
    call_command("backup", path := tmp_path / "site.gz")
    return path


def test_a_damaged_or_foreign_file_changes_nothing(club, backup):
    whole = backup.read_bytes()
    overwritten = whole[:5000] + b"damage" * 20 + whole[5120:]  # one flipped bit can unpack to the same bytes
    club.play("C", "D")
    for contents in (b"", b"match,date", whole[:-100], overwritten, gzip.compress(b"no database" * 99)):
        backup.write_bytes(contents)
        with pytest.raises(CommandError, match="not a whole Leaguehall backup"):
            call_command("restore", backup, "--replace")
    assert set(club.board()) == set("ABCD")


def test_a_terminal_is_asked_before_data_is_replaced(club, backup, monkeypatch):
    def restore_answering(answer):
        monkeypatch.setattr("sys.stdin", keyboard := io.StringIO(answer))
        keyboard.isatty = lambda: True
        call_command("restore", backup)

    revision = Community.objects.get().revision
    club.play("C", "D")
    with pytest.raises(CommandError, match="Nothing was changed"):
        restore_answering("\n")
    assert set(club.board()) == set("ABCD")
    restore_answering("yes\n")
    assert set(club.board()) == set("AB")
    assert Community.objects.get().revision != revision
    assert backup.stat().st_mode & 0o777 == 0o600


def test_a_backup_taken_during_a_replay_is_settled_by_the_restore(club, long_replays, tmp_path):
    long_replays()
    club.play("A", "B")
    call_command("backup", tmp_path / "site.gz")
    call_command("restore", tmp_path / "site.gz", "--replace")
    assert not is_settling(club.community.pk)
    assert first_difference(club.community) is None


def test_sqlite_alone_is_backed_up_once_a_day_in_rotation(community, tmp_path):
    taken = []
    for day in range(KEPT_OF_EACH_KIND + 2):
        with time_machine.travel(timezone.now().replace(hour=12) + timedelta(days=day)):
            taken.append(keep_daily_backup())
            assert keep_daily_backup() is None
    assert sorted(tmp_path.glob("backups/*")) == (taken[2:] if connection.vendor == "sqlite" else [])


def test_backups_dated_after_the_clock_push_out_no_new_one(backup, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    for year in range(KEPT_OF_EACH_KIND):
        (folder / f"before-restore-300{year}-01-01-000000-000000.sqlite3.gz").touch()
    for made in 1, 2:
        call_command("restore", backup, "--replace")
        assert len([path for path in folder.iterdir() if path.stat().st_size]) == made
    assert len(list(folder.iterdir())) == KEPT_OF_EACH_KIND + 2


def test_the_backup_that_is_being_restored_is_not_pruned(backup, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    earlier = [folder / f"before-restore-200{year}-01-01-000000-000000.sqlite3.gz" for year in range(8)]
    for path in earlier:
        path.write_bytes(backup.read_bytes())
    call_command("restore", earlier[0], "--replace")
    assert [path.exists() for path in earlier] == [True, False, *[True] * 6]


def test_an_empty_site_pushes_out_no_daily_backup(tmp_path):
    (folder := tmp_path / "backups").mkdir()
    earlier = [folder / f"daily-200{year}-01-01-000000-000000.sqlite3.gz" for year in range(KEPT_OF_EACH_KIND)]
    for path in earlier:
        path.touch()
    keep_daily_backup()
    assert all(path.exists() for path in earlier)

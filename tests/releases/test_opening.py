import gzip
import json
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import time_machine
from django.conf import global_settings
from django.core.management import call_command

from config.backups.tables import migrate_file
from tests.releases.contents import PASSWORD, USERNAME, contents, row_counts

RELEASES = sorted(Path(__file__).parent.glob("*.*.*/"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    """With the clock at the moment of the release, since leagues and seasons move on by themselves."""
    expected = json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))
    expected["moment"] = datetime.fromisoformat(expected["moment"])
    with time_machine.travel(expected["moment"]):
        yield expected


def test_the_first_release_is_kept():
    assert "1.0.0" in [folder.name for folder in RELEASES]


def test_a_releases_backup_opens_whole(release, expected, transactional_db, client, settings):
    call_command("restore", release / "site.sqlite3.gz")
    call_command("verify")
    assert contents(expected["moment"]) == expected["contents"]
    assert expected["rows"].items() <= row_counts().items()

    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    assert client.login(username=USERNAME, password=PASSWORD)
    bearer = {"Authorization": f"Bearer {expected['token']}"}
    answer = client.post("/api/v1/communities/demo/players/", {"name": "New"}, "application/json", headers=bearer)
    assert answer.status_code == 201


def test_an_upgrade_gives_out_no_deleted_rows_id_again(release, tmp_path):
    (path := tmp_path / "site.sqlite3").write_bytes(gzip.decompress((release / "site.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(path, isolation_level=None)) as site:
        site.execute("UPDATE sqlite_sequence SET seq = seq + 1")  # as if each table's newest row had been deleted
        before = dict(site.execute("SELECT name, seq FROM sqlite_sequence"))
        migrate_file(path)
        after = dict(site.execute("SELECT name, seq FROM sqlite_sequence"))
    assert [table for table in before if after.get(table, before[table]) < before[table]] == []


def test_a_releases_archive_opens_whole(release, expected, db, tmp_path):
    (archive := tmp_path / "archive.json").write_bytes(gzip.decompress((release / "archive.json.gz").read_bytes()))
    call_command("import_matches", "demo", str(archive), "--create")
    call_command("verify")
    assert contents(expected["moment"]) == expected["contents"]

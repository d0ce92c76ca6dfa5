import gzip
import re
import sqlite3
from contextlib import closing

import pytest

from tests.live.client import history
from tests.live.site import session


def sql(site, statement):
    with closing(sqlite3.connect(site.data / "leaguehall.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


def test_commands_started_together_on_an_empty_folder_all_work(new_site, stack):
    site = new_site(stack)
    commands = [site.start("verify"), site.start("rebuild"), site.start("backup", "empty.gz")]
    assert [command.wait(120) for command in commands] == [0, 0, 0], site.log()


def test_only_migrate_upgrades_an_older_database_and_it_backs_up_first(new_site):
    site = new_site()
    site.run("migrate", "communities")
    tables = sql(site, "SELECT name FROM sqlite_master")
    assert "leaguehall migrate" in site.refusal("verify")
    assert sql(site, "SELECT name FROM sqlite_master") == tables

    site.run("migrate")
    site.run("verify")
    [backup] = site.data.glob("backups/before-upgrade-*")
    assert b"ratings_standing" not in gzip.decompress(backup.read_bytes())
    new_site().run("restore", backup)  # which upgrades the copy that it reads


def test_a_newer_database_or_backup_is_refused(new_site):
    site = new_site()
    site.run("migrate")
    sql(site, "INSERT INTO django_migrations (app, name, applied) VALUES ('ratings', '9999_future', '2040-01-01')")
    for command in (["verify"], ["migrate"], ["shell"], ["up", "--port", site.port]):
        assert "newer Leaguehall" in site.refusal(*command)
    (backup := site.folder / "newer.gz").write_bytes(gzip.compress((site.data / "leaguehall.sqlite3").read_bytes()))
    assert "newer Leaguehall" in new_site().refusal("restore", backup)


def test_a_wrong_setting_stops_start_up_with_one_line(new_site):
    assert new_site(REDIS_URL="localhost").refusal("up") == "REDIS_URL must be like redis://host:6379/0.\n"


def test_a_database_that_cannot_hold_every_name_is_refused(new_site, postgresql):
    site = new_site(DATABASE_URL=postgresql.new_database("SQL_ASCII"))
    for command in (["verify"], ["up", "--port", site.port]):
        assert "DATABASE_URL must name a database in UTF-8" in site.refusal(*command)


def test_behind_https_the_site_is_safe_by_default(new_site):
    site = new_site(LEAGUEHALL_URL="https://club.test")
    site.run("check", "--deploy", "--fail-level", "WARNING")
    site.up("--web", 1, "--workers", 0)

    plain = session().get(f"{site.url}/accounts/login/", allow_redirects=False)
    assert plain.headers["Location"] == "https://club.test/accounts/login/"
    proxied = site.get("/accounts/login/", **{"Host": "club.test", "X-Forwarded-Proto": "https"})
    assert "Secure" in proxied.headers["Set-Cookie"]
    assert "Strict-Transport-Security" in proxied.headers
    assert site.get("/healthz", Host="any-address").status_code == 200


@pytest.mark.parametrize("name", ["data/leaguehall.sqlite3", "data/secret_key", "data", "nowhere/site.gz"])
def test_a_backup_goes_only_where_it_does_no_harm(new_site, name):
    assert name in new_site().refusal("backup", name)


def test_a_damaged_database_is_not_passed_off_as_a_backup_and_the_advice_mends_it(new_site):
    site = new_site()
    site.load(history(8))
    site.run("backup", "site.gz")
    good = (site.folder / "site.gz").read_bytes()
    [(start,)] = sql(
        site, "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = 'ratings_standing'"
    )
    with (site.data / "leaguehall.sqlite3").open("r+b") as database:
        database.seek(start)
        database.write(b"damage" * 100)

    for command in (["backup", "site.gz"], ["restore", "site.gz", "--replace"], ["verify"]):
        assert "move leaguehall.sqlite3* out of the data folder" in site.refusal(*command)
    assert (site.folder / "site.gz").read_bytes() == good

    for file in site.data.glob("leaguehall.sqlite3*"):
        file.unlink()
    assert "matches: 8" in site.run("restore", "site.gz")
    site.run("verify")


def test_the_bare_command_describes_the_sites_own_commands(new_site):
    overview = new_site().run()
    assert re.search(r"^  backup +Save the whole site", overview, re.MULTILINE)
    assert "startproject" not in overview

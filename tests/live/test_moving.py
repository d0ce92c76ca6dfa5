import json

from tests.live.client import Client, history


def everything(site):
    """Every row, and the columns of bytes too, in a form that both databases share."""
    rows = json.loads(site.run("dumpdata", "--all", "--exclude", "config"))
    for row in rows:
        row["fields"].pop("revision", None)
    return sorted(rows, key=lambda row: (row["model"], row["pk"]))


def test_a_site_moves_from_sqlite_to_postgresql_and_back_whole(new_site):
    first, second, third = new_site(), new_site("postgresql"), new_site()
    first.python("from ratings import demo; demo.HISTORY_DAYS = 10; demo.load_demo()")
    for source, target in [(first, second), (second, third)]:
        source.run("backup", "site.gz")
        target.run("restore", source.folder / "site.gz")
        target.run("verify")
    assert everything(first) == everything(second) == everything(third)


def test_a_running_site_shows_the_restored_data_at_once(new_site, stack):
    site = new_site(stack)
    site.load(history(8))
    api = Client(site.up(), site.run("create_token", "club", "--role", "scorer").strip())
    backed_up = api.board()
    site.run("backup", "site.gz")
    lost = api.record()
    assert api.board() != backed_up

    assert "--replace" in site.refusal("restore", "site.gz")
    assert api.ask("GET", f"matches/{lost['id']}/")
    site.run("restore", "site.gz", "--replace")

    assert api.board()["results"] == backed_up["results"]
    assert api.record()["id"] > lost["id"]  # a link to the lost match must not lead to another
    assert len(list(site.data.glob("backups/before-restore-*"))) == 1
    site.run("verify")

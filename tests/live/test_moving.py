import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from tests.live.client import Client, history, references_in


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


def test_each_match_confirmed_during_a_restore_is_in_the_site_or_in_its_safety_backup(new_site, stack):
    def record_steadily():
        while not finished.is_set():
            confirmed.append(api.record(reference=f"new-{len(confirmed)}")["reference"])

    site, confirmed, finished = new_site(stack), [], Event()
    site.load(history(8))
    api = Client(site.up("--web", 1), site.run("create_token", "club", "--role", "scorer").strip())
    site.run("backup", "site.gz")
    with ThreadPoolExecutor() as threads:
        recording = threads.submit(record_steadily)
        try:
            site.run("restore", "site.gz", "--replace")
        finally:
            finished.set()
        recording.result()

    safety = new_site()
    safety.run("restore", next(site.data.glob("backups/before-restore-*")))
    before, after = (references_in(each) & set(confirmed) for each in (safety, site))
    assert before
    assert after
    assert sorted([*before, *after]) == sorted(confirmed)
    site.run("verify")

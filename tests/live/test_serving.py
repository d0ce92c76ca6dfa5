"""Nobody's slowness, and no held lock, stops the site from answering others."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
import requests

from tests.live.client import Client, history
from tests.live.servers import eventually
from tests.live.site import PASSWORD, session, submit
from tests.live.stalling import answers_to, stalled_requests, start_request

HOLD_THE_LOCK = """
import pathlib, time
from communities.founding import delete_community
from communities.models import Community
from communities.permissions import Actor
from communities.writing import writing

club, held = Community.objects.get(slug="club"), pathlib.Path("held")
with writing(club.pk):
    if {delete}:
        delete_community(Actor.operator(club))
    held.touch()
    while held.exists():
        time.sleep(0.02)
"""


@contextmanager
def lock_held(site, delete=False):
    holder = site.start("shell", "--command", HOLD_THE_LOCK.format(delete=delete))
    eventually((site.folder / "held").exists)
    try:
        yield
    finally:
        (site.folder / "held").unlink()
        holder.wait(60)


def club_at(site, *options):
    site.load(history(8))
    token = site.run("create_token", "club", "--role", "admin").strip()
    return Client(site.up("--web", 1, *options), token)


def post(api, path, **body):
    with session(**api.session.headers) as own:
        return own.post(api.base + path, timeout=120, **body)


def test_stalled_bodies_hold_up_nobody_and_are_ended(new_site):
    site = new_site()
    api = club_at(site, "--workers", 0)
    with stalled_requests(site.port, 300) as stalled:
        assert site.health()["status"] == "ok"
        assert api.record()["rated"]
        assert answers_to(stalled[-5:], seconds=0) == set()  # so those were answered while these waited
        assert answers_to(stalled, seconds=90) == {408}
    assert "Traceback" not in site.log()


def test_writes_wait_for_a_held_lock_without_stopping_reads(new_site, stack):
    site = new_site(stack)
    api = club_at(site)
    site.python(f"from communities.models import User; User.objects.create_user('olga', password='{PASSWORD}')")
    match = {"game": api.game, "results": api.results()}
    with ThreadPoolExecutor(50) as clients:
        with lock_held(site):
            writes = [clients.submit(post, api, "matches/", json=match) for _ in range(48)]
            time.sleep(1)
            for path in "/healthz", "/c/club/", "/static/css/base.css":
                assert site.get(path).status_code == 200
            assert post(api, "matches/dry-run/", json=match).ok
            assert not any(write.done() for write in writes)
            refusals = [write.result() for write in writes]
            assert {(each.status_code, each.headers["Retry-After"], each.json()["code"]) for each in refusals} == {
                (503, "5", "unavailable")
            }

            writes = [clients.submit(post, api, "matches/", json=match) for _ in range(20)]
            signing_in = clients.submit(
                submit, session(), f"{site.url}/accounts/login/", login="olga", password=PASSWORD
            )
            time.sleep(2)
        assert {write.result().status_code for write in writes} == {201}
        assert signing_in.result().is_redirect
    assert len(api.rows("matches/")) == 8 + 20
    assert "ERROR" not in site.log()


def test_requests_for_a_community_that_is_deleted_under_them_get_404(new_site, stack):
    site = new_site(stack)
    api = club_at(site)
    site.python("from communities.models import Community; Community.objects.update(is_public=False)")
    bodies = {
        "players/": {"json": {"name": "Z"}},
        "games/": {"json": {"name": "Z"}},
        "imports/": {"files": {"file": "a"}},
    }
    with ThreadPoolExecutor() as clients:
        with lock_held(site, delete=True):
            writes = [clients.submit(post, api, path, **body) for path, body in bodies.items()]
            time.sleep(1)
        # 401, if it is run again once its token has gone too.
        assert {write.result().status_code for write in writes} <= {401, 404}
    assert "ERROR" not in site.log()


def test_connections_have_a_ceiling_that_idle_gaps_do_not_raise(new_site):
    def burst():
        with ThreadPoolExecutor(40) as clients:
            assert set(clients.map(lambda _: site.get("/c/club/matches/").status_code, range(120))) == {200}
        with psycopg.connect(site.variables["DATABASE_URL"]) as database:
            others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            return set(database.execute(others))

    site = new_site("postgresql")
    club_at(site, "--workers", 0)
    first = burst()
    time.sleep(32)
    assert len(first | burst()) <= 16


@pytest.mark.parametrize(
    ("path", "size", "status"),
    [
        ("/accounts/login/", 300_000_000, 413),
        ("/api/v1/communities/club/imports/", 300_000_000, 413),
        ("/api/v1/communities/club/imports/", 90_000_000, 401),
        ("/c/club/import/", 90_000_000, 302),
    ],
)
def test_a_large_body_that_is_not_wanted_is_refused_unread(new_site, path, size, status):
    site = new_site()
    club_at(site, "--workers", 0)
    head = f"POST {path}\nContent-Type: multipart/form-data; boundary=b\nCookie: csrftoken={'a' * 32}"
    with start_request(site.port, f"{head}\nContent-Length: {size}") as declared:
        assert answers_to([declared], seconds=15) == {status}
    if size < 100_000_000 or "import" not in path:
        with start_request(site.port, f"{head}\nTransfer-Encoding: chunked") as chunked:
            chunked.sendall(b"200001\r\n" + bytes(0x200001) + b"\r\n")
            assert answers_to([chunked], seconds=15) == {status}


def test_chunked_bodies_are_read_whole(new_site):
    def in_chunks(**body):
        request = requests.Request("POST", api.base, **body).prepare()
        pieces = (request.body[at : at + 50_000] for at in range(0, len(request.body), 50_000))
        return {"data": pieces, "headers": {"Content-Type": request.headers["Content-Type"]}}

    api = club_at(new_site())
    assert post(api, "players/", **in_chunks(json={"name": "Zoë"})).json()["name"] == "Zoë"
    sheet = "\n".join(
        ["match,date,game,player,score", *(f"m,2023-05-01,Azul,{name},1{' ' * 100_000}" for name in range(30))]
    )
    path = f"imports/{post(api, 'imports/', **in_chunks(files={'file': ('a.csv', sheet)})).json()['id']}/"
    preview = eventually(lambda: (now := api.ask("GET", path))["progress"] is None and now)
    assert (preview["counts"]["added"], preview["counts"]["bytes"]) == (1, len(sheet))


def test_paused_downloads_hold_up_nobody_and_arrive_whole(new_site):
    site = new_site()
    api = club_at(site, "--workers", 0)
    large = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"
    with session(**{"Accept-Encoding": "identity"}) as slow:
        paused = [slow.get(site.url + large, stream=True) for _ in range(40)]
        paused.pop().close()
        assert api.record()["rated"]
        assert {len(each.content) for each in paused} == {int(paused[0].headers["Content-Length"])}
    assert "ERROR" not in site.log()


def test_wrong_passwords_are_counted_by_all_processes_together(new_site):
    site = new_site()
    site.python(f"from communities.models import User; User.objects.create_user('olga', password='{PASSWORD}')")
    site.up("--web", 3, "--workers", 0)
    answers = [submit(session(), f"{site.url}/accounts/login/", login="olga", password="wrong") for _ in range(16)]
    assert ["Too many failed" in answer.text for answer in answers] == [False] * 10 + [True] * 6


def test_commands_print_links_to_where_the_site_is_served(new_site):
    site = new_site().up("--web", 1, "--workers", 0)
    assert site.run("founder_link").startswith(f"{site.url}/join/")

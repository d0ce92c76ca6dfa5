import re
import subprocess
import time

import pytest

from tests.live.client import Client, history
from tests.live.neighbours import MailServer, caddy, pgbouncer
from tests.live.servers import Redis, eventually, free_port, program
from tests.live.site import PASSWORD, session, submit
from tests.live.stalling import answers_to, stalled_requests

OLGA = f"from communities.models import User; User.objects.create_user('olga', 'olga@club.test', '{PASSWORD}')"


def test_behind_caddy_with_the_documented_caddyfile(new_site, tmp_path):
    url = f"https://localhost:{(port := free_port())}"
    site = new_site(LEAGUEHALL_URL=url)
    site.load(history(20))
    site.python(OLGA)
    token, direct_port = site.run("create_token", "club", "--role", "admin").strip(), site.up("--web", 1).port
    with caddy(tmp_path, port, direct_port) as authority:
        site.url, phone = url, session(Origin=url)
        phone.verify = site.authority = str(authority)
        assert submit(phone, f"{url}/accounts/login/", login="olga", password=PASSWORD).is_redirect
        assert all(cookie.secure for cookie in phone.cookies)

        api = Client(site, token)
        match = api.send("GET", f"matches/{api.record()['id']}/?explain=true")
        assert match.headers["Content-Encoding"] == "gzip"
        edits = [
            api.session.patch(
                match.url.partition("?")[0], json={"reference": text}, headers={"If-Match": match.headers["ETag"]}
            )
            for text in ("first", "from an old copy")
        ]
        assert [edit.status_code for edit in edits] == [200, 412]
        board = api.send("GET", "arenas/main/leaderboard/")
        assert api.session.get(board.url, headers={"If-None-Match": board.headers["ETag"]}).status_code == 304

        with stalled_requests(port, 48, authority) as stalled:
            time.sleep(1)  # for Caddy to pass them on
            assert site.health()["status"] == "ok"
            assert "Борис" in phone.get(f"{url}/c/club/").text
            assert answers_to(stalled, seconds=0) == set()


def test_through_pgbouncer_in_transaction_mode(new_site, postgresql):
    with pgbouncer(postgresql) as url:
        site = new_site("postgresql", DATABASE_URL=url)
        together = [site.start("migrate"), site.start("migrate")]
        assert [command.wait(300) for command in together] == [0, 0], site.log()
        assert site.start("migrate").wait(120) == 0
        site.load(history(3000))  # more rows than one fetch takes
        api = Client(site.up(), site.run("create_token", "club", "--role", "admin").strip())
        api.record(reference="pooled")
        assert "pooled" in api.send("GET", "exports/matches/").text
        assert len(api.ask("GET", "exports/archive/")["matches"]) == 3001
        site.run("backup", "site.gz")
        site.run("restore", "site.gz", "--replace")
        site.run("verify")
        site.stop()
    assert "Traceback" not in site.log()


def test_a_mail_server_that_hangs_holds_up_no_request(new_site, stack):
    with MailServer() as mail:
        site = new_site(stack, LEAGUEHALL_SMTP_URL=f"smtp://127.0.0.1:{mail.port}", LEAGUEHALL_OPEN_SIGNUP="true")
        site.variables["LEAGUEHALL_URL"] = site.url
        site.python(OLGA)
        site.up("--web", 1)
        mail.hangs = True
        assert submit(session(), f"{site.url}/accounts/password/reset/", email="olga@club.test").is_redirect
        newcomer = {"username": "ada", "email": "ada@club.test", "password1": PASSWORD}
        assert submit(session(), f"{site.url}/accounts/signup/", **newcomer).is_redirect
        eventually(lambda: mail.tries)
        mail.hangs = False
        eventually(lambda: {message["To"] for message in mail.messages} == {"olga@club.test", "ada@club.test"})

    reset = next(message for message in mail.messages if message["To"] == "olga@club.test")
    assert "password1" in session().get(re.search(r"http://\S+/key/\S+", reset.get_content())[0]).text


@pytest.mark.parametrize(
    ("is_trusted", "host", "connects"),
    [(True, "localhost", True), (False, "localhost", False), (True, "127.0.0.1", False)],
)
def test_the_brokers_certificate_is_verified(new_site, tmp_path, is_trusted, host, connects):
    certificate, key, port = tmp_path / "redis.crt", tmp_path / "redis.key", free_port()
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([program("openssl"), *request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    with Redis("--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"):
        site = new_site(
            REDIS_URL=f"rediss://{host}:{port}/0", **{"SSL_CERT_FILE": str(certificate)} if is_trusted else {}
        )
        code = "from config.celery import app; app.connection().ensure_connection(max_retries=0).default_channel"
        done = site.attempt("shell", "--command", code)
    assert (done.returncode == 0, "CERTIFICATE_VERIFY_FAILED" in done.stderr) == (connects, not connects)


def test_imports_are_made_and_undone_and_an_archive_is_restored_by_a_worker(new_site, stack):
    def upload(api, content):
        sent = api.session.post(f"{api.base}imports/", {"confirm": "true"}, files={"file": ("club", content)})
        path = f"imports/{sent.json()['id']}/"
        assert eventually(lambda: (now := api.ask("GET", path))["progress"] is None and now)["state"] == "done"
        return path

    def ratings(api):
        return {row["player"]["name"]: row["rating"] for row in api.settled_board()}

    site = new_site(stack)
    site.load(history(200))
    site.python("from communities.founding import found_community; found_community(None, 'Copy')")
    site.up()
    club, copy = (
        Client(site, site.run("create_token", slug, "--role", "admin").strip(), slug) for slug in ("club", "copy")
    )
    before = ratings(club)

    sheet = upload(club, "match,date,game,player,score\nnew,2023-05-01,Azul,Ada,1\nnew,2023-05-01,Azul,Zoë,9\n")
    assert ratings(club).keys() == {*before, "Zoë"}
    archive = upload(copy, club.send("GET", "exports/archive/").content)
    assert ratings(copy) == ratings(club)

    for api, path in (club, sheet), (copy, archive):
        api.ask("DELETE", path)
    assert (ratings(club), ratings(copy)) == (before, {})
    site.run("verify")
    assert "Traceback" not in site.log()

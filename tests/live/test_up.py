import re
import signal
from contextlib import suppress

import psutil
import pytest

from tests.live.servers import eventually
from tests.live.site import PASSWORD, session, submit


def are_gone(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def test_a_new_site_serves_the_clubs_wifi(new_site):
    site = new_site()
    for stray in ("config.py", "celery.py", "arenas.py"):
        (site.folder / stray).write_text("raise SystemExit('imported a stray file')")
    for name in ("operators-own", "0123456789abcdef"):
        (site.data / "static" / name).mkdir(parents=True)
    site.up("--host", "0.0.0.0")
    assert (site.data / "static/operators-own").exists()
    assert not (site.data / "static/0123456789abcdef").exists()  # an earlier version's

    address, link = re.search(r"http://(\S+?)(/welcome/\S+)", site.log()).groups()
    assert "▀" in site.log()  # the QR code
    assert site.get("/", Host=address).status_code == 200
    assert site.get("/", Host="elsewhere.test").status_code == 400
    assert site.data.stat().st_mode & 0o777 == 0o700

    operator, phone = session(), session()
    assert submit(operator, site.url + link, username="olga", password1=PASSWORD, password2=PASSWORD).is_redirect
    assert site.get(link).status_code == 404
    assert submit(phone, f"{site.url}/accounts/login/", login="olga", password=PASSWORD).is_redirect
    assert phone.get(f"{site.url}/admin/", allow_redirects=False).status_code == 200

    style = site.get(re.search(r"/static/css/base\.\w+\.css", site.get("/").text)[0])
    assert style.headers["Content-Encoding"] == "gzip"
    assert "immutable" in style.headers["Cache-Control"]
    assert "max-age=0" in site.get("/static/css/base.css").headers["Cache-Control"]

    assert "Cannot listen" in site.refusal("up", "--port", site.port)
    assert "stray" not in site.log()


def test_dead_children_are_replaced_however_often_they_die(new_site):
    site = new_site().up()
    for _ in range(2):
        eventually(lambda: len(site.children("web")) == 2 and site.children("worker"))
        victims = [site.children("web")[-1], *site.children("worker")]
        for victim in victims:
            victim.kill()
        eventually(lambda: are_gone(victims))  # noqa: B023 (called at once)
    eventually(lambda: len(site.children("web")) == 2 and site.children("worker"))
    assert site.health()["status"] == "ok"
    assert "The worker exited" in site.log()


def test_no_process_is_left_behind(new_site):
    site = new_site()
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
        children = site.up().process.children(recursive=True)
        assert len(children) >= 3
        site.process.send_signal(ending)
        assert site.process.wait(60) in (0, -ending)
        eventually(lambda: are_gone(children))  # noqa: B023 (called at once)
    assert "Traceback" not in site.log()


@pytest.mark.parametrize(
    "options", [["--port", "70000"], ["--port", "0"], ["--web", "0"], ["--workers", "-1"]], ids=" ".join
)
def test_a_wrong_option_is_named(new_site, options):
    assert options[0] in new_site().refusal("up", *options)


def test_machines_on_one_database_cannot_have_different_keys(new_site):
    first = new_site("postgresql").up("--workers", 0, "--web", 1)
    second = new_site(DATABASE_URL=first.variables["DATABASE_URL"])
    assert "another secret key" in second.refusal("up", "--port", second.port)
    second.variables["LEAGUEHALL_SECRET_KEY"] = (first.data / "secret_key").read_text()
    assert second.up("--workers", 0, "--web", 1).health()["status"] == "ok"

    second.stop()
    del second.variables["LEAGUEHALL_SECRET_KEY"]
    second.up("--workers", 0, "--web", 1, "--new-key")
    first.stop()
    assert "another secret key" in first.refusal("up", "--port", first.port)

import pytest

from tests.live.client import BEGINNING, HOST, LONG_HISTORY, Client, history
from tests.live.servers import eventually
from tests.live.site import PASSWORD, session, submit


@pytest.fixture
def site(new_site):
    site = new_site("postgresql", LEAGUEHALL_REVIEW_SECONDS="0.5")
    site.load(history(LONG_HISTORY))
    return site.up()


@pytest.fixture
def api(site):
    return Client(site, site.run("create_token", "club", "--role", "admin").strip())


def a_backdated_match_settles(api):
    def played():
        return next(row["matches"] for row in api.settled_board() if row["player"]["name"] == HOST)

    before = played()
    return api.record(played_at=BEGINNING.isoformat())["settling"] and played() == before + 1


def test_everything_goes_on_without_redis_and_after_it_is_wiped(site, api, redis):
    site.python(f"from communities.models import User; User.objects.create_user('olga', password='{PASSWORD}')")
    assert a_backdated_match_settles(api)

    redis.stop()
    assert a_backdated_match_settles(api)
    assert submit(session(), f"{site.url}/accounts/login/", login="olga", password=PASSWORD).is_redirect
    health = site.get("/healthz")
    assert (health.status_code, health.json()["status"], health.json()["cache"]) == (200, "degraded", "down")

    redis.start()
    eventually(lambda: site.health()["status"] == "ok")
    assert a_backdated_match_settles(api)
    site.run("verify")


def test_the_site_heals_after_the_database_restarts(site, api, postgresql):
    processes = {*site.children("web"), *site.children("worker")}
    assert api.record(played_at=BEGINNING.isoformat(), reference="before")["settling"]

    postgresql.stop()
    try:
        assert site.get("/healthz").status_code == site.get("/c/club/").status_code == 503
        assert api.send("GET", "matches/").status_code == 503
        assert "The database reports" in site.refusal("verify")
    finally:
        postgresql.start()

    assert len(api.ask("GET", "matches/?reference=before")["results"]) == 1
    assert a_backdated_match_settles(api)
    assert {*site.children("web"), *site.children("worker")} == processes
    assert "not-for-logs" not in site.log()
    site.run("verify")

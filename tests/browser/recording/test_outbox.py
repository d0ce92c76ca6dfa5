"""Results entered with no connection."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from arenas.models import Match
from communities.models import Role
from tests.browser.checks import assert_usable
from tests.browser.recording.steps import RECORD, choose, results, save, score

pytestmark = pytest.mark.parametrize("screen", ["phone"])
WAITING, SAVED = "Waiting for a connection", "Sent and saved"
# A club's Wi-Fi is plain HTTP, where browsers withhold these.
PLAIN_HTTP = "delete Navigator.prototype.serviceWorker; delete Crypto.prototype.randomUUID; delete window.caches"


@pytest.fixture(autouse=True)
def _failed_requests_are_expected(console_errors):
    yield
    console_errors[:] = [error for error in console_errors if not error.startswith("Failed to load resource")]


@pytest.fixture
def phone(browse, scorer):
    page = browse(scorer)
    page.context.add_init_script(PLAIN_HTTP)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(RECORD)
    return page


def enter(page, ada="7", boris="5"):
    choose(page, "Azul", "Ada", "Борис")
    score(page, "Ada").fill(ada)
    score(page, "Борис").fill(boris)
    page.get_by_role("button", name="Save match").tap()


def enter_offline(page, **scores):
    page.context.set_offline(True)
    enter(page, **scores)
    expect(page.get_by_text(WAITING)).to_be_visible()


def sign_in(page, user, url):
    client = Client()
    client.force_login(user)
    page.context.clear_cookies()
    page.context.add_cookies([{"name": name, "value": each.value, "url": url} for name, each in client.cookies.items()])


def recorded_tonight():
    return Match.objects.filter(recorded_by__isnull=False).order_by("played_at")


def test_results_wait_visibly_and_go_once_with_their_own_time_by_a_wrong_clock(phone):
    wrong = timezone.now() + timedelta(days=3)
    phone.clock.set_fixed_time(wrong)
    enter_offline(phone)
    expect(phone.get_by_text("Azul · Ada 7, Борис 5")).to_be_visible()
    phone.clock.set_fixed_time(wrong + timedelta(minutes=40))
    enter(phone)
    expect(phone.get_by_text(WAITING)).to_have_count(2)
    assert_usable(phone)
    phone.clock.set_fixed_time(wrong + timedelta(minutes=60))
    phone.context.set_offline(False)
    expect(phone.get_by_text(SAVED)).to_have_count(2)
    phone.reload()
    ages = [(timezone.now() - match.played_at) // timedelta(minutes=5) * 5 for match in recorded_tonight()]
    assert ages == [60, 20]


def test_a_player_added_offline_twice_is_one_player(phone, community):
    phone.context.set_offline(True)
    phone.get_by_role("searchbox", name="Find or add a player").fill("Zoë")
    phone.get_by_role("button", name="New player: Zoë").tap()
    score(phone, "Zoë").fill("1")
    enter(phone)
    expect(phone.get_by_text(WAITING)).to_be_visible()
    phone.get_by_role("button", name="Zoë").tap()
    score(phone, "Zoë").fill("2")
    enter(phone)
    expect(phone.get_by_text(WAITING)).to_have_count(2)
    phone.context.set_offline(False)
    expect(phone.get_by_text(SAVED)).to_have_count(2)
    assert [each.score for each in community.players.get(name="Zoë").results.all()] == [1, 2]


def test_a_lost_answer_does_not_record_twice(phone):
    def lose_answer(route):
        route.fetch()
        route.abort()

    phone.route(f"**{RECORD}", lose_answer, times=1)
    enter(phone)
    expect(phone.get_by_text(WAITING)).to_be_visible()
    assert recorded_tonight().count() == 1
    phone.goto("/c/club/")
    expect(phone.get_by_text(SAVED)).to_be_visible()
    assert recorded_tonight().count() == 1


def test_a_result_outlives_its_login_and_is_never_sent_as_another_user(phone, scorer, member_with, live_server):
    enter_offline(phone)
    Session.objects.all().delete()
    phone.context.set_offline(False)
    expect(phone.locator("#outbox").get_by_role("link", name="Sign in")).to_be_visible()
    sign_in(phone, member_with(Role.ADMIN), live_server.url)
    phone.goto(RECORD)
    expect(phone.get_by_text("Sign in as whoever entered it")).to_be_visible()
    expect(phone.locator("#outbox")).not_to_contain_text("Ada")
    sign_in(phone, scorer, live_server.url)
    phone.goto(RECORD)
    expect(phone.get_by_text(SAVED)).to_be_visible()
    assert [match.recorded_by for match in recorded_tonight()] == [scorer]


def test_a_refused_result_stays_until_it_is_corrected_and_keeps_its_time(phone):
    start = timezone.now()
    phone.clock.set_fixed_time(start - timedelta(hours=2))
    enter_offline(phone, boris="")
    phone.clock.set_fixed_time(start)
    phone.context.set_offline(False)
    expect(phone.get_by_text("Not saved yet")).to_be_visible()
    phone.reload()
    phone.get_by_role("link", name="Correct").tap()
    expect(score(phone, "Борис")).to_be_focused()
    phone.keyboard.type("3")
    save(phone)
    assert [row[2] for row in results()] == [7, 3]
    assert recorded_tonight().get().played_at < start - timedelta(minutes=110)
    expect(phone.locator("#outbox")).to_be_hidden()


def test_a_waiting_result_that_someone_else_recorded_asks_first(phone, club):
    enter_offline(phone)
    club.play("Ada", "Борис", scores=[7, 5], at=timezone.now())
    phone.context.set_offline(False)
    expect(phone.get_by_text("Is yours a rematch?")).to_be_visible()
    assert not recorded_tonight()
    phone.get_by_role("button", name="Yes, record a rematch").tap()
    expect(phone.get_by_text(SAVED)).to_be_visible()
    assert recorded_tonight().count() == 1


def test_with_a_service_worker_the_form_and_its_results_reopen_offline(browse, scorer):
    page = browse(scorer)
    page.goto(RECORD)
    is_ready = "async () => navigator.serviceWorker.controller && !!(await caches.match(location.href))"
    assert any(page.wait_for_timeout(50) or page.evaluate(is_ready) for _ in range(300))
    enter_offline(page)
    page.close()
    page = page.context.new_page()
    page.goto("/c/club/matches/")
    expect(page.get_by_text(WAITING)).to_be_visible()
    enter(page, ada="8")
    expect(page.get_by_text(WAITING)).to_have_count(2)
    page.context.set_offline(False)
    expect(page.get_by_text(SAVED)).to_have_count(2)
    assert recorded_tonight().count() == 2

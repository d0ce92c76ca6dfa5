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
from tests.browser.recording.steps import (
    PLAIN_HTTP,
    RECORD,
    SAVED,
    WAITING,
    choose,
    enter,
    enter_offline,
    results,
    save,
    score,
    seat,
    wait_for_copy,
)
from tests.events.cup import Cup

pytestmark = [pytest.mark.parametrize("screen", ["phone"]), pytest.mark.usefixtures("failing_requests")]


@pytest.fixture
def phone(browse, scorer):
    page = browse(scorer)
    page.context.add_init_script(PLAIN_HTTP)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(RECORD)
    return page


def sign_in(page, user, url):
    client = Client()
    client.force_login(user)
    page.context.clear_cookies()
    page.context.add_cookies([{"name": name, "value": each.value, "url": url} for name, each in client.cookies.items()])


def mend_the_line(page):
    """Going online again makes the outbox send at once."""
    page.context.set_offline(True)
    page.context.unroute(f"**{RECORD}")
    page.context.set_offline(False)


def recorded_tonight():
    return Match.objects.filter(recorded_by__isnull=False).order_by("played_at")


def test_results_wait_visibly_and_go_once_with_their_own_time_by_a_wrong_clock(phone):
    wrong = timezone.now() + timedelta(days=3)
    phone.clock.set_fixed_time(wrong)
    enter_offline(phone)
    expect(phone.get_by_text("Azul · Ada 7, Борис 5")).to_be_visible()
    expect(phone.get_by_text("Keep this page open")).to_be_visible()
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

    phone.context.route(f"**{RECORD}", lose_answer)
    enter(phone)
    expect(phone.get_by_text(WAITING)).to_be_visible()
    assert recorded_tonight().count() == 1
    phone.goto("/c/club/")
    mend_the_line(phone)
    expect(phone.get_by_text(SAVED)).to_be_visible()
    assert recorded_tonight().count() == 1


def test_the_second_tap_of_a_double_tap_does_nothing_to_the_next_match(phone):
    choose(phone, "Azul", "Ada", "Борис")
    phone.context.set_offline(True)
    # In one script, so that a slow machine cannot stretch the gap.
    phone.evaluate("""async () => {
        document.querySelector("[data-save]").click();
        await new Promise((resolve) => setTimeout(resolve, 300));
        document.querySelector("[name=friendly]").click();
    }""")
    expect(phone.get_by_text(WAITING)).to_be_visible()
    expect(phone.get_by_label("Friendly")).not_to_be_checked()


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


@pytest.mark.parametrize("button", ["Save match", "Start over"])
def test_the_match_after_a_reopened_result_does_not_take_its_place(phone, button):
    enter_offline(phone, boris="")
    phone.context.set_offline(False)
    phone.get_by_role("link", name="Correct").tap()
    expect(score(phone, "Борис")).to_be_focused()
    phone.keyboard.type("3")
    phone.route("**/outbox/session/", lambda route: route.abort())
    phone.get_by_role("button", name=button).tap()
    expect(phone.locator("#outbox")).to_contain_text("Ada 7")
    choose(phone, "Chess", "Eve", "Dara")
    seat(phone, "Eve").get_by_label("Won").check()
    phone.reload()
    phone.get_by_role("button", name="Save match").tap()
    expect(phone.locator("#outbox [data-summary]")).to_contain_text(["Azul · Ada 7", "Chess · 1. Eve"])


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
    wait_for_copy(page)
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


@pytest.mark.parametrize(
    "headers",
    [{"Retry-After": "120"}, {"Retry-After": "Mon, 05 Jan 2026 10:02:00 GMT", "Date": "Mon, 05 Jan 2026 10:00:00 GMT"}],
)
def test_a_busy_site_is_left_alone_for_as_long_as_it_asks(browse, scorer, headers):
    phone = browse(scorer)
    phone.add_init_script(PLAIN_HTTP)
    phone.clock.install()
    phone.goto(RECORD)
    busy = {"status": 503, "headers": headers, "json": {"errors": {"__all__": ["Busy"]}}}
    phone.route(f"**{RECORD}", lambda route: route.fulfill(**busy), times=1)
    enter(phone)
    expect(phone.get_by_text("The site is busy")).to_be_visible()
    enter(phone, ada="8")
    expect(phone.get_by_text("The site is busy")).to_have_count(2)
    phone.goto("/c/club/")
    phone.clock.fast_forward(30_000)
    phone.reload(wait_until="networkidle")
    assert not recorded_tonight()
    phone.clock.fast_forward(91_000)
    expect(phone.get_by_text(SAVED)).to_have_count(2)
    assert recorded_tonight().count() == 2


def test_try_now_does_not_wait_out_the_pause(phone):
    phone.route(f"**{RECORD}", lambda route: route.fulfill(status=429, headers={"Retry-After": "3600"}), times=1)
    enter(phone)
    phone.get_by_role("button", name="Try now").tap()
    expect(phone.get_by_text(SAVED)).to_be_visible()
    assert recorded_tonight().count() == 1


def test_an_open_board_shows_the_result_that_the_outbox_has_sent(phone):
    phone.context.route(f"**{RECORD}", lambda route: route.abort())
    phone.get_by_role("searchbox", name="Find or add a player").fill("Zoë")
    phone.get_by_role("button", name="New player: Zoë").tap()
    score(phone, "Zoë").fill("1")
    enter(phone)
    expect(phone.get_by_text(WAITING)).to_be_visible()
    phone.goto("/c/club/")
    other_tab = phone.context.new_page()
    other_tab.goto("/c/club/players/")
    other_tab.get_by_role("searchbox").fill("half typed")
    mend_the_line(phone)
    expect(phone.locator(".board").get_by_role("link", name="Zoë")).to_be_visible()
    expect(other_tab.get_by_text("drawn before a waiting result was saved")).to_be_visible()
    expect(other_tab.get_by_role("searchbox")).to_have_value("half typed")


def test_each_match_of_a_game_added_offline_says_that_the_lowest_score_wins(phone, club):
    phone.context.set_offline(True)
    phone.get_by_role("searchbox", name="Find or add a game").fill("Golf")
    phone.get_by_role("button", name="New game: Golf").tap()
    phone.get_by_label("lowest score wins").check()
    enter(phone, game="Golf", boris="")  # refused, so that the second match arrives first
    expect(phone.get_by_text(WAITING)).to_be_visible()
    enter(phone, game="Golf")
    expect(phone.get_by_text(WAITING)).to_have_count(2)
    phone.context.set_offline(False)
    expect(phone.get_by_text(SAVED)).to_have_count(1)
    assert list(club.board("golf")) == ["Борис", "Ada"]


def test_a_game_added_offline_keeps_its_direction_on_a_new_page(browse, scorer):
    page = browse(scorer)
    page.goto(RECORD)
    wait_for_copy(page)
    page.context.set_offline(True)
    page.get_by_role("searchbox", name="Find or add a game").fill("Golf")
    page.get_by_role("button", name="New game: Golf").tap()
    page.get_by_label("lowest score wins").check()
    enter(page, game="Golf")
    expect(page.get_by_text(WAITING)).to_be_visible()
    page.goto(RECORD)
    page.get_by_role("searchbox", name="Find or add a game").fill("golf")
    page.get_by_role("button", name="New game: golf").tap()
    expect(page.get_by_label("lowest score wins")).to_be_checked()


def test_rematch_fills_in_the_form_with_no_connection(browse, scorer):
    page = browse(scorer)
    page.goto(RECORD)
    wait_for_copy(page)
    enter(page)
    wait_for_copy(page, page.get_by_role("link", name="Rematch").get_attribute("href"))
    page.context.set_offline(True)
    page.get_by_role("link", name="Rematch").tap()
    expect(page.locator(".seat [data-name]")).to_have_text(["Ada", "Борис"])
    expect(page.get_by_role("radio", name="Azul")).to_be_checked()
    page.goto(f"{RECORD}?rematch=1")
    expect(page.get_by_text("fills in the form only with a connection")).to_be_visible()


def test_a_table_that_was_reported_meanwhile_asks_to_keep_or_replace(phone, club):
    cup = Cup(club, ["Ada", "Борис"])
    cup.pair()
    enter_offline(phone)
    first = cup.play("Борис", "Ada")
    phone.context.set_offline(False)
    expect(phone.get_by_text("Keep it, or replace it with yours?")).to_be_visible()
    phone.get_by_role("button", name="Replace it with mine").tap()
    expect(phone.get_by_text(SAVED)).to_be_visible()
    assert Match.objects.latest("id") == first
    assert cup.points() == {"Ada": 1, "Борис": 0}

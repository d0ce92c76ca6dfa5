"""A community's names stay on a device only while its user may see them."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from communities.members import remove_member
from tests.browser.recording.steps import (
    RECORD,
    SAVED,
    WAITING,
    choose,
    enter,
    enter_offline,
    wait_for_copy,
    wait_until,
)

pytestmark = [pytest.mark.parametrize("screen", ["phone"]), pytest.mark.usefixtures("failing_requests")]
IS_STORED = """async (name) => {
    const texts = Object.values(localStorage);
    for (const cacheName of await caches.keys()) {
        for (const copy of await (await caches.open(cacheName)).matchAll()) {
            if (copy.headers.get("Content-Type").includes("html")) texts.push(await copy.text());
        }
    }
    return texts.some((text) => text.includes(name));
}"""


@pytest.fixture
def phone(browse, scorer):
    page = browse(scorer)
    page.goto(RECORD)
    wait_for_copy(page)
    return page


def wait_until_gone(page, name):
    wait_until(page, f"async (name) => !(await ({IS_STORED})(name))", name)


@pytest.mark.parametrize("ending", ["removed", "left", "signed out"])
def test_the_stored_form_and_drafts_go_with_the_membership(phone, club, scorer, ending):
    choose(phone, "Azul", "Dara")
    assert phone.evaluate(IS_STORED, "Eve")
    if ending == "removed":
        remove_member(club.actor, scorer.memberships.get())
        phone.goto("/c/club/")
    elif ending == "left":
        phone.goto("/c/club/leave/")
        phone.locator("main").get_by_role("button", name="Leave").tap()
    else:
        phone.locator("summary", has_text="Your account").tap()
        phone.get_by_role("button", name="Sign out").tap()
    phone.wait_for_url(lambda url: not url.endswith(("/record/", "/leave/")))
    wait_until_gone(phone, "Eve")
    assert not phone.evaluate(IS_STORED, "Dara")


def test_a_removed_members_open_form_loses_its_names_but_not_the_waiting_result(phone, club, scorer):
    enter_offline(phone)
    remove_member(club.actor, scorer.memberships.get())
    phone.context.set_offline(False)
    expect(phone.get_by_text("no longer a member here")).to_be_visible()
    assert "Eve" not in phone.content()
    wait_until_gone(phone, "Eve")
    expect(phone.locator("#outbox")).to_contain_text("cannot record matches in that community")
    phone.goto("/")
    expect(phone.locator("#outbox")).to_contain_text("Azul · Ada 7, Борис 5")


def test_after_a_day_offline_the_form_opens_without_names_and_still_records(phone, club):
    enter_offline(phone)
    # The worker has a clock of its own, which Playwright does not move.
    tomorrow = timezone.now() + timedelta(hours=25)
    phone.context.service_workers[0].evaluate(f"() => {{ Date.now = () => {tomorrow.timestamp() * 1000}; }}")
    phone.clock.set_fixed_time(tomorrow)
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(phone.get_by_text("had not reached the site for a day")).to_be_visible()
    assert "Eve" not in phone.content()
    wait_until_gone(phone, "Eve")

    assert "Eve" not in phone.goto(RECORD).text()
    expect(phone.get_by_text("had not reached the site for a day")).to_be_visible()
    for kind, name in ("game", "Azul"), ("player", "Ada"), ("player", "Борис"):
        phone.get_by_role("searchbox", name=f"Find or add a {kind}").fill(name)
        phone.get_by_role("button", name=f"New {kind}: {name}").tap()
    for name in "Ada", "Борис":
        phone.get_by_role("button", name=name, exact=True).tap()
    enter(phone, ada="9")
    expect(phone.get_by_text(WAITING)).to_have_count(2)
    phone.context.set_offline(False)
    expect(phone.get_by_text(SAVED)).to_have_count(2)
    assert club.player("Ada").results.filter(score__in=[7, 9]).count() == 2

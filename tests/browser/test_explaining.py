from playwright.sync_api import expect

from communities.models import Role
from tests.browser.checks import assert_usable
from tests.club import run_jobs

HELP = "/c/club/a/main/how/"


def test_the_calculator_and_the_charts_answer_as_one_types_and_slides(browse, member_with):
    page = browse(member_with())
    page.goto(HELP)
    page.get_by_label("Rating of player 1").fill("1400")
    expect(page.locator("#answer")).to_contain_text("1400 → 1403")

    simulation = page.locator("[data-chart]").last
    expect(simulation.get_by_role("status")).to_contain_text("every rating was within 16")
    expect(page.get_by_label("Strength of player 3")).to_be_hidden()
    simulation.get_by_label("Players", exact=True).fill("3")
    simulation.get_by_label("Matches").fill("10")
    expect(simulation.get_by_role("status")).to_contain_text("In 10 matches, the ratings were never")
    expect(simulation.locator(".u-legend")).to_contain_text("Elo of player 3")
    expect(page.locator("canvas")).to_have_count(2)
    assert_usable(page)


def test_the_calculator_needs_no_script(browse, member_with):
    page = browse(member_with(), java_script_enabled=False)
    page.goto(HELP)
    page.get_by_label("Rating of player 1").fill("1000")
    page.get_by_role("button", name="Add a player").click()
    expect(page.locator("#answer li")).to_have_count(3)
    expect(page.locator("#answer")).to_contain_text("1000 → 1011")


def test_the_quality_page_follows_a_search_to_its_end(browse, club, member_with):
    club.play("Ada", "Борис")
    page = browse(member_with(Role.ADMIN))
    page.goto("/c/club/a/main/quality/")
    page.get_by_role("button", name="Suggest better rules").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.locator("main")).to_contain_text("too few matches to compare rules")
    assert_usable(page)

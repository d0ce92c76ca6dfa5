from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from communities.models import Role
from tests.browser.checks import assert_usable

LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff" * 3
phone = pytest.mark.parametrize("screen", ["phone"])


@pytest.fixture
def ada(club, member_with):
    """An admin who has played."""
    club.play("Ada", LONG_NAME, game=LONG_NAME)
    club.play("Ada", LONG_NAME, "Борис", scores=[71, 64, -3.5], at=timezone.now() - timedelta(hours=1))
    player = club.player("Ada")
    player.user = member_with(Role.ADMIN)
    player.save()
    return player.user


@pytest.mark.parametrize(("screen", "theme"), [("phone", "light"), ("desktop", "dark")])
def test_every_page_is_usable(browse, club, ada, theme):
    page = browse(ada, color_scheme=theme)
    paths = ["", "arenas/", "a/main/projector/", "matches/?player=Ada", "players/", "games/", "games/azul/"]
    paths += [f"matches/{club.community.matches.latest('id').pk}/", f"players/{club.player(LONG_NAME).pk}/"]
    for url in ["/", f"/c/club/versus/?player=Ada&other={LONG_NAME}", *(f"/c/club/{path}" for path in paths)]:
        page.goto(url)
        assert_usable(page)


@phone
def test_searching_past_dates_and_the_chart_need_no_script(browse, ada):
    page = browse(ada, java_script_enabled=False)
    page.goto("/c/club/")
    page.locator("summary", has_text="Show another date").click()
    page.get_by_label("The board at the end of").fill("2025-01-06")
    page.get_by_role("button", name="Show", exact=True).click()
    expect(page.locator(".board tbody tr")).to_have_count(2)
    page.get_by_label("Find a player").fill("ada")
    page.keyboard.press("Enter")
    expect(page.locator(".board tbody tr")).to_have_count(1)
    page.locator(".board").get_by_role("link", name="Ada").click()
    expect(page.locator(".plain-chart")).to_be_visible()


@phone
def test_the_chosen_theme_and_language_outlast_the_page(browse, club, ada):
    page = browse(ada, color_scheme="light")
    page.goto(f"/c/club/players/{club.player('Ada').pk}/")
    expect(page.locator(".chart canvas")).to_be_visible()
    page.get_by_role("button", name="Switch between light and dark").click()
    page.get_by_role("button", name="Русский").click()
    expect(page.locator("html")).to_have_attribute("lang", "ru")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


@pytest.mark.parametrize("screen", ["desktop"])
def test_the_projector_refreshes_itself_and_owns_up_when_it_cannot(browse, club, ada, console_errors):
    page = browse(ada)
    page.clock.install()
    page.goto("/c/club/a/main/projector/")
    warning = page.get_by_text("Not up to date")
    page.context.set_offline(True)
    page.clock.run_for(13_000)
    expect(warning).to_be_visible()
    expect(page.locator(".standings")).to_contain_text("Ada")
    assert console_errors
    console_errors.clear()

    page.context.set_offline(False)
    club.play("Newcomer", "Ada")
    page.clock.run_for(12_000)
    expect(page.locator(".standings")).to_contain_text("Newcomer")
    expect(warning).to_be_hidden()

import pytest
from playwright.sync_api import expect

from communities.invitations import create_share_link
from communities.models import Role
from tests.access.world import NAME, furnish
from tests.browser.checks import assert_usable

# Those that the journey does not pass.
PAGES = [
    "/account/",
    "/c/club/manage/settings/",
    "/c/club/manage/members/",
    "/c/club/manage/members/{member}/",
    "/c/club/manage/links/",
    "/c/club/players/{player}/edit/",
    "/c/club/players/{player}/merge/?choice={other}",
    "/c/club/players/{player}/anonymise/",
    "/c/club/games/azul/edit/",
]


@pytest.mark.parametrize("screen", ["phone"])
def test_the_managing_pages_are_usable_in_the_dark(browse, club, member_with):
    values, page = furnish(club), browse(member_with(Role.OWNER), color_scheme="dark")
    for path in PAGES:
        page.goto(path.format(**values))
        assert_usable(page)


@pytest.mark.parametrize("screen", ["desktop"])
def test_a_copied_projector_link_opens_the_board_with_no_account(browse, club, member_with):
    admin = browse(member_with(Role.ADMIN), permissions=["clipboard-read", "clipboard-write"])
    admin.goto(f"/c/club/manage/links/{furnish(club)['link']}/")
    admin.get_by_role("button", name="Copy").last.click()
    expect(admin.get_by_role("button", name="Copied")).to_be_visible()
    projector = browse()
    projector.goto(admin.evaluate("navigator.clipboard.readText()"))
    expect(projector.get_by_text(NAME).first).to_be_visible()
    assert "/projector/" in projector.url


@pytest.mark.parametrize("screen", ["phone"])
def test_enter_searches_for_another_name_or_confirms_anonymising(browse, club, member_with):
    player = club.player("Zebulon")
    create_share_link(club.actor, "For Zippy")
    page = browse(member_with(Role.ADMIN))
    page.goto(f"/c/club/players/{player.pk}/anonymise/")
    page.get_by_text("Search further").click()
    page.get_by_label("Look for another name too").fill("Zippy")
    page.keyboard.press("Enter")
    expect(page.get_by_label("For Zippy")).to_be_visible()
    page.get_by_label("to confirm").fill("Zebulon")
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"The player is now Anonymous {player.pk}.")).to_be_visible()

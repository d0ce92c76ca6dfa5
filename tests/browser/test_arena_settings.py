from playwright.sync_api import expect

from communities.models import Role
from tests.browser.checks import assert_usable


def test_an_admin_previews_saves_and_reverts_a_change(browse, club, member_with):
    club.play("Ada", "Борис", "Cy")
    page = browse(member_with(Role.ADMIN))
    page.goto("/c/club/a/main/settings/")
    page.get_by_label("Starting rating").fill("1000")
    page.get_by_role("button", name="Preview the change").click()
    expect(page.locator(".side-by-side section").last).to_contain_text("1011")
    assert_usable(page)

    page.get_by_role("button", name="Save these rules").click()
    assert_usable(page)
    page.get_by_role("link", name="Revert").click()
    expect(page.locator(".proposal")).to_contain_text("Starting rating: 1000 → 0")

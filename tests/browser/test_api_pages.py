from playwright.sync_api import expect

from communities.models import Community, Role
from tests.api.client import Api, answer
from tests.browser.checks import assert_usable


def test_an_admin_makes_a_bots_token_sees_it_once_and_revokes_it(browse, community, member_with):
    page = browse(member_with(Role.ADMIN))
    page.goto("/c/club/tokens/")
    assert_usable(page)
    page.get_by_label("What is it for?").fill("Chat bot")
    page.get_by_label("A bot, under its own name").check()
    page.get_by_role("button", name="Make a token").click()
    secret = page.locator("#secret").input_value()
    assert_usable(page)
    assert answer(Api(community, secret).get(""))["role"] == "scorer"
    page.get_by_role("link", name="Done").click()
    expect(page.locator("main")).not_to_contain_text(secret)
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("No tokens yet")).to_be_visible()
    assert Api(community, secret).get("").status_code == 401


def test_the_reference_calls_the_api_and_asks_no_other_host_for_anything(browse, live_server, community):
    Community.objects.update(is_public=True)
    page, asked = browse(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs/")
    page.get_by_text("List communities", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("The Club")
    assert [url for url in asked if not url.startswith((live_server.url, "data:", "blob:"))] == []

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from communities.invitations import create_share_link, revoke_share_link
from tests.events.cup import Cup

pytestmark = [pytest.mark.parametrize("screen", ["desktop"]), pytest.mark.usefixtures("failing_requests")]
BOARD, PAIRINGS = "/c/club/a/main/projector/", "/c/club/t/cup/projector/"
both = pytest.mark.parametrize("path", [BOARD, PAIRINGS])


@pytest.fixture
def link(transactional_db, club):
    return create_share_link(club.actor, "Hall")


@pytest.fixture
def screen_at(browse, club, link):
    club.play("Zebulon", "Yara")
    Cup(club, ["Zebulon", "Yara"]).pair()

    def show(path):
        page = browse()
        page.clock.install()
        page.goto(f"{path}?share={link.secret}")
        expect(page.locator("main")).to_contain_text("Zebulon")
        return page

    return show


@both
def test_a_revoked_link_takes_the_names_down_and_says_why(screen_at, club, link, path):
    page = screen_at(path)
    revoke_share_link(club.actor, link)
    page.clock.fast_forward(13_000)
    expect(page.get_by_text("Its link was revoked")).to_be_visible()
    expect(page.get_by_text("the site does not answer")).to_be_hidden()
    assert "Zebulon" not in page.content()


@both
def test_with_no_connection_it_says_so_and_after_a_day_goes_blank(screen_at, path):
    page = screen_at(path)
    page.context.set_offline(True)
    page.clock.fast_forward(13_000)
    expect(page.get_by_text("Not up to date")).to_be_visible()
    expect(page.locator("main")).to_contain_text("Zebulon")
    page.clock.fast_forward("25:00:00")
    expect(page.locator("main")).not_to_contain_text("Zebulon")
    page.context.set_offline(False)
    page.clock.fast_forward(13_000)
    expect(page.locator("main")).to_contain_text("Zebulon")
    expect(page.get_by_text("Not up to date")).to_be_hidden()


def test_both_fit_their_screen_with_full_boards_and_large_matches(browse, club, link):
    names = [f"Player number {number}" for number in range(36)]
    cup = Cup(club, names)
    cup.pair()
    for table in cup.progress.round(1).tables:
        cup.play(*(cup.progress.names[each] for each in table.sitting.players))
    cup.pair()
    for start in range(3):
        club.play(tuple(names[start : start + 4]), tuple(names[10:14]), at=timezone.now())
    page = browse()
    for path in BOARD, PAIRINGS:
        page.goto(f"{path}?share={link.secret}")
        for width, height in (1280, 720), (1920, 1080):
            page.set_viewport_size({"width": width, "height": height})
            page.reload()
            page.evaluate("document.fonts.ready")
            size = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
            assert size == [width, height], path
            for part in page.locator(".standing, .scorecard:first-child, .pairings > li").all():
                expect(part).to_be_in_viewport(ratio=0.99)

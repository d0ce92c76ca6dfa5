"""An organiser and a regular, from no account to a corrected match, with no terminal."""

from playwright.sync_api import expect

from arenas.models import Match
from communities.invitations import create_founder_link
from tests.browser.checks import assert_usable
from tests.browser.recording.steps import save, score


def press(page, name, role="button"):
    """Every page that is left has been checked."""
    assert_usable(page)
    page.get_by_role("main").get_by_role(role, name=name, exact=True).first.click()


def sign_up(page, link, username):
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill("tiles-and-meeples")
    press(page, "Create an account")


def found_and_invite(olga):
    olga.get_by_label("Name", exact=True).fill("Tile Club")
    expect(olga.get_by_label("Time zone")).to_have_value("Europe/Lisbon")
    press(olga, "Found the community")
    press(olga, "Players", "link")
    for name in "Olga", "Борис":
        olga.get_by_label("Name", exact=True).fill(name)
        press(olga, "Add player")
    press(olga, "Invitations", "link")
    press(olga, "Make a link and QR code")
    expect(olga.get_by_role("img", name="QR code")).to_be_visible()
    assert_usable(olga)
    return olga.get_by_label("Invitation link").input_value()


def claim_and_approve(boris, olga):
    expect(boris.get_by_role("heading", name="Which player are you?")).to_be_visible()
    press(boris, "Борис")
    expect(boris.get_by_text("You asked to play as Борис.")).to_be_visible()
    olga.goto("/c/tile-club/manage/")
    press(olga, "1 claim is waiting for approval.", "link")
    press(olga, "Approve")
    expect(olga.get_by_text("boris now plays as Борис.")).to_be_visible()


def record(boris):
    boris.goto("/c/tile-club/record/")
    boris.get_by_role("searchbox", name="Find or add a game").fill("Azul")
    boris.get_by_role("button", name="New game: Azul").click()
    press(boris, "Olga")
    score(boris, "Борис").fill("71")
    score(boris, "Olga").fill("64")
    assert_usable(boris)
    save(boris)


def correct(boris, match):
    boris.goto(f"/c/tile-club/matches/{match.pk}/edit/")
    score(boris, "Olga").fill("84")
    assert_usable(boris)
    save(boris, "Save changes")


def expect_leader(page, name):
    page.goto("/c/tile-club/")
    expect(page.get_by_role("main").get_by_role("row").filter(has=page.locator("a.name")).first).to_contain_text(name)
    assert_usable(page)


def test_from_sign_up_to_undo(browse):
    olga, boris = browse(timezone_id="Europe/Lisbon"), browse()
    sign_up(olga, create_founder_link().get_absolute_url(), "olga")
    sign_up(boris, found_and_invite(olga), "boris")
    claim_and_approve(boris, olga)
    record(boris)
    expect_leader(boris, "Борис")
    correct(boris, Match.objects.get())
    expect_leader(boris, "Olga")
    olga.goto("/c/tile-club/log/")
    press(olga, "Undo")
    assert_usable(olga)
    expect_leader(olga, "Борис")

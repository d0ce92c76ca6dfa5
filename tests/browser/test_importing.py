from playwright.sync_api import expect

from communities.models import Role
from tests.browser.checks import assert_usable
from tests.club import run_jobs
from tests.imports.helpers import GERMAN, SAMPLES


def test_from_upload_through_preview_to_the_board_and_back(browse, community, member_with):
    page = browse(member_with(Role.ADMIN))
    main = page.locator("main")
    page.goto("/c/club/import/")
    main.get_by_label("Choose one or more files").set_input_files(SAMPLES / "two_sides_de.csv")
    main.get_by_role("button", name="Upload and preview").click()
    expect(main).to_contain_text("Reading the files")
    run_jobs()

    expect(main.get_by_role("alert")).to_contain_text("not understood")
    for header, role in GERMAN.items():
        main.get_by_label(header, exact=True).select_option(role)
    main.get_by_label("Game", exact=True).fill("Kicker")
    main.get_by_role("button", name="Update preview").click()
    expect(main).to_contain_text("Reading the files")
    run_jobs()
    expect(main).to_contain_text("Änne + Bärbel")
    assert_usable(page)

    main.get_by_role("button", name="Import", exact=True).click()
    expect(main.get_by_role("progressbar")).to_be_visible()
    report = page.url
    run_jobs()
    main.get_by_role("link", name="See the board").click()
    expect(main.get_by_role("link", name="Jürgen").first).to_be_visible()

    page.goto(report)
    main.get_by_role("link", name="Undo this import").click()
    main.get_by_role("button", name="Undo the import").click()
    expect(main.get_by_role("heading", name="Undone")).to_be_visible()
    page.goto("/c/club/")
    expect(main).not_to_contain_text("Jürgen")
    assert not community.players.exists()

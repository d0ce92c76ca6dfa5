from axe_playwright_python.sync_playwright import Axe


def assert_usable(page):
    """The page does not scroll sideways, and axe-core finds nothing serious in it."""
    overflow = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overflow <= 0, f"{page.url} scrolls {overflow} px sideways"
    serious = [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not serious, f"{page.url}: {serious}"

"""Real Chromium against a live server."""

import os
import shutil

import pytest
from django.test import Client
from playwright.sync_api import expect, sync_playwright

SCREENS = {
    "phone": {"viewport": {"width": 375, "height": 740}, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
PATIENCE_MS = 15_000
CHROMIUM_NAMES = "chromium", "chromium-browser", "google-chrome"


@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        expect.set_options(timeout=PATIENCE_MS)
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture(params=SCREENS)
def screen(request):
    """Runs a test at both widths. Pin one with `@pytest.mark.parametrize("screen", ["phone"])`."""
    return request.param


@pytest.fixture
def console_errors():
    """What the browser complained of. A test that provokes an error clears it."""
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def failing_requests(console_errors):
    """For a test that cuts the connection or is refused. Errors in scripts still fail it."""
    yield
    expected = "Failed to load resource", "htmx:", "Response Status Error"
    console_errors[:] = [error for error in console_errors if not error.startswith(expected)]


@pytest.fixture
def browse(chromium, live_server, transactional_db, screen, console_errors):
    """`browse(user)` is a page in a browser of that person's own. Options go to Playwright's `new_context`."""
    contexts = []

    def note(message):
        if message.type == "error":
            console_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(user=None, **options):
        context = chromium.new_context(base_url=live_server.url, **SCREENS[screen] | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note)
        context.on("weberror", lambda failure: console_errors.append(str(failure.error)))
        if user:
            client = Client()
            client.force_login(user)
            context.add_cookies(
                [
                    {"name": name, "value": cookie.value, "url": live_server.url}
                    for name, cookie in client.cookies.items()
                ]
            )
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()

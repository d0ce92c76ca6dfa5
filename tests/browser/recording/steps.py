"""Steps that the tests of the record form and of its outbox share."""

import re

from playwright.sync_api import expect

from arenas.models import Match

RECORD = "/c/club/record/"
WAITING, SAVED = "Waiting for a connection", "Sent and saved"
# A club's Wi-Fi is plain HTTP, where browsers withhold these.
PLAIN_HTTP = "delete Navigator.prototype.serviceWorker; delete Crypto.prototype.randomUUID; delete window.caches"


class Thumb:
    """Counts the presses that the browser sees, across pages."""

    def __init__(self, page):
        self.events = []
        page.expose_function("notePress", lambda kind: self.events.append(kind))
        script = "for (const kind of ['pointerdown', 'keydown']) addEventListener(kind, () => notePress(kind), true)"
        page.add_init_script(script)
        page.evaluate(f"() => {{ {script} }}")

    taps = property(lambda self: self.events.count("pointerdown"))
    keys = property(lambda self: self.events.count("keydown"))


def choose(page, game, *players):
    page.get_by_role("radio", name=game).click()
    for name in players:
        page.get_by_role("button", name=name, exact=True).click()


def seat(page, name):
    return page.get_by_role("group", name=name, exact=True)


def score(page, name):
    return seat(page, name).get_by_label("Score")


def save(page, button="Save match"):
    page.get_by_role("button", name=button).click()
    page.wait_for_url(re.compile(r"/matches/\d+/$"))


def results(match=None):
    return list((match or Match.objects.latest("id")).results.values_list("player__name", "team", "score", "place"))


def enter(page, ada="7", boris="5", game="Azul"):
    choose(page, game, "Ada", "Борис")
    score(page, "Ada").fill(ada)
    score(page, "Борис").fill(boris)
    page.get_by_role("button", name="Save match").tap()


def enter_offline(page, **scores):
    page.context.set_offline(True)
    enter(page, **scores)
    expect(page.get_by_text(WAITING)).to_be_visible()


def wait_until(page, script, argument=None):
    """Playwright's own `wait_for_function` does not await what it polls."""
    assert any(page.wait_for_timeout(50) or page.evaluate(script, argument) for _ in range(300)), script


def wait_for_copy(page, url=RECORD):
    wait_until(page, "async (url) => navigator.serviceWorker.controller && !!(await caches.match(url))", url)

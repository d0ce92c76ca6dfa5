"""Steps that the tests of the record form and of its outbox share."""

import re

from arenas.models import Match

RECORD = "/c/club/record/"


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

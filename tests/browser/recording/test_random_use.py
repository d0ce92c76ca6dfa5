"""Seeded random taps, typing, Back and loss of connection. Each stored match must be what the screen showed at Save.

`FORM_SEEDS=100 pytest tests/browser/recording/test_random_use.py` tries more seeds.
"""

import os
import random
import re

import pytest
from playwright.sync_api import expect

from arenas.models import Match
from arenas.sheets import on_clock
from tests.browser.recording.steps import RECORD, WAITING, wait_for_copy

STEPS = 40
SEEDS = range(int(os.environ.get("FORM_SEEDS", "3")))
# Reads only what a person can see: no hidden field, and nothing of the form's own script.
READ_SCREEN = """() => {
    const seen = (selector, parent = document) => [...parent.querySelectorAll(selector)].filter((e) => e.offsetParent);
    const value = (name, parent) => seen(`[name=${name}]`, parent)[0]?.value.trim();
    const isOn = (name, parent) => seen(`[name=${name}]`, parent)[0]?.checked;
    return {
        typed: seen("#sheet [type=search]").map((box) => box.value.trim()).join(""),
        game: seen("[name=game]:checked")[0]?.labels[0].innerText,
        low_wins: isOn("low_wins"), friendly: isOn("friendly"), forfeit: isOn("forfeit"), time: value("played_at"),
        seats: seen(".seat").map((row, index) => ({
            name: seen("[data-name]", row)[0].innerText,
            side: isOn("cooperative") ? "all" : seen("[data-label]", row)[0]?.innerText.replace("–", "") || index,
            score: value("score", row), place: isOn("won", row) ? "1" : value("place", row),
        })),
    };
}"""


def by_first_seat(sides):
    return [sides.index(side) for side in sides]


def number(text):
    """What is no number stays text, and so equals nothing that is stored."""
    try:
        return float(text.replace(",", ".")) if text else None
    except ValueError:
        return text


def shown(screen):
    seats = screen["seats"]
    return {
        "typed": screen["typed"],
        "game": screen["game"],
        "flags": (screen["friendly"], screen["forfeit"]),
        "names": [seat["name"] for seat in seats],
        "sides": by_first_seat([seat["side"] for seat in seats]),
        "scores": [number(seat["score"]) for seat in seats],
        "places": [number(seat["place"]) for seat in seats],
    } | {name: screen[name] for name in ("time", "low_wins") if screen[name] is not None}


def stored(match):
    seats = list(match.results.all())
    return {
        "typed": "",
        "game": match.game.name,
        "flags": (match.friendly, match.forfeit),
        "names": [seat.player.name if seat.player else "Anonymous" for seat in seats],
        "sides": by_first_seat([seat.team or position for position, seat in enumerate(seats)]),
        "scores": [seat.score for seat in seats],
        "places": [seat.place for seat in seats],
        "time": on_clock(match.played_at, match.community.zone),
        "low_wins": match.game.low_wins,
    }


def agree(screen, match):
    """A game's direction decides only between scores."""
    expected, found = shown(screen), stored(match)
    if not any(score is not None for score in found["scores"]):
        expected.pop("low_wins", None)
    return expected.items() <= found.items()


class Monkey:
    def __init__(self, page, seed):
        self.page, self.random, self.is_offline = page, random.Random(seed), False
        self.saved, self.queued = {}, []

    def step(self):
        weights = {
            self.tap_player: 5, self.tap_game: 2, self.tap_seat: 5, self.tap_switch: 4, self.tap_notice: 2,
            self.search: 2, self.type_result: 3, self.type_time: 1, self.leave: 2, self.cut_or_mend: 1,
            self.save: 2, self.finish_and_save: 7,
        }  # fmt: skip
        self.random.choices(list(weights), weights.values())[0]()

    def visible(self, selector):
        return self.page.locator(f"#sheet :is({selector}):visible").all()

    def tap(self, selector):
        if found := self.visible(selector):
            self.random.choice(found).tap()

    def tap_player(self):
        self.tap("[data-picker=players] .chip")

    def tap_game(self):
        self.tap("[data-picker=games] :is(input[name], button)")

    def tap_seat(self):
        self.tap(".seat :is(.who, [name=won], [data-team])" if self.random.random() < 0.8 else ".seat .quiet")

    def tap_switch(self):
        self.tap(self.random.choice([".switches input", "[name=teams]", "[name=mode]"]))

    def tap_notice(self):
        self.tap("[data-resume], [data-discard]" if self.random.random() < 0.8 else "[data-start-over]")

    def search(self):
        kind, texts = self.random.choice([("games", ["Golf", "az", "CHESS"]), ("players", ["Zoë", "da", "eve"])])
        picker, text = self.page.locator(f"[data-picker={kind}]"), self.random.choice(texts)
        picker.get_by_role("searchbox").fill(text)
        expect(picker.locator("[data-found]")).to_contain_text(re.compile(text, re.IGNORECASE))
        if self.random.random() < 0.3:
            self.page.keyboard.press("Enter")
            self.page.wait_for_function(
                "(picker) => !picker.querySelector('input').value || picker.querySelector('[data-note]').textContent",
                arg=picker.element_handle(),
            )
        elif self.random.random() < 0.5:
            picker.locator("[data-found] button").first.tap()
            self.tap("[name=low_wins]")

    def type_result(self):
        if fields := self.visible(".seat :is([name=score], [name=place])"):
            self.random.choice(fields).fill(self.random.choice(["1", "2", "3", "7", "10", "2,5", ""]))

    def type_time(self):
        for field in self.visible("[name=played_at]"):
            field.fill(self.random.choice(["2026-03-01T19:30", "2026-10-25T01:30", ""]))

    def leave(self):
        way = self.random.choice(["reload", "back", "afresh"])
        if way == "reload" and not self.is_offline:
            self.page.reload()
        elif way == "back" and not self.is_offline:
            self.page.goto("/c/club/games/")
            self.page.go_back()
        else:
            self.page.goto(RECORD)

    def cut_or_mend(self):
        self.is_offline = not self.is_offline
        self.page.context.set_offline(self.is_offline)
        if not self.is_offline:
            expect(self.page.get_by_text(WAITING)).to_have_count(0, timeout=30_000)

    def finish_and_save(self):
        """Mends what is missing, as a person would, so that enough saves get through."""
        for box in self.visible("[type=search]"):
            box.fill("")
        expect(self.page.locator("[data-offered]:visible")).to_have_count(2)
        if not self.visible("[name=game]:checked"):
            self.tap("[name=game]")
        for _ in range(self.random.randint(2, 4) - len(self.visible(".seat"))):
            self.tap("[data-picker=players] [aria-pressed=false]")
        for field in self.visible(".seat :is([name=score], [name=place])"):
            if not field.input_value():
                field.fill(self.random.choice("123"))
        self.tap(".seat [name=won]:not(:checked)")
        # Most slips are made in the last moves before Save.
        for _ in range(self.random.randint(0, 3)):
            self.random.choice([self.tap_switch, self.tap_switch, self.search, self.tap_player, self.type_time])()
        self.save()

    def save(self, button="[data-save]"):
        screen, keys = self.page.evaluate(READ_SCREEN), self.outbox()
        self.page.locator(f"{button}:visible").first.tap()
        expect(self.page.locator("#sheet[aria-busy]")).to_have_count(0, timeout=30_000)
        self.page.wait_for_load_state()
        if saved := re.search(r"/matches/(\d+)/$", self.page.url):
            self.saved[int(saved[1])] = screen
            self.page.goto(f"{self.page.url}edit/" if self.random.random() < 0.3 else RECORD)
        elif self.outbox() - keys:
            self.queued.append(screen)
        elif self.visible("[name=confirmed]:not([value^=direction])"):
            self.save("[name=confirmed]")

    def outbox(self):
        return {name for name in self.page.evaluate("Object.keys(localStorage)") if ".outbox." in name}

    def send_the_rest(self):
        self.page.context.set_offline(False)
        self.page.goto(RECORD)
        while True:
            expect(self.page.get_by_text(WAITING)).to_have_count(0, timeout=30_000)
            if not (questions := self.page.get_by_role("button", name="Save it anyway").all()):
                return
            questions[0].tap()


@pytest.mark.parametrize("screen", ["phone"])
@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_stored_is_what_the_screen_showed(form, seed, failing_requests):
    wait_for_copy(form)
    monkey = Monkey(form, seed)
    for count in range(4 * STEPS):
        # A run in which every save was refused would have nothing to compare.
        if count < STEPS or not monkey.saved:
            monkey.step()
    monkey.send_the_rest()

    matches = Match.objects.filter(recorded_by__isnull=False).in_bulk()
    assert matches
    for pk, screen in monkey.saved.items():
        match = matches.pop(pk)
        assert agree(screen, match), (shown(screen), stored(match))
    for match in matches.values():
        screen = next((each for each in monkey.queued if agree(each, match)), None)
        assert screen, (stored(match), monkey.queued)
        monkey.queued.remove(screen)
    assert len(monkey.queued) == len(monkey.outbox()), "A result is neither stored nor waiting."

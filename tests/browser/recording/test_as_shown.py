"""What the form shows when Save is pressed is what is stored."""

import pytest
from playwright.sync_api import expect

from arenas.models import Match
from tests.browser.checks import assert_usable
from tests.browser.recording.steps import RECORD, choose, results, save, score, seat
from tests.events.cup import Cup

pytestmark = pytest.mark.parametrize("screen", ["phone"])
FOUR = "Ada", "Борис", "Chen", "Dara"


@pytest.fixture
def duel(form):
    choose(form, "Azul", "Ada", "Борис")
    score(form, "Ada").fill("7")
    score(form, "Борис").fill("5")
    return form


def test_a_name_that_is_typed_but_not_chosen_stops_the_save(duel):
    for kind, name in ("game", "Wingspan"), ("player", "Zoë"):
        duel.get_by_role("searchbox", name=f"Find or add a {kind}").fill(name)
        duel.get_by_role("button", name="Save match").tap()
        expect(duel.get_by_text(f"“{name}” is typed but not chosen")).to_be_in_viewport()
        duel.get_by_role("button", name=f"New {kind}: {name}").tap()
    score(duel, "Zoë").fill("1")
    save(duel)
    assert Match.objects.get(recorded_by__isnull=False).game.name == "Wingspan"
    assert [name for name, *_ in results()] == ["Ada", "Борис", "Zoë"]


def test_enter_seats_nobody_whose_name_only_contains_the_text(form, club):
    club.player("Fedor")
    form.get_by_role("searchbox", name="Find or add a player").fill("Ed")
    form.keyboard.press("Enter")
    expect(form.get_by_text("Tap the one that you mean.")).to_be_visible()
    expect(form.locator(".seat")).to_have_count(0)


def test_teams_after_the_winners_keeps_the_winners(form):
    choose(form, "Chess", *FOUR)
    for name in "Ada", "Chen":
        seat(form, name).get_by_label("Won").check()
    form.get_by_label("Teams").check()
    save(form)
    assert [(team, place) for _, team, _, place in results()] == [("A", 1), ("B", None), ("A", 1), ("B", None)]


def test_teams_after_the_scores_keeps_the_scores(form):
    choose(form, "Azul", *FOUR)
    for name, points in zip(FOUR, ["10", "7", "10", "7"], strict=True):
        score(form, name).fill(points)
    form.get_by_label("Teams").check()
    save(form)
    assert [row[1:3] for row in results()] == [("A", 10), ("B", 7), ("A", 10), ("B", 7)]


def test_an_abandoned_correction_is_not_saved_with_a_later_one(browse, scorer, club):
    match = club.play("Ada", "Борис", scores=[3, 1])
    page = browse(scorer)
    page.goto(f"/c/club/matches/{match.pk}/")
    page.get_by_role("link", name="Edit").tap()
    score(page, "Ada").fill("30")
    page.go_back()
    page.get_by_role("link", name="Edit").tap()
    score(page, "Борис").fill("2")
    save(page, "Save changes")
    assert [row[2] for row in results()] == [3, 2]


def test_a_draft_is_offered_with_its_ticks_and_comes_back_only_when_asked(duel):
    duel.get_by_label("Friendly").check()
    duel.goto("/c/club/")
    duel.get_by_role("link", name="Record", exact=True).tap()
    expect(duel.get_by_text("Azul · Ada 7, Борис 5 · Friendly")).to_be_visible()
    duel.reload()
    expect(duel.get_by_label("Friendly")).not_to_be_checked()
    assert_usable(duel)
    duel.get_by_role("button", name="Go on with it").tap()
    save(duel)
    assert Match.objects.latest("id").friendly


def test_a_form_that_back_brings_out_of_memory_also_only_offers_its_draft(duel):
    # Playwright turns the back-forward cache off.
    duel.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(duel.get_by_text("Azul · Ada 7, Борис 5")).to_be_visible()
    expect(duel.locator(".seat")).to_have_count(0)


def test_a_half_typed_time_is_not_taken_for_now(duel):
    duel.get_by_label("Played earlier").check()
    duel.get_by_label("Played at").press("Backspace")
    duel.get_by_role("button", name="Save match").tap()
    expect(duel.get_by_text("Enter the whole date and time.")).to_be_visible()


def test_the_main_form_shows_the_players_open_table(form, club):
    cup = Cup(club, ["Ada", "Борис"])
    cup.pair()
    choose(form, "Azul", "Ada", "Борис")
    expect(form.get_by_label("Count it as Table 1 of round 1 in Cup")).to_be_checked()
    score(form, "Ada").fill("7")
    score(form, "Борис").fill("5")
    save(form)
    assert cup.points() == {"Ada": 1, "Борис": 0}


def test_a_table_is_not_shown_for_other_players_than_its_own(form, club, failing_requests):
    Cup(club, ["Ada", "Борис"]).pair()
    choose(form, "Azul", "Ada", "Борис")
    table = form.get_by_label("Count it as Table 1")
    expect(table).to_be_checked()
    form.context.set_offline(True)
    score(form, "Ada").fill("7")
    expect(table).to_be_checked()
    form.get_by_role("button", name="Chen", exact=True).tap()
    expect(table).to_have_count(0)


def test_no_name_breaks_inside_a_word_on_the_narrowest_phone(club, form):
    names = "Konstantinopoulos", "Alexandra", "Bo", "W" * 60
    form.set_viewport_size({"width": 320, "height": 640})
    form.goto(f"{RECORD}?" + "&".join(f"player={club.player(name).pk}" for name in names))
    for option in "Teams", "Tie-break":
        form.get_by_label(option).check()
        lines = form.locator(".seat [data-name]").evaluate_all("all => all.map((name) => name.getClientRects().length)")
        assert lines[:3] == [1, 1, 1]
    assert_usable(form)

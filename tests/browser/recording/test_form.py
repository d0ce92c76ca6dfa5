"""The record form as it is used at a table."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from arenas.configuring import create_arena
from arenas.models import Match, Tournament
from tests.browser.checks import assert_usable
from tests.browser.recording.steps import RECORD, Thumb, choose, results, save, score, seat

on_a_phone = pytest.mark.parametrize("screen", ["phone"])
FOUR = "Ada", "Борис", "Chen", "Dara"


@pytest.fixture
def big_club(club):
    """Enough games and regulars to fill a phone's screen with chips."""
    for number in range(35):
        club.player(f"Regular {number}")
        club.game(f"Game {number % 6}")


@on_a_phone
def test_four_scores_take_ten_taps_besides_their_digits_and_no_swipe(browse, scorer, big_club):
    page = browse(scorer)
    page.goto("/c/club/")
    thumb = Thumb(page)
    page.get_by_role("link", name="Record", exact=True).tap()
    page.get_by_role("radio", name="Azul").tap()
    for name in FOUR:
        page.get_by_role("button", name=name).tap()
    page.get_by_role("button", name="Enter the result").tap()
    page.keyboard.type("71")
    for name, digits in zip(FOUR[1:], ["64", "58", "40"], strict=True):
        expect(score(page, name)).to_be_in_viewport()
        score(page, name).tap()
        page.keyboard.type(digits)
    page.get_by_role("button", name="Save match").tap()
    page.wait_for_url(re.compile(r"/matches/\d+/$"))
    assert results() == [("Ada", "", 71, None), ("Борис", "", 64, None), ("Chen", "", 58, None), ("Dara", "", 40, None)]
    assert (thumb.taps, thumb.keys) == (1 + 10, 8)


@on_a_phone
@pytest.mark.parametrize(
    ("game", "tapped", "places", "taps"),
    [("Chess", ["Chen"], [None, None, 1, None], 8), ("Catan", ["Dara", "Ada", "Chen"], [2, 4, 3, 1], 10)],
)
def test_a_game_is_entered_as_it_was_last_time(big_club, form, game, tapped, places, taps):
    thumb = Thumb(form)
    choose(form, game, *FOUR)
    form.get_by_role("button", name="Enter the result").tap()
    for name in tapped:
        seat(form, name).get_by_text(name).tap()
    save(form)
    assert [place for *_, place in results()] == places
    assert (thumb.taps, thumb.keys) == (taps, 0)


def test_stakes_show_before_the_result_and_changes_with_it(form):
    assert_usable(form)
    form.get_by_role("radio", name="Azul").check()
    for name in "Newcomer", "Другой":
        form.get_by_role("searchbox", name="Find or add a player").fill(name)
        form.get_by_role("button", name=f"New player: {name}").click()
    expect(seat(form, "Newcomer").locator("[data-stake]")).to_have_text("+64 / +2")
    score(form, "Newcomer").fill("1")
    score(form, "Другой").fill("2")
    expect(seat(form, "Другой").locator("[data-stake]")).to_have_text("+64")
    expect(seat(form, "Newcomer").locator("[data-stake]")).to_have_text("+2")
    for option in "Teams", "Tie-break", "Played earlier":
        form.get_by_label(option).check()
    assert_usable(form)


@on_a_phone
def test_a_new_low_wins_game_with_a_negative_score_typed_on_a_keypad(form, club):
    form.get_by_role("searchbox", name="Find or add a game").fill("<b>Golf</b>")
    form.keyboard.press("Enter")
    form.get_by_label("lowest score wins").check()
    form.get_by_role("searchbox", name="Find or add a player").fill("БОРИС")
    form.keyboard.press("Enter")
    expect(seat(form, "Борис")).to_be_visible()
    form.get_by_role("button", name="Anonymous").tap()
    seat(form, "Борис").get_by_role("button", name="Change the sign").tap()
    form.keyboard.type("3,5\n2")
    expect(score(form, "Борис")).to_have_attribute("inputmode", "decimal")
    save(form)
    assert results() == [("Борис", "", -3.5, None), (None, "", 2, None)]
    assert club.game("<b>Golf</b>").low_wins


@on_a_phone
def test_teams_share_a_score_and_a_rematch_keeps_them(form):
    choose(form, "Azul", *FOUR)
    form.get_by_label("Teams").check()
    seat(form, "Борис").get_by_role("button", name="Team A").tap()
    score(form, "Ada").tap()
    form.keyboard.type("10\n7")
    save(form)
    assert [row[1:3] for row in results()] == [("A", 10), ("B", 7), ("B", 7), ("B", 7)]
    form.goto(f"{RECORD}?rematch={Match.objects.latest('id').pk}")
    expect(score(form, "Ada")).to_have_value("")
    score(form, "Ada").tap()
    form.keyboard.type("10\n7")
    save(form)
    assert Match.objects.filter(results__team="A").count() == 2


@on_a_phone
def test_what_was_typed_survives_adding_and_removing_players_a_reload_and_a_refusal(form):
    choose(form, "Azul", "Ada", "Борис")
    score(form, "Ada").fill("71")
    score(form, "Борис").fill("64")
    form.get_by_role("button", name="Chen").tap()
    seat(form, "Ada").get_by_role("button", name="Remove").tap()
    form.get_by_role("button", name="Ada").tap()
    form.get_by_label("Forfeit").check()
    form.reload()
    form.get_by_role("button", name="Save match").tap()
    expect(score(form, "Chen")).to_be_focused()
    expect(form.get_by_text("Give every side a score")).to_be_visible()
    form.reload()
    score(form, "Chen").fill("1")
    save(form)
    assert [row[2] for row in results()] == [64, 1, 71]
    assert Match.objects.latest("id").forfeit
    form.go_back()
    expect(form.locator(".seat")).to_have_count(0)


@on_a_phone
def test_a_double_tap_records_once_and_nobody_can_be_picked_twice(form):
    before = Match.objects.count()
    choose(form, "Chess", "Ada", "Борис")
    form.get_by_role("searchbox", name="Find or add a player").fill("ada")
    form.locator("[data-found]").get_by_role("button", name="Ada", exact=True).tap()
    expect(form.locator(".seat")).to_have_count(2)
    seat(form, "Ada").get_by_label("Won").check()
    form.get_by_role("button", name="Save match").dblclick()
    form.wait_for_url(re.compile(r"/matches/\d+/$"))
    assert Match.objects.count() == before + 1


@on_a_phone
def test_the_same_result_from_someone_else_asks_about_a_rematch(form, club):
    twin = club.play("Ada", "Борис", game="Chess", at=timezone.now() - timedelta(minutes=1))
    choose(form, "Chess", "Борис", "Ada")
    seat(form, "Ada").get_by_label("Won").check()
    form.get_by_role("button", name="Save match").tap()
    expect(form.get_by_text("1. Ada, 2. Борис")).to_be_visible()
    assert Match.objects.latest("id") == twin
    save(form, "Yes, record a rematch")
    assert Match.objects.latest("id") != twin


def test_correcting_deleting_and_undoing(browse, scorer, club):
    match = club.play("Ada", "Борис", scores=[3, 1])
    page = browse(scorer)
    page.goto(f"/c/club/matches/{match.pk}/edit/")
    score(page, "Борис").fill("5")
    save(page, "Save changes")
    page.goto(f"/c/club/matches/{match.pk}/edit/")
    page.get_by_role("link", name="Delete match").click()
    assert_usable(page)
    page.get_by_role("button", name="Delete match").click()
    page.get_by_role("button", name="Undo").click()
    assert [row[2] for row in results()] == [3, 5]
    assert_usable(page)
    page.get_by_role("listitem").filter(has_text="corrected").get_by_role("button", name="Undo").click()
    expect(page.get_by_text("A match was corrected.")).to_have_count(2)
    assert [row[2] for row in results()] == [3, 1]


@on_a_phone
def test_the_script_saves_a_forty_sided_match_unchanged(browse, scorer, club):
    sides = [("Ada", "Eve"), None, *(f"Driver {number}" for number in range(38))]
    at = timezone.now() - timedelta(days=1)
    match = club.play(*sides, scores=[n / 3 for n in range(40)], places=range(1, 41), at=at, reference="race")
    page = browse(scorer)
    page.goto(f"/c/club/matches/{match.pk}/edit/")
    expect(page.locator(".seat")).to_have_count(41)
    save(page, "Save changes")
    assert not club.community.audit_entries.filter(verb="changed").exists()


@on_a_phone
def test_a_prefilled_table_counts_in_its_tournament_and_returns(browse, scorer, club):
    now = timezone.now()
    arena = create_arena(club.actor, "tournament", name="Cup", starts_at=now, ends_at=now + timedelta(days=1))
    cup, _ = Tournament.objects.get_or_create(community=club.community, arena=arena)
    table = "&".join(f"player={club.player(name).pk}" for name in ("Ada", "Eve"))
    page = browse(scorer)
    page.goto(f"{RECORD}?game={club.game('Chess').pk}&{table}&tournament={cup.pk}&next=/c/club/games/")
    seat(page, "Eve").get_by_label("Won").check()
    page.reload()
    expect(page.get_by_label("Count it in Cup")).to_be_checked()
    assert_usable(page)
    page.get_by_role("button", name="Save match").tap()
    page.wait_for_url("/c/club/games/")
    assert list(club.board(arena.slug)) == ["Eve", "Ada"]


@on_a_phone
def test_the_form_works_without_scripts(browse, scorer):
    page = browse(scorer, java_script_enabled=False)
    page.goto(RECORD)
    page.get_by_role("radio", name="Azul").check()
    for number, (name, points) in enumerate([("ada", "3"), ("Zed", "-1")]):
        page.get_by_label("Name", exact=True).nth(number).fill(name)
        page.get_by_label("Score", exact=True).nth(number).fill(points)
    page.keyboard.press("Enter")
    expect(page.get_by_text("This name is new here: Zed.")).to_be_visible()
    save(page, "Add and save")
    assert results() == [("Ada", "", 3, None), ("Zed", "", -1, None)]

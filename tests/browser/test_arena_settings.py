import pytest
from playwright.sync_api import expect

from arenas.rulebooks import rulebook_of
from communities.models import Role
from tests.browser.checks import assert_usable
from tests.club import run_jobs

NARROW = {"width": 320, "height": 640}


def test_an_admin_previews_saves_and_reverts_a_change(browse, club, member_with):
    club.play("Ada", "Борис", "Cy")
    page = browse(member_with(Role.ADMIN))
    page.goto("/c/club/a/main/settings/")
    page.get_by_label("Starting rating").fill("1000")
    page.get_by_role("button", name="Preview the change").click()
    expect(page.locator(".side-by-side section").last).to_contain_text("1011")
    assert_usable(page)

    page.get_by_role("button", name="Save these rules").click()
    assert_usable(page)
    page.get_by_role("link", name="Revert").click()
    expect(page.locator(".proposal")).to_contain_text("Starting rating: 1000 → 0")


@pytest.mark.parametrize("screen", ["phone"])
def test_a_value_typed_below_a_preview_is_the_one_saved(browse, club, member_with):
    club.play("Ada", "Bo")
    page = browse(member_with(Role.ADMIN))
    page.goto("/c/club/a/main/settings/?preview=1&k=10")
    page.get_by_label("Points at stake").fill("20")
    page.get_by_role("button", name="Save these rules").click()
    expect(page.locator(".proposal")).to_contain_text("32 → 20")
    page.get_by_role("button", name="Save these rules").click()
    expect(page.get_by_text("The rules are saved.")).to_be_visible()
    assert rulebook_of(club.arena()).versions[0].parameters["k"] == 20


@pytest.mark.parametrize("screen", ["phone"])
def test_a_long_preview_arrives_by_itself_and_keeps_what_was_typed(browse, club, member_with, monkeypatch):
    club.play("Ada", "Bo")
    monkeypatch.setattr("ratings.previews.MAX_ENTRIES_AT_ONCE", 0)
    page = browse(member_with(Role.ADMIN))
    page.goto("/c/club/a/main/settings/?preview=1&k=10")
    expect(page.locator(".proposal progress")).to_be_visible()
    page.get_by_label("Points at stake").fill("20")
    run_jobs()
    expect(page.locator(".side-by-side")).to_contain_text("Ada")
    expect(page.get_by_label("Points at stake")).to_have_value("20")


@pytest.mark.parametrize("screen", ["phone"])
@pytest.mark.parametrize("locale", ["en", "ru"])
def test_a_preview_fits_a_narrow_phone(browse, club, member_with, locale):
    club.play("Maximiliane Oberhausen", "Константин Богоявленский", "Cy")
    club.play("Cy", "Maximiliane Oberhausen")
    page = browse(member_with(Role.ADMIN), viewport=NARROW, locale=locale)
    page.goto("/c/club/a/main/settings/?preview=1&system=classic_elo")
    assert_usable(page)
    cut_off = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).map(cell => cell.textContent)"
    assert page.locator(".side-by-side :is(section, .who, .who > *)").evaluate_all(cut_off) == []

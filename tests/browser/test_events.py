import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from arenas.models import Match, Tournament
from arenas.tournaments.progress import Progress
from communities.models import Role
from tests.browser.checks import assert_usable
from tests.events.cup import Cup

NAMES = ["Ada", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kit"]


def tap_winners(page):
    """At every open table, whoever is first in the alphabet wins. Returns the pairs."""
    pairs = [sorted(table.locator("a.name").all_inner_texts()) for table in page.locator(".table:has(button)").all()]
    for winner, _ in pairs:
        page.get_by_role("button", name=re.compile(rf"^{winner}:\s*Won")).click()
    expect(page.get_by_text("All results are in.")).to_be_visible(timeout=15_000)
    return [tuple(pair) for pair in pairs]


@pytest.mark.parametrize("screen", ["phone"])
def test_an_11_player_swiss_with_a_dropout_is_played_to_its_end(browse, club, member_with):
    club.game()
    page = browse(member_with(Role.ADMIN))
    page.goto("/c/club/tournaments/")
    page.get_by_role("link", name="New tournament").click()
    page.get_by_label("Name").fill("Winter Open")
    page.get_by_label("Last day").fill("2999-01-01")
    page.get_by_label("Game", exact=True).select_option(label="Azul")
    page.get_by_label("Swiss:").check()
    page.get_by_label("Number of rounds").fill("4")
    assert_usable(page)
    page.get_by_role("button", name="Open the tournament").click()
    page.get_by_label("By name").fill("\n".join(NAMES))
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("heading", name="11 entrants")).to_be_visible()
    assert_usable(page)

    pairs, byes = [], []
    for number in range(1, 5):
        if number == 3:
            page.get_by_role("link", name="Entrants").click()
            page.get_by_role("row", name="Cy").get_by_role("button", name="Withdraw").click()
            expect(page.get_by_role("row", name="Cy")).to_contain_text("withdrawn")
            page.get_by_role("link", name="Standings").click()
        page.get_by_role("button", name=f"Pair round {number}").click()
        expect(page.get_by_role("heading", name=f"Round {number}")).to_be_visible()
        if number == 1:
            assert_usable(page)
        resting, played = page.locator(".byes a").all_inner_texts(), tap_winners(page)
        assert sorted([*resting, *sum(played, ())]) == [name for name in NAMES if number < 3 or name != "Cy"]
        pairs += played
        byes += resting

    assert len(pairs) == len(set(pairs)) == Match.objects.count() == 20
    assert len(set(byes)) == 2
    expect(page.get_by_role("button", name="Pair round")).to_have_count(0)
    page.get_by_role("link", name="Standings").click()
    expect(page.get_by_text("Ada wins the tournament.")).to_be_visible()
    points = Counter([winner for winner, _ in pairs] + byes)
    rows = page.locator("#standings tbody tr").all()
    shown = {row.locator("a").inner_text(): int(row.locator("b").inner_text()) for row in rows}
    assert shown == {name: points[name] for name in NAMES}
    assert_usable(page)
    page.get_by_role("link", name="Finish").click()
    page.get_by_role("button", name="Finish the tournament").click()
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()
    assert Progress(Tournament.objects.get()).all_played


@pytest.mark.parametrize("screen", ["desktop"])
def test_the_projector_follows_the_rounds_and_the_bracket_is_usable(browse, club, member_with):
    cup = Cup(club, "ABCDEF", format="knockout")
    cup.play_round()
    page = browse(member_with())
    page.clock.install()
    page.goto(f"{cup.url}projector/")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Quarter-finals")
    cup.pair()
    page.clock.run_for(5_000)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Semi-finals")
    assert_usable(page)
    page.goto(cup.url)
    assert_usable(page)


@pytest.mark.parametrize("screen", ["phone"])
def test_one_tap_leads_from_tonights_teams_to_the_filled_in_form(browse, club, member_with):
    club.play("Ada", "Bo", "Cy", "Dee", "Eli")
    page = browse(member_with(Role.SCORER))
    page.goto("/c/club/tonight/")
    for name in NAMES[:4]:
        page.get_by_label(name, exact=True).check()
    page.get_by_label("Sides at a table").fill("2")
    page.get_by_label("Players on a side").fill("2")
    page.get_by_role("button", name="Suggest tables").click()
    expect(page.locator(".chances li")).to_have_text([re.compile("Ada . Dee50%"), re.compile("Bo . Cy50%")])
    assert_usable(page)
    page.get_by_role("link", name="Record the result").click()
    seats = page.locator("main form [name=player]")
    expect(seats).to_have_count(4)
    assert {int(seat.input_value()) for seat in seats.all()} == {club.player(name).pk for name in NAMES[:4]}


@pytest.fixture
def round_page(browse, club, member_with):
    cup = Cup(club, ["Ada", "Bo", "Cy", "Dee"])
    cup.pair()
    page = browse(member_with(Role.SCORER))
    page.goto(f"{cup.url}rounds/1/")
    return cup, page


def tap(page, name):
    page.get_by_role("button", name=re.compile(rf"^{name}:\s*Won")).click()


@pytest.mark.parametrize("screen", ["phone"])
@pytest.mark.parametrize("fail", [lambda route: route.abort(), lambda route: route.fulfill(status=502, body="Down")])
def test_a_tap_that_cannot_be_sent_waits_and_says_so(round_page, console_errors, fail):
    cup, page = round_page
    page.route("**/*", lambda route: fail(route) if route.request.method == "POST" else route.continue_())
    tap(page, "Cy")
    page.locator("#table-2").get_by_role("button", name="Draw").click()
    expect(page.locator(".table [role=status]")).to_have_text(["Waiting to be sent"] * 2)
    page.reload()
    expect(page.locator(".table [role=status]")).to_have_text(["Waiting to be sent"] * 2)
    expect(page.locator("#outbox")).to_contain_text("Table 1 · Ada 0, Cy 1")
    assert not Match.objects.exists()
    assert_usable(page)
    page.unroute("**/*")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("All results are in.")).to_be_visible(timeout=15_000)
    assert cup.points() == {"Cy": 1, "Bo": 0.5, "Dee": 0.5, "Ada": 0}
    console_errors.clear()


@pytest.mark.parametrize("screen", ["phone"])
def test_a_tap_on_a_table_that_someone_else_has_reported_can_replace_their_result(round_page):
    cup, page = round_page
    cup.play("Ada", "Cy")
    tap(page, "Cy")
    expect(page.locator("#table-1 .won")).to_contain_text("Ada", timeout=15_000)
    page.get_by_role("button", name="Replace it with mine").click()
    expect(page.locator("#table-1 .won")).to_contain_text("Cy", timeout=15_000)
    assert (Match.objects.count(), cup.points()["Cy"]) == (1, 1)


@pytest.mark.parametrize("screen", ["phone"])
def test_pairing_keeps_the_seeds_and_names_that_were_typed(browse, club, member_with):
    cup = Cup(club, ["Ada", "Bo", "Cy"], format="knockout")
    page = browse(member_with(Role.SCORER))
    page.goto(f"{cup.url}entrants/")
    page.get_by_label("Seed: Cy").fill("1")
    page.get_by_label("By name").fill("Dee")
    page.get_by_role("button", name="Pair round 1").click()
    expect(page.locator(".table a.name")).to_have_text(["Cy", "Dee", "Ada", "Bo"])


@pytest.mark.parametrize("screen", ["phone"])
def test_the_medal_table_breaks_no_name_in_mid_word(browse, club, member_with):
    cup = Cup(club, [], format="free")
    cup.play("Maximiliane", "Konstantinos", "Bartholomew")
    page = browse(member_with(), viewport={"width": 320, "height": 640})
    page.goto(cup.url)
    assert page.locator("#medals .name").evaluate_all("all => all.map(a => a.getClientRects().length)") == [1, 1, 1]
    assert_usable(page)

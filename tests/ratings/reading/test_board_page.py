import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from arenas.configuring import RuleChange, change_rules, create_arena
from communities.models import Role
from tests.club import START


def test_an_empty_board_says_what_to_do_next(read, client, member_with):
    assert "Come back once" in read()
    client.force_login(member_with(Role.ADMIN))
    assert "Record a match Import past results" in read()


def test_leagues_are_sections_with_hints_beside_names(read, club):
    club.play("Ada", "Bo")
    text = read()
    assert re.search(r"Top league .* Nobody holds .* Novice league .* Wins count duels", text)
    assert "1 Ada ~18–26 wins to the amateur league 1 64" in text


def test_an_amateur_is_told_the_matches_missing(read, club):
    change_rules(club.actor, club.arena(), RuleChange(parameters={"start_rating": 1000}))
    club.play("Ada", "Bo", at=timezone.now())
    assert re.search(r"Amateur league .* Ada 19 matches to the top league", read())


def test_changes_leave_the_day_and_then_the_week_with_no_write(read, club):
    club.play("Ada", "Bo", at=timezone.now())
    assert "amateur league 1 +64 +64 64" in read()
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert "amateur league 1 +64 64" in read()
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        assert "amateur league 1 64" in read()


def test_a_past_date_ends_at_midnight_in_the_communitys_zone(read, club):
    club.community.timezone = "America/New_York"
    club.community.save()
    club.play("Evening", "Bo", at=START + timedelta(hours=6))
    club.play("Morrow", "Bo", at=START + timedelta(hours=11))
    text = read(at="2025-01-06")
    assert "as of 6 Jan 2025, 23:59" in text
    assert "Evening" in text
    assert "Morrow" not in text


def test_search_keeps_ranks_and_folds_any_script(read, club):
    club.play("axb", "Иван", "a_b")
    assert "2 Иван ~" in read(q="иВА")
    assert "axb ~" not in read(q="a_b")
    assert "Nothing found" in read(q="nobody")


def test_tied_players_each_appear_once_across_pages_and_find_opens_the_right_one(client, club):
    names = [f"P{number:02}" for number in range(51)]
    club.play(*names, places=[1] * 51)

    def listed(**query):
        return re.findall(
            r'<tr id="p\d+".*?class="place gold">1<.*?>(P\d\d)<', client.get("/c/club/", query).text, re.S
        )

    assert listed() + listed(page=2) == names
    assert listed(find=club.player("P50").pk) == ["P50"]


def test_my_row_is_marked_for_me_alone(client, club, member_with):
    club.play("Ada", "Bo")
    ada = club.player("Ada")
    ada.user = member_with()
    ada.save()
    client.force_login(ada.user)
    assert f'id="p{ada.pk}" class="me"' in client.get("/c/club/").text
    client.logout()
    assert 'class="me"' not in client.get("/c/club/").text


def test_a_rename_shows_at_once(read, club):
    club.play("Ada", "Bo")
    assert "Ada" in read()
    ada = club.player("Ada")
    ada.name = "Zed"
    ada.save()
    assert "Ada" not in read()


def test_a_finished_season_is_final_and_lists_the_unranked_apart(read, club):
    create_arena(club.actor, "season", name="Old", starts_at=START, ends_at=START + timedelta(days=20), min_matches=2)
    club.play("Ada", "Bo")
    club.play("Ada", "Cy")
    assert re.search(r"final standings of 26 Jan 2025.* 1 Ada .* Unranked .* – Bo", read("a/old/"))


@pytest.mark.parametrize(
    ("system", "shown"),
    [("levels", "Level 1 Ada 3 of 6 experience"), ("streak_elo", "Ada 3 in a row"), ("floor_elo", "Bo unplaced")],
)
def test_a_board_shows_what_is_particular_to_its_system(read, club, system, shown):
    create_arena(club.actor, "custom", RuleChange(system, leagues=[]), name="Side")
    for _ in range(3):
        club.play("Ada", "Bo")
    assert shown in read("a/side/")


def test_the_old_board_stays_up_with_a_notice_while_it_settles(read, club, long_replays):
    club.play("Ada", "Bo")
    long_replays()
    change_rules(club.actor, club.arena(), RuleChange(parameters={"start_rating": 500}))
    assert re.search(r"being recalculated.* Ada .* 1 64", read())


def test_the_projector_turns_its_pages_and_comes_round(client, club):
    club.play(*(f"P{number:02}" for number in range(25)))
    assert 'hx-get="?page=2"' in client.get("/c/club/a/main/projector/").text
    assert 'hx-get="?page=1"' in client.get("/c/club/a/main/projector/?page=2").text


def test_an_arena_of_one_day_gives_its_date_once(club, client, member_with):
    client.force_login(member_with())
    create_arena(club.actor, "custom", name="Evening", starts_at=START, ends_at=START)
    page = client.get("/c/club/a/evening/").text
    assert "6 Jan 2025" in page and "2025 – " not in page

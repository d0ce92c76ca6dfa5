from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from arenas.adjustments import add_adjustment
from arenas.configuring import change_rules
from arenas.rulebooks import RuleChange
from communities.models import Community
from communities.models.tokens import Token
from communities.players import update_player
from tests.api.client import answer, refused_fields
from tests.club import START

BOARD = "arenas/main/leaderboard/"


def names(rows):
    return [row["player"]["name"] for row in rows]


@pytest.fixture
def quick_top(club):
    """Nobody is a novice, and two matches in ten days make the top league."""
    parameters = {"start_rating": 1000, "long_matches": 2, "long_days": 10, "short_matches": 0}
    change_rules(club.actor, club.arena(), RuleChange(parameters=parameters))


def test_a_row(reader, club):
    club.play("Ada", "Boris")
    assert reader.rows(BOARD)[0] == {
        "rank": 1,
        "player": {"id": club.player("Ada").pk, "name": "Ada"},
        "league": "novice",
        "rating": pytest.approx(63.8977, abs=1e-4),
        "matches": 1,
        "wins_needed_min": 18,
        "wins_needed_max": 26,
        "matches_to_top": None,
    }


def test_tied_players_each_appear_once(reader, club):
    players = [f"P{n:03}" for n in range(101)]
    club.play(*players, places=[1] * 101)
    rows = reader.rows(f"{BOARD}?limit=100")
    assert (names(rows), {row["rank"] for row in rows}) == (players, {1})


def test_the_page_that_has_a_player_leads_on_to_the_rest(reader, club):
    club.play(*"ABCDE")
    assert names(reader.rows(f"{BOARD}?limit=2&player={club.player('D').pk}")) == ["C", "D", "E"]


def test_a_date_is_the_start_of_that_day_in_the_community(reader, club):
    Community.objects.update(timezone="Asia/Tokyo")
    club.play("A", "B", at=START)  # 04:00 on the 7th there
    assert [len(reader.rows(f"{BOARD}?at={at}")) for at in ("2025-01-07", "2025-01-08", "2025-01-06T19:00:00Z")] == [
        0,
        2,
        2,
    ]


def test_a_league_keeps_its_ranks(reader, club, quick_top):
    club.play("A", "B")
    club.play("C", "A")
    rows = reader.rows(f"{BOARD}?league=amateur&at=2025-01-08")
    assert [(row["rank"], row["player"]["name"], row["matches_to_top"]) for row in rows] == [(2, "C", 1), (3, "B", 1)]


@pytest.mark.parametrize("query", ["at=yesterday", "at=0001-01-01", "league=gold", "limit=0", "cursor=1"])
def test_a_bad_parameter_is_named(reader, query):
    assert refused_fields(reader.get(f"{BOARD}?{query}")) == [query.split("=")[0]]


def test_an_unchanged_board_is_a_304_for_one_statement(reader, club, django_assert_num_queries):
    club.play("A", "B")
    etag = reader.get(BOARD)["ETag"]
    with django_assert_num_queries(1):
        response = reader.get(BOARD, if_none_match=etag)
    assert (response.status_code, response.content, response["ETag"]) == (304, b"", etag)
    club.game("A write that moves nobody")
    assert reader.get(BOARD, if_none_match=etag).status_code == 304


def test_a_rename_shows_at_once(reader, club):
    club.play("A", "B")
    etag = reader.get(BOARD)["ETag"]
    update_player(club.actor, club.player("A"), name="Ada")
    assert names(answer(reader.get(BOARD, if_none_match=etag))["results"]) == ["Ada", "B"]


def test_a_lapse_shows_with_nothing_written(reader, club, quick_top):
    with time_machine.travel(START + timedelta(days=10), tick=False) as clock:
        club.play("A", "B", at=START)
        club.play("A", "B", at=START)
        before = reader.get(BOARD)
        clock.shift(1)
        after = reader.get(BOARD, if_none_match=before["ETag"])
    assert [answer(each)["results"][0]["league"] for each in (before, after)] == ["top", "amateur"]


def test_permission_comes_before_the_cache(reader, stranger, club):
    etag = reader.get(BOARD)["ETag"]
    assert stranger.get(BOARD, if_none_match=etag).status_code == 401
    Token.objects.all().delete()
    assert reader.get(BOARD, if_none_match=etag).status_code == 401


def test_detail_has_what_is_particular_to_the_system(api, club):
    answer(api.patch("arenas/main/", {"system": "levels"}))
    club.play("A", "B")
    detail = api.rows(f"{BOARD}?detail=true")[0]["detail"]
    assert (detail["progress"], detail["form"], detail["figures"]["experience"]) == (0.5, ["won"], 1)


def test_league_changes(reader, club, quick_top):
    with time_machine.travel(START + timedelta(days=1), tick=False):
        club.play("A", "B")
        match = club.play("A", "C")
        changes = reader.rows("arenas/main/league-changes/")
    player = {"id": club.player("A").pk, "name": "A"}
    promotion = {"player": player, "at": "2025-01-06T21:00:00Z", "before": "amateur", "after": "top", "match": match.pk}
    assert changes == [promotion]
    assert reader.rows(f"arenas/main/league-changes/?player={club.player('B').pk}") == []


def test_a_match_between_two_pages_makes_none_skip_or_repeat_a_player(reader, club):
    club.play(*"ABCDEF")
    first = answer(reader.get(f"{BOARD}?limit=2"))
    for _ in range(3):
        club.play("F", "A", at=timezone.now())
    assert "F" in names(reader.rows(BOARD)[:2])
    assert names(first["results"] + reader.rows(first["next"])) == list("ABCDEF")


def test_a_later_page_is_current_while_the_same_players_stand_above_it(reader, club):
    club.play(*"ABCDEF")
    first = reader.get(f"{BOARD}?limit=2")
    add_adjustment(club.actor, club.arena(), club.player("D").pk, -100, "Late")
    assert reader.rows(first.json()["next"]) == reader.rows(BOARD)[2:]
    assert reader.get(f"{BOARD}?limit=2", if_none_match=first["ETag"]).status_code == 304


def test_a_correction_between_two_pages_is_owned_up_to(reader, club):
    club.play(*"ABCDEF")
    first = answer(reader.get(f"{BOARD}?limit=2"))
    for _ in range(3):
        club.play("F", "A")
    assert answer(reader.get(first["next"]), 409)["code"] == "board_changed"

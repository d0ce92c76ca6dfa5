import random
from datetime import timedelta

import time_machine

from arenas.adjustments import add_adjustment
from arenas.configuring import change_rules, create_arena
from arenas.rulebooks import RuleChange
from ratings.boards import read_board, remembered
from tests.club import START

DAY = timedelta(days=1)


def pages(arena, limit, at=None):
    rows, board = [], None
    while board is None or board.has_more:
        board = read_board(arena, at, offset=len(rows), limit=limit)
        rows += [row.as_json() for row in board.rows]
    return rows


def test_equal_shown_ratings_share_a_rank_and_are_listed_by_name(club):
    for name, rating in {"Dan": 9, "bo": 5.4, "Cy": 5.49, "Al": 4.5, "Ed": 4.49}.items():
        add_adjustment(club.actor, club.arena(), club.player(name).pk, rating, "Carried over")
    assert [(row.rank, name) for name, row in club.board().items()] == [
        (1, "Dan"), (2, "Al"), (2, "bo"), (2, "Cy"), (5, "Ed"),
    ]  # fmt: skip


def test_paging_through_a_tie_lists_each_player_once(club):
    club.play(*(f"P{number}" for number in range(101)), scores=[0] * 101)
    rows = pages(club.arena(), 100)
    assert len({row["player"]["id"] for row in rows}) == len(rows) == 101
    assert {row["rank"] for row in rows} == {1}


def test_pages_join_into_the_whole_board_across_leagues(club):
    parameters = {"start_rating": 930, "long_matches": 20, "long_days": 30}
    change_rules(club.actor, club.arena(), RuleChange(parameters=parameters))
    dice, names = random.Random(1), list("ABCDEFGHIJKL")
    for day in range(70):
        club.play(dice.choice(names[:3]), dice.choice(names[3 : dice.randrange(4, 13)]), at=START + day * DAY / 2)
    for at in START + 36 * DAY, START + 30 * DAY:
        whole = [row.as_json() for row in read_board(club.arena(), at).rows]
        assert {row["league"] for row in whole} == {"top", "amateur", "novice"}
        assert pages(club.arena(), 2, at) == pages(club.arena(), 5, at) == whole
        novices = read_board(club.arena(), at, league="novice").rows
        assert [row.as_json() for row in novices] == [row for row in whole if row["league"] == "novice"]


def test_the_page_of_a_player(club):
    club.play(*"ABCDE")
    board = read_board(club.arena(), limit=2, page_of=club.player("D").pk)
    assert (board.offset, [row.name for row in board.rows]) == (2, ["C", "D"])


def test_a_past_board_has_only_what_was_played_by_then(club):
    club.play("A", "B", at=START)
    club.play("C", "A", at=START + DAY)
    assert club.board(at=START - DAY) == {}
    assert {name: row.shown_rating for name, row in club.board(at=START).items()} == {"A": 64, "B": 2}


def test_a_retired_player_is_listed_only_in_finished_arenas(club):
    club.play("A", "B")
    winner = club.player("A")
    winner.retired = True
    winner.save()
    assert [(row.rank, row.name) for row in read_board(club.arena(), limit=1).rows] == [(1, "B")]
    create_arena(club.actor, "season", name="Over", starts_at=START, ends_at=START + DAY)
    assert list(club.board("over")) == ["A", "B"]


def test_players_short_of_the_minimum_are_listed_last_without_a_rank(club):
    create_arena(club.actor, "season", name="Q1", starts_at=START, ends_at=START + 9 * DAY, min_matches=2)
    club.play("A", "B")
    club.play("C", "B")
    assert [(row.rank, name, row.league) for name, row in club.board("q1").items()] == [
        (1, "B", None), (None, "A", None), (None, "C", None),
    ]  # fmt: skip


def test_a_remembered_board_ends_with_a_write_a_lapse_or_a_match_leaving_its_window(club):
    def hint():
        def make():
            board = read_board(club.arena(), limit=1)
            return (board.rows[0].name, board.rows[0].matches_to_top), board.valid_until

        club.community.refresh_from_db()
        return remembered(club.community, "main", make)

    with time_machine.travel(START + 2 * DAY) as clock:
        change_rules(club.actor, club.arena(), RuleChange(parameters={"start_rating": 1000, "long_matches": 3}))
        for day in range(3):
            club.play("A", "B", at=START + day * DAY)
        assert hint() == ("A", None)
        player = club.player("A")
        player.name = "Ada"
        player.save()
        assert hint() == ("Ada", None)
        for missing in 1, 2, 3:
            clock.move_to(START + (59.5 + missing) * DAY)
            assert hint() == ("Ada", missing)


def test_an_idle_players_glicko_rating_becomes_provisional_again(club):
    change_rules(club.actor, club.arena(), RuleChange("glicko2"))
    for sides in ["AB", "BA"] * 10:
        club.play(*sides)
    active, idle = (club.board(at=START + days * DAY)["A"] for days in (2, 3000))
    assert ["provisional" in str(row.note) for row in (active, idle)] == [False, True]
    assert active.rating == idle.rating

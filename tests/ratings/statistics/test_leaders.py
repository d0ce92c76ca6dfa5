from datetime import timedelta

from django.utils import timezone

from arenas.configuring import create_arena
from ratings.boards import read_board
from ratings.demo import load_demo
from ratings.engine.instants import to_instant
from ratings.statistics.leaders import best_scores, career_records, leaders
from tests.club import START


def leading(*arenas):
    found = leaders(arenas, to_instant(timezone.now()))
    return [[placing.name for placing in found.get(arena.pk, [])] for arena in arenas]


def test_the_leaders_are_rank_one_of_every_board_in_the_demo(db):
    arenas = list(load_demo().arenas.all())
    assert leading(*arenas) == [
        [row.name for row in read_board(arena).rows if row.rank == 1 and row.career.wins] for arena in arenas
    ]


def test_equals_share_the_title_and_the_retired_hold_none(club):
    club.play("A", "B")
    club.play("C", "D")
    assert leading(club.arena("azul")) == [["A", "C"]]
    club.community.players.filter(name="A").update(retired=True)
    assert leading(club.arena("azul")) == [["C"]]


def test_the_winner_of_a_finished_season_keeps_the_title_on_retiring(club):
    club.play("A", "B")
    season = create_arena(club.actor, "season", name="Winter", starts_at=START, ends_at=START + timedelta(days=9))
    club.community.players.filter(name="A").update(retired=True)
    assert leading(season, club.arena()) == [["A"], []]


def test_nobody_is_champion_without_a_win(club):
    for _ in range(3):
        club.play("A", "B")
    club.community.players.filter(name="A").update(retired=True)
    assert leading(club.arena("azul")) == [[]]
    club.play("B", "C")
    club.play("B", "C")
    assert leading(club.arena("azul")) == [["B"]]


def test_best_scores_follow_the_games_direction_and_the_earlier_of_equals_stands(club):
    golf = club.game("Golf", low_wins=True)
    club.play("A", "B", None, scores=[70, 68, 1], game="Golf")
    latest = club.play("C", "A", scores=[68, 75], game="Golf")
    club.play("A", "B", game="Golf")
    assert [(best.name, best.score) for best in best_scores(golf)] == [("B", 68), ("C", 68), ("A", 70), ("A", 75)]
    assert best_scores(golf, among=2)[0] == (68, club.player("C").pk, "C", latest.pk, latest.played_at)


def test_career_records_name_all_who_hold_them(club):
    club.play("A", "B")
    club.play("A", "C")
    club.play("B", "C")
    records = career_records(club.game())
    held = {figure: (record.value, [holder.name for holder in record.holders]) for figure, record in records.items()}
    assert held["matches"] == (2, ["A", "B", "C"])
    assert held["wins"] == held["best_streak"] == (2, ["A"])
    assert held["peak"] == (club.board("azul")["A"].rating, ["A"])

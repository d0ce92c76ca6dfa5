"""Sheets that fit a layout at first sight, and mean something else."""

import pytest

from arenas.importing.similar import likely_duplicates
from tests.imports.helpers import bring, counts, results
from tests.imports.test_layouts import DAY, sheet

REFEREED = "Winner,Loser,Schiri | A,B,C | B,C,A"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Blue,Red,Score | A,B,10-5", ["A 10 > B 5"]),
        ("Away,Home,Result | A,B,3:1", ["A 3 > B 1"]),
        ("Home,Away,Winner | Al,Bo,A | Al,Bo,H", ["Bo > Al", "Al > Bo"]),
        ("Player,Partner,Opponent 1,Opponent 2,Result | A,B,C,D,L", ["C+D > A+B"]),
        ("Player 1,Player 2,Opponent 1,Opponent 2,Score | A,B,C,D,10:2", ["A+B 10 > C+D 2"]),
        ("Player,Score,Opponent 1,Opponent 1 score,Opponent 2,Opponent 2 score | A,2,B,1,C,3", ["C 3 > A 2 > B 1"]),
        ("Player 1,Partner,Player 2,Partner,Sets 1,Sets 2 | A,B,C,D,3,1", ["A+B 3 > C+D 1"]),
        ("Player,Opponent,Won,Lost | A,B,2,1 | A,C,1,2", ["A 2 > B 1", "C 2 > A 1"]),
        ("Player,Opponent,Won | A,B,yes | A,C,no", ["A > B", "C > A"]),
        ("Player,Opponent,Result | A,B,1 | A,C,0 | A,D,0.5", ["A > B", "C > A", "A = D"]),
        ("Player,Opponent,Result | A,B,W | B,A,L | A,C,L | C,A,W", ["A > B", "C > A"]),
        ("Player,Opponent,Result | A,B,W | B,A,L | A,C,L", ["A > B", "A > B", "C > A"]),
        ("Name,Pts,Result,Pts,Name | A,2½,0 - 1,2,B", ["B 1 > A 0"]),
        ("Player 1,Rank,Player 2,Rank,Score | A,1,B,2,1-3", ["B 3 > A 1"]),
        ("White,Black,Result | A,B,- - + | A,BYE,1-0", ["B > A", "A (single_side)"]),
        ("Player 1,Player 2,Winner,Score | A,B,B,11-7 | A,B,A,11-3", ["B 11 > A 7", "A 11 > B 3"]),
        ('Player 1,Player 2,Result | A,B,"1:2 (11-5, 9-11, 7-11)"', ["B 2 > A 1"]),
        ("Winner,Loser,Result | A,B,draw | A,B,1-0 | A,B,½-½", ["A = B", "A > B", "A = B"]),
        ("Winner,Loser | A/B,C/D | A/C,B/D | Bodø/Glimt,A", ["A+B > C+D", "A+C > B+D", "Bodø/Glimt > A"]),
        ('Winner,Loser | A,"B, C" | B,C | "Lee, A","Lee, B"', ["A > B+C", "B > C", "Lee, A > Lee, B"]),
        ("Winner,Loser,Referee,Served | A,B,C,A | B,C,A,C", ["A > B", "B > C"]),
        ("Ada,Bo,Playtime,Ada Elo,№ п/п,Время партии | 50,40,45,1500,1,45", ["Ada 50 > Bo 40"]),
        ("Ada's score,Bo score | 50,40", ["Ada 50 > Bo 40"]),
        ("Round,Match,Player,Score | 1,1,A,5 | 1,1,B,3 | 2,1,C,5 | 2,1,D,1", ["A 5 > B 3", "C 5 > D 1"]),
        (
            "Game,Player,Score | X,A,1 | X,B,2 | , | X,C,1 | X,D,5 | , | Y,C,1 | Y,D,5",
            ["B 2 > A 1", *["D 5 > C 1"] * 2],
        ),
        ("Game,Player,Score | X,A,1 | X,B,2 | , | X,C,3 | Y,C,1 | Y,D,5", ["C 3 > B 2 > A 1", "D 5 > C 1"]),
        ("Фамилия,Имя,Очки | Котов,Иван,3 | Орлов,Иван,4", ["Орлов Иван 4 > Котов Иван 3"]),
    ],
)
def test_it_is_read_as_meant(community, text, right):
    assert not bring(community, sheet(text), **DAY)["errors"]
    assert results(community) == right


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (",A,B,C | A,,1,0.5 | B,0,,1 | C,0.5,0,", "crosstable"),
        ("No,Name,1,2,3,Pts | 1,A,*,1,½,1.5 | 2,B,0,*,1,1 | 3,C,½,0,*,0.5", "crosstable"),
        ("Name,1.Rd,2.Rd,Pts | A,2w1,3b½,1.5 | B,1b0,4w1,1", "crosstable"),
        ("Player,Won,Lost | A,5,1 | B,2,4", "standings"),
        ("Team 1,,Team 2,,Score | A,B,C,D,10:5 | A,C,B,D,10:5", "“#2” names players"),
        ("Player,Against,Result | A,B,W | B,A,L", "“Against” names players"),
        (REFEREED, "“Schiri” names players"),
        ("Black,White,Result | A,B,1-0", "reads both ways"),
        ("Player 1,Player 2,Player 3,Player 4,Winner | A,B,C,D,Team 2", "who won"),
        ("Game,Ada,Bo,Cy | Go,5,2,1 | Game,Ada,Bo,Di | Go,5,7,9", "repeated here with other columns"),
        ("Date,Game,Winner,Loser | ,Go,A,B | Date,Game,Loser,Winner | ,Go,A,B", "repeated here with other columns"),
        ("Ada,Bo,Cy | 1,2,3 | 2,1,3 | 1,,3 | 3,2,1", "both as places and as points"),
        ("Ada,Bo,Cy | 50,40,60* | 50,40,", "finite number"),
    ],
)
def test_it_is_refused(community, text, words):
    assert words in bring(community, sheet(text), **DAY)["errors"][0]["message"]
    assert not community.matches.exists()


def test_a_chosen_role_settles_a_doubt(community):
    bring(community, sheet(REFEREED), roles={"Schiri": "ignore"}, **DAY)
    bring(community, sheet("Black,White,Result | D,E,1-0"), roles={"White": "player1"}, **DAY)
    assert results(community) == ["A > B", "B > C", "E 1 > D 0"]


def test_a_walkover_is_a_forfeit(community):
    assert counts(bring(community, sheet("White,Black,Result | A,B,+:- | A,C,1-0"), **DAY), "added") == (2,)
    assert [match.forfeit for match in community.matches.order_by("id")] == [True, False]


def test_only_a_slip_of_the_pen_is_a_likely_duplicate():
    here = ["Australia", "Tony Maggs", "Anna K", "Maria", "Jonathan", "Michael", "Ivan Petrov", "Борис"]
    new = ["Austria", "Tony Marsh", "Anna M", "Marta", "Jonathon", "Micheal", "Petrov, Ivan", "Boris"]
    assert likely_duplicates(new, here) == dict(zip(new[4:], here[4:], strict=True))


def test_two_who_have_met_are_two_people(community):
    summary = bring(community, sheet("Winner,Loser | Niger,Nigeria | Rob,Niger | Robert,Nigeria"), **DAY)
    assert [each["name"] for each in summary["new_players"] if each["like"]] == ["Robert"]

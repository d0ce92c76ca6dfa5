"""BG Stats, BoardGameGeek and PGN beyond their samples."""

import json

import pytest

from tests.imports.helpers import bring, counts, read, results, sample


def play(*seats, game=None, **details):
    return json.dumps(
        {
            "players": [{"id": n, "uuid": f"p{n}", "name": name} for n, name in enumerate("ABC")],
            "games": [{"id": 1, "name": "Go", **(game or {})}],
            "plays": [
                {
                    "uuid": "u",
                    "gameRefId": 1,
                    "playDate": "2025-01-01 10:00:00",
                    "playerScores": [{"playerRefId": n, **seat} for n, seat in enumerate(seats)],
                    **details,
                }
            ],
        }
    )


@pytest.mark.parametrize(
    ("export", "right"),
    [
        (play({"rank": 1}, {"rank": 3, "winner": True}, {"rank": 2}), "B > A > C"),
        (play({"rank": 2, "score": "9"}, {"rank": 1, "score": "1"}), "B 1 > A 9"),
        (play({"score": 3}, {"score": "4"}), "B 4 > A 3"),
        (play({"score": "0"}, {"score": ""}), "A, B (no_result)"),
        (play({"score": "0"}, {"score": "0"}), "A, B (no_result)"),
        (play({"winner": True}, {"winner": True}), "A = B"),
        (play({"score": "1"}, {"score": "2"}, scoringSetting=3), "A, B (no_result)"),
        (play({"score": "1"}, {"score": "2"}, scoringSetting=14), "A+B (single_side)"),
        (play({"score": "1"}, {"score": "2"}, scoringSetting=77), "B 2 > A 1"),
        (play({"score": "1"}, {"score": "2"}, scoringSetting=1, game={"cooperative": True}), "B 2 > A 1"),
        (play({"score": "9"}, {"score": "1", "winner": True}, {"score": "5"}, scoringSetting=2), "B 1 > C 5 > A 9"),
        (play({"team": "0", "winner": 1}, {"team": "1"}, {"team": "0"}, usesTeams=True), "A+C > B"),
        (play({"team": "0", "winner": 1}, {"team": "0"}), "A > B"),
    ],
)
def test_a_bg_stats_play(community, export, right):
    assert not bring(community, export)["errors"]
    assert results(community) == [right]


def test_joined_and_overlapping_pages_give_each_play_once(community):
    page = sample("bgg_plays.xml")
    summary = bring(community, page + page.replace(b'id="108"', b'id="109"'), date="2025-01-01")
    assert counts(summary, "added") == (8,)
    assert not any("The log has" in remark["message"] for remark in summary["remarks"])


def test_the_sites_error_page_is_quoted():
    refusal = read("<div class='messagebox error'>\n Invalid object or user </div>").refusal
    assert refusal.value == "Invalid object or user"


def test_xml_entities_are_never_expanded():
    text = '<!DOCTYPE p [<!ENTITY a "x">]><plays total="1"><play id="1" date="2025-01-01">&a;</play></plays>'
    assert read(text).refusal.message == "The XML is damaged."


def game(moves, result="1-0", tags='[Date "2025.01.01"]'):
    return f'{tags}\n[White "A"]\n[Black "B"]\n[Result "{result}"]\n\n{moves}\n\n'


def test_moves_tell_games_apart_and_annotations_do_not(community):
    bring(community, game("1. e4 e5"))
    summary = bring(community, game("1. d4 d5"), game("1.e4! {best} (1. c4) 1... e5 $1 ; [Result]"))
    assert counts(summary, "added", "known") == (1, 1)


def test_games_without_moves_are_all_kept(community):
    assert counts(bring(community, game("1-0") * 2 + game("", "-/+")), "added") == (3,)
    assert results(community) == ["A > B", "A > B", "B > A"]
    assert community.matches.filter(forfeit=True).count() == 1


def test_utc_tags_give_the_moment():
    tags = '[Date "2025.01.01"]\n[UTCDate "2025.01.02"]\n[UTCTime "01:02:03"]'
    assert str(read(game("1. e4", tags=tags)).records[0].when) == "2025-01-02 01:02:03+00:00"


def test_a_comment_left_open_does_not_swallow_games():
    assert read(game("1. e4 { oops") + game("1. d4")).refusal.line == 6
    assert read(game("1. e4 { oops") + game("1. d4 { fine }")).refusal.line == 6

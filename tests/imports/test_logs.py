"""BG Stats, BoardGameGeek and PGN beyond their samples."""

import json

import pytest

from arenas.importing.undoing import undo_import
from tests.imports.helpers import bring, counts, names, read, results, sample

COOPERATIVE = {"cooperative": True}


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
        (play({"score": "1"}, {"score": "2"}, scoringSetting=1, game=COOPERATIVE), "A+B (single_side)"),
        (play({"winner": True}, {"winner": True}, scoringSetting=3, game=COOPERATIVE), "A+B (single_side)"),
        (play({"winner": True}, {}, scoringSetting=3, game=COOPERATIVE), "A > B"),
        (play({"score": "7"}, {"score": "7"}, scoringSetting=9), "A+B 7 (single_side)"),
        (play({"score": "7"}, {"score": "3+4"}, scoringSetting=12), "A+B 7 (single_side)"),
        (play({"score": "7"}, {"score": "8"}, scoringSetting=12), "B 8 > A 7"),
        (play({"score": "7"}, {"score": "7"}, scoringSetting=1), "A 7 = B 7"),
        (play({"score": "9"}, {"score": "1", "winner": True}, {"score": "5"}, scoringSetting=2), "B 1 > C 5 > A 9"),
        (play({"team": "0", "winner": 1}, {"team": "1"}, {"team": "0"}, usesTeams=True), "A+C > B"),
        (play({"team": "0", "winner": 1}, {"team": "0"}), "A > B"),
    ],
)
def test_a_bg_stats_play(community, export, right):
    assert not bring(community, export)["errors"]
    assert results(community) == [right]


def test_importing_again_mends_a_co_operative_play_that_was_stored_as_a_draw(community):
    seats = {"winner": True}, {"winner": True}
    bring(community, play(*seats, scoringSetting=3))  # the match and fingerprint that release 1.0.0 made of the next
    assert results(community) == ["A = B"]
    assert counts(bring(community, play(*seats, scoringSetting=3, game=COOPERATIVE)), "added", "updated") == (0, 1)
    assert results(community) == ["A+B (single_side)"]


@pytest.mark.parametrize(("seats", "people", "rated"), [(3, ["B", "C"], 1), (2, ["B"], 0)])
def test_the_games_own_opponent_is_no_player(community, seats, people, rated):
    export = json.loads(play(*({"score": 9 - number} for number in range(seats))))
    export["players"][0]["metaData"] = '{"isNpc":1}'
    export["players"][1]["metaData"] = '{"isNpc":0}'
    export["players"][2]["metaData"] = "[damaged"
    assert (counts(bring(community, json.dumps(export)), "rated"), names(community)) == ((rated,), people)
    assert community.matches.get().results.get(player=None).score == 9


def test_a_play_deleted_in_the_app_stops_counting_until_the_import_is_undone(club):
    earlier = play({"winner": True}, {}, modificationDate="2025-01-01 12:00:00")
    later = json.dumps(json.loads(earlier) | {"plays": [], "deletedObjects": [{"uuid": "U", "objectType": "Play"}]})
    bring(club.community, earlier)
    assert [counts(bring(club.community, each), "updated") for each in (later, later, earlier)] == [(1,), (0,), (0,)]
    assert results(club.community) == ["A, B (friendly)"]
    undo_import(club.actor, club.community.imports.latest("id"))
    assert results(club.community) == ["A > B"]


def test_a_play_is_not_rated_if_another_file_of_the_import_deletes_it(community):
    later = json.dumps({"plays": [], "deletedObjects": [{"uuid": "u"}]})
    assert counts(bring(community, play({"winner": True}, {}), later), "added", "rated") == (1, 0)


def test_what_a_play_has_beside_its_result_is_said_to_be_left_out():
    assert "Roles, variants and comments" in read(play({"role": "Marquise", "winner": 1}, {})).notes[0].message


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


@pytest.mark.parametrize("page", ["{}", "<html><head></head><body><pre>{}</pre></body></html>"])
def test_boardgamegeeks_refusal_is_named_with_a_way_to_get_the_plays(page):
    reading = read(page.format("Unauthorized. See https://boardgamegeek.com/using_the_xml_api\n"))
    assert (reading.kind, "token" in reading.refusal.message) == ("BoardGameGeek", True)


def test_a_play_that_stands_for_several_is_pointed_out():
    play = '<play id="{}" date="2025-01-01" quantity="{}"><players><player name="A" win="1"/></players></play>'
    reading = read(f'<plays total="2">{play.format(7, 1)}{play.format(8, 3)}</plays>', game="Go")
    assert [(note.line, note.value) for note in reading.notes] == [(8, 'quantity="3"')]


def chess_game(white, date="2025.04.12", round="?", event="Open"):
    tags = {"Event": event, "Date": date, "Round": round, "White": white, "Black": "Z", "Result": "1-0"}
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 1-0\n\n"


@pytest.mark.parametrize(
    ("written", "meant"), [(r"Bo [\"Ace\"]", 'Bo ["Ace"]'), (r"Bo\\", "Bo\\"), ("Bo\\", "Bo\\"), ('"Bo"', '"Bo"')]
)
def test_escapes_in_a_pgn_tag(written, meant):
    assert [record.entries[0].name for record in read(chess_game(written)).records] == [meant]


@pytest.mark.parametrize("earlier_day_first", [True, False])
def test_an_events_games_of_one_day_are_rated_by_round(community, earlier_day_first):
    day = "".join(chess_game(name, round=round) for name, round in [("D", "10"), ("B", "2.1"), ("C", "2.2")])
    eve = chess_game("A", "2025.04.11", "11")
    bring(community, eve + day if earlier_day_first else day + eve)
    assert results(community) == ["A > Z", "B > Z", "C > Z", "D > Z"]


def test_two_events_of_one_day_are_not_shuffled_together(community):
    games = [("A", "1", "Rapid"), ("B", "2", "Rapid"), ("C", "1", "Blitz")]
    bring(community, "".join(chess_game(name, round=round, event=event) for name, round, event in games))
    assert results(community) == ["A > Z", "B > Z", "C > Z"]

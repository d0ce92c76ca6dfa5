import pytest

from arenas.readers.dates import parse_date
from arenas.readers.headers import guess_role
from arenas.readers.logs import sum_of
from arenas.readers.numbers import parse_place, parse_score
from arenas.readers.records import UnreadableError
from tests.imports.helpers import read


@pytest.mark.parametrize(
    ("moment", "spellings"),
    [
        (
            "2025-03-14 00:00:00",
            "2025/3/14|14.03.25|14 March 2025|March 14th, 2025|14-Mar-25|Fri, 14 Mar 2025|14 марта 2025 г."
            "|14. März 2025|14 de marzo de 2025|пт, 14 мар. 2025|20250314|45730|２０２５-03-14|2025.03.14",
        ),
        ("2025-03-14 19:30:00", "14/03/2025 19:30|14 Mar 2025 7:30 PM|2025-03-14t19:30|45730.8125"),
        ("2025-03-14 00:05:00", "14/03/2025 12:05 am"),
        ("2025-03-14 19:30:00+05:30", "2025-03-14 19:30:00 +0530|2025/03/14 7:30:00 PM GMT+5:30"),
        ("2025-03-14 19:30:00+00:00", "2025-03-14T19:30:00Z|2025-03-14 19:30 UTC|1741980600|1741980600000"),
        ("2022-01-01 00:00:00", "2022-??-??|2022.??.??|2022|2022-00-00|??.??.2022"),
        ("2022-05-01 00:00:00", "2022-05|May 2022|05/2022|2022.05.??|май 2022"),
        ("None", "|????.??.??|0000-00-00|-"),
    ],
)
def test_dates_in_many_spellings(moment, spellings):
    assert {text: str(parse_date(text)) for text in spellings.split("|")} == dict.fromkeys(spellings.split("|"), moment)


@pytest.mark.parametrize(
    "text",
    ["14 March", "31/02/2025", "yesterday", "7", "2025-03-14 25:00", "2025-03-14 19:30 EST", "1/2/202", "Mar-25"],
)
def test_what_is_not_a_whole_date_is_refused(text):
    with pytest.raises(UnreadableError):
        parse_date(text)


def dates_in(*cells):
    reading = read("date,winner,loser\n" + "".join(f"{cell},A,B\n" for cell in cells), game="Go")
    return reading.refusal.option if reading.refusal else [f"{record.when:%m-%d}" for record in reading.records]


def test_a_column_settles_the_order_of_its_dates():
    assert dates_in("03/04/2025", "14/04/2025") == ["04-03", "04-14"]
    assert dates_in("03/04/2025", "04/14/2025") == ["03-04", "04-14"]
    assert dates_in("05/05/2025") == ["05-05"]
    assert dates_in("03.04.2025") == ["04-03"]
    assert dates_in("14/03/2025", "03/14/2025") == "date_order"
    assert dates_in("25-03-14", "25-03-15") == "date_order"


def test_dates_that_a_spreadsheet_half_converted_are_pointed_out():
    reading = read("date,winner,loser\n2025-04-03,A,B\n14/03/2025,A,B\n", game="Go")
    assert [note.value for note in reading.notes] == ["2025-04-03"]


@pytest.mark.parametrize(
    ("text", "score"),
    [
        *[
            ("81,5", 81.5),
            ("−3", -3),
            ("1 234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("1.234.567", 1234567),
            ("0,125", 0.125),
        ],
        *[("12 pts", 12), ("1.2E+03", 1200), ("１２", 12), ("2½", 2.5), ("0", 0), ("n/a", None), ("", None)],
    ],
)
def test_scores_in_many_spellings(text, score):
    assert parse_score(text) == score


@pytest.mark.parametrize("text", ["NaN", "inf", "1e400", "3-1", "12 34", "1_000", "10²", "#REF!", "1,234", "1.2.3"])
def test_what_is_not_plainly_a_score_is_refused(text):
    with pytest.raises(UnreadableError):
        parse_score(text)


def scores_in(*cells, separator=";", **options):
    rows = "".join(separator.join(["2025-01-01", "A", "B", f'"{cell}"', "0\n"]) for cell in cells)
    reading = read(separator.join(["date", "home", "away", "home score", "away score\n"]) + rows, game="Go", **options)
    return [each.option for each in reading.problems] or [record.entries[0].score for record in reading.records]


def test_a_column_settles_its_decimal_mark():
    assert scores_in("1,234", "2,5") == [1.234, 2.5]
    assert scores_in("1,234", "2.5") == [1234, 2.5]
    assert scores_in("1.234", separator=",") == [1.234]
    assert scores_in("1.234") == scores_in("1,234", separator=",") == ["decimal"]
    assert scores_in("1.234", decimal=",") == [1234]


def test_places_in_many_spellings():
    assert [parse_place(text) for text in ("1st", "T2", "3.", "4-5", "2-е", "1,5", "2.0E+00")] == [
        1,
        2,
        3,
        4,
        2,
        1.5,
        2,
    ]


@pytest.mark.parametrize("text", ["0", "-1", "1.37", "first!", "1e999"])
def test_what_is_not_a_place_is_refused(text):
    with pytest.raises(UnreadableError):
        parse_place(text)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        *[("87+77", 164), ("86+84+", 170), ("0--0-3", -3), ("6.+8", 14), ("21,7", 21.7), ("2+3*4", 14), ("-5", -5)],
        *[("0.1+0.2", 0.3), ("", None), ("1/0", None), ("9**9**9", None), ("1.2.3", None), ("__import__('os')", None)],
    ],
)
def test_sums_are_added_up_and_never_run(text, total):
    assert sum_of(text) == total


@pytest.mark.parametrize(
    ("role", "headers"),
    [
        ("match", "Game_ID|Match #|№ партии|game no."),
        ("date", " DATE |Date (UTC)|playedAt|Дата"),
        ("player1", "Player 1|home_team|White|Team A Player 2|Игрок №1|P1|Хозяева"),
        ("score2", "Player 2 Score|away_goals|Счёт 2|Score B|blue score"),
        ("winner", "Winner 2|Winning Team|winner_name|Победитель"),
        ("loser_score", "Loser's score|Очки проигравшего"),
    ],
)
def test_usual_headers(role, headers):
    assert {guess_role(header)[0] for header in headers.split("|")} == {role}


def test_a_header_that_only_resembles_one_is_unknown():
    assert not any(map(guess_role, ["winner_rank", "Player 1 Elo", "Max", "Tore 1"]))

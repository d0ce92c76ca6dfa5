"""Each sample gives its result, as it is and saved again in other ways."""

import csv
import re
from datetime import datetime

import pytest

from tests.imports.helpers import OPTIONS, as_csv, as_xlsx, bring, counts, history, names, sample, sample_rows

RIGHT = {
    "players_in_rows.csv": [
        "2025-03-07 Cascadia: Oyelaran 97 > Mira 90",
        "2025-03-07 Azul: Mira 58 > Tomás 55",
        "2025-03-14 Azul: Mira 61 = Tomás 61 > Oyelaran 40",
    ],
    "two_sides_de.csv": [
        "2024-05-02 Kicker: Jürgen 10 > Änne 7",
        "2024-05-02 Kicker: Jürgen 10 > Änne 7",
        "2024-05-16 Kicker: Änne+Bärbel 10 > Jürgen+Ömer 4",
    ],
    "winner_loser.csv": [
        "2023-05-03 Foosball: ines+kofi > lev+noor",
        "2023-05-19 Foosball: lev > ines",
        "2023-05-19 Foosball: ines+kofi > lev",
        "2023-05-20 Foosball: ines+kofi, kofi+noor (self_play)",
    ],
    "column_per_player_ru.csv": [
        "2025-02-21 Каркассон: Алёна 81.5 > Борис 74 > Глеб 0",
        "2025-02-21 Крылья: Вера 70 > Борис 66",
        "2025-02-28 Каркассон: Борис 12 = Вера 12 > Глеб 5 > Алёна -3",
    ],
    "bgstats_export.json": [
        "2025-02-01 Azul: Mira 58 > Kofi 38.5",
        "2025-02-02 Hearts: Mira 12 > Kofi 80 > Noor 101",
        "2025-02-03 Azul: Kofi 64 > Mira 70 > Noor 50",
        "2025-02-04 Codenames: Mira+Kofi > Noor",
        "2025-02-05 Pandemic: Mira+Kofi (single_side)",
        "2025-02-06 Azul: Mira 9, Kofi 1 (friendly)",
        "2025-02-07 Azul: Anonymous > Anonymous = Mira",
        "2025-02-08 Azul: Lev 44 > Lev (2) 41",
        "2025-02-09 Azul: Mira, Kofi (no_result)",
        "2025-02-10 Azul: Mira 20 > Kofi 35",
    ],
    "bgg_plays.xml": [
        "2025-01-01 Azul: Mira 9 > Kofi 2",
        "2025-03-03 Azul: Anonymous > Anonymous = Mira",
        "2025-03-04 Azul: Mira 5, Kofi 2 (friendly)",
        "2025-03-05 Azul: Mira, Kofi (no_result)",
        "2025-03-06 Azul: Mira > Kofi",
        "2025-03-07 Hearts: Mira 12 > Kofi 80 > Lev 101",
        "2025-03-08 Azul: Mira 61 > Kofi 40",
    ],
    "club.pgn": [
        "2025-01-01 Chess: Brandt, Lev = Okafor, Ines",
        "2025-01-01 Chess: Brandt, Lev = Okafor, Ines",
        "2025-04-12 Chess: Okafor, Ines > Brandt, Lev",
        "2025-04-13 Chess: Brandt, Lev > Anonymous",
        "2025-04-13 Chess: Okafor, Ines, Brandt, Lev (no_result)",
    ],
}
PLAYERS_AND_GAMES = dict(zip(RIGHT, [(3, 2), (4, 1), (4, 1), (4, 2), (5, 4), (3, 2), (2, 1)], strict=True))
SHEETS = [name for name in RIGHT if name.endswith(".csv")]


def with_dates(rows, spell):
    def cell(text):
        if found := re.fullmatch(r"(\d+)[./](\d+)[./](\d{4})", text.strip()):
            is_month_first = rows[0][1] == "Winner 1"
            day, month = (found[2], found[1]) if is_month_first else (found[1], found[2])
            return spell(datetime.fromisoformat(f"{found[3]}-{month:0>2}-{day:0>2}"))
        return text

    return [list(map(cell, row)) for row in rows]


SAVED_AS = {
    "xlsx": lambda rows: as_xlsx(Results=rows),
    "xlsx with real dates": lambda rows: as_xlsx(Results=with_dates(rows, lambda day: day)),
    "xlsx behind a cover": lambda rows: as_xlsx(About=[["Our club"]], Results=[[], *(["", *row] for row in rows)]),
    "utf-16 tabs": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "declared separator": lambda rows: "sep=;\r\n" + as_csv(rows, ";", quoting=csv.QUOTE_ALL),
    "old Mac line ends": lambda rows: as_csv(rows, lineterminator="\r"),
    "title and totals": lambda rows: as_csv([["Our results, 2025"], [], *rows, [], ["Total", "", "", "12"]], ";"),
    "reversed columns": lambda rows: as_csv([row[::-1] for row in rows]),
    "a column of remarks": lambda rows: as_csv([[*row, "Remarks" if n < 3 else "ok"] for n, row in enumerate(rows)]),
    "spelled dates": lambda rows: as_csv(with_dates(rows, lambda day: f"{day:%a, %B} {day.day}, {day.year}")),
    "serial dates": lambda rows: as_csv(with_dates(rows, lambda day: day.toordinal() - 693_594)),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_sample_gives_its_result_and_adds_nothing_the_second_time(community, name):
    summary = bring(community, sample(name), **OPTIONS[name])
    assert history(community) == RIGHT[name]
    assert (community.players.count(), community.games.count()) == PLAYERS_AND_GAMES[name]
    assert counts(summary, "rated") == (sum(not line.endswith(")") for line in RIGHT[name]),)
    assert counts(bring(community, sample(name), **OPTIONS[name]), "added", "known") == (0, len(RIGHT[name]))


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_saved_another_way_gives_the_same(community, name, way):
    summary = bring(community, SAVED_AS[way](sample_rows(name)), **OPTIONS[name])
    assert not summary["errors"]
    seated = [sorted(re.split(r"\W+", line)) for line in history(community)]
    assert history(community) == RIGHT[name] or way == "reversed columns"
    assert seated == [sorted(re.split(r"\W+", line)) for line in RIGHT[name]]


@pytest.mark.parametrize("content", [sample("ambiguous_dates.csv"), as_xlsx(A=sample_rows("ambiguous_dates.csv"))])
def test_dates_that_read_both_ways_are_refused_until_told(community, content):
    (error,) = bring(community, content, game="Chess")["errors"]
    assert (error["line"], error["value"], error["option"]) == (2, "03/04/2025", "date_order")
    assert (names(community), community.games.count()) == ([], 0)
    bring(community, content, game="Chess", date_order="mdy")
    assert history(community) == ["2025-03-04 Chess: Ines > Kofi", "2025-05-04 Chess: Kofi > Ines"]


@pytest.mark.parametrize(
    ("name", "topic", "words", "place"),
    [
        ("winner_loser.csv", "unrated", "more than one side", "file1, line 5"),
        ("two_sides_de.csv", "notes", "read as a team", "file1, “Änne & Bärbel”"),
        ("column_per_player_ru.csv", "notes", "encoding is a guess", "file1, “Windows-1251”"),
        ("bgg_plays.xml", "left_out", "no players", "file1, play 102"),
        ("bgg_plays.xml", "notes", "has 9 plays, and this file 8", "file1"),
    ],
)
def test_the_report_says_what_is_odd_and_where(community, name, topic, words, place):
    remarks = bring(community, sample(name), **OPTIONS[name])["remarks"]
    assert any(each["topic"] == topic and words in each["message"] and place in each["places"] for each in remarks)

"""Whatever is recorded comes back from an export as it was."""

import csv
import io
import random
import zipfile
from datetime import timedelta
from itertools import product

import pytest
from python_calamine import CalamineWorkbook

from arenas.spreadsheets import csv_chunks, guarded, unguarded, write_xlsx
from ratings.exports import ledger_rows, match_rows
from tests.club import START
from tests.imports.helpers import archive_of, bring, counts, history, other_club, standings

NAMES = [
    *("=1+1", "'=1+1", "+7 900", "-", "@ada", "NN", "N/A", "Total", "Ada", "Ada & Bo", "Bo", 'O"Neil, P.', "Борис"),
    *("007", "1,5", "#REF!", "player", "a;b", "2025-01-01", "'tis", "<b>"),
    *("x;=1+1;", "x;'=1", "＝1", "<r>&</r>"),
]
GAMES = {"Azul": False, "=Golf": True, "1830": False}
REFERENCES = ["", "", "m1", "match-2", "=A1", "Total", "#", "---", "two\nlines", " m1 ", "match", "x\r=3+3"]
SCORES = [0, -3, 1.234, 81.5, 1234, 1e15, -2.5e-7, 0.1]


def play_at_random(club, seed):
    chance = random.Random(seed)
    for name, low_wins in GAMES.items():
        club.game(name, low_wins)
    for _ in range(25):
        sides = [
            tuple(chance.sample(NAMES, 2)) if chance.random() < 0.2 else chance.choice([*NAMES, None, None])
            for _ in range(chance.randint(1, 4))
        ]
        scores = chance.choice([None, [chance.choice(SCORES) for _ in sides]])
        places = chance.choice(
            [[None] * len(sides), [1, *[None] * (len(sides) - 1)], [chance.randint(1, 3) for _ in sides]]
        )
        at = START + timedelta(days=chance.randint(0, 5), microseconds=chance.choice([0, 0, 1500]))
        flags = {name: chance.random() < 0.15 for name in ("forfeit", "friendly")}
        game, reference = chance.choice(list(GAMES)), chance.choice(REFERENCES)
        club.play(*sides, scores=scores, places=places, at=at, game=game, reference=reference, **flags)


def as_csv(club):
    return "".join(csv_chunks(match_rows(club.actor)))


def as_xlsx(club):
    file = io.BytesIO()
    write_xlsx(match_rows(club.actor), file)
    return file.getvalue()


@pytest.mark.parametrize("seed", range(5))
def test_an_export_gives_the_same_ratings_elsewhere_and_adds_nothing_at_home(club, seed):
    play_at_random(club, seed)
    for slug, export in {"csv": as_csv(club), "xlsx": as_xlsx(club), "json": archive_of(club.community)}.items():
        other = other_club(slug)
        assert counts(bring(other, export), "added") == (25,)
        assert history(other) == history(club.community)
        assert standings(other) == standings(club.community)
        assert counts(bring(club.community, export), "added") == (0,)


def test_no_text_is_exported_as_a_formula(club):
    club.play("=1+1", "@ada", scores=[-3, -4], game="-game", reference="+1")
    for rows in match_rows(club.actor), ledger_rows(club.actor, club.arena()):
        cells = {cell for row in csv.reader(io.StringIO("".join(csv_chunks(rows)))) for cell in row}
        assert {"'=1+1", "'@ada", "'+1"} <= cells
    assert ",'-game,'=1+1,-3," in as_csv(club)
    book = CalamineWorkbook.from_filelike(io.BytesIO(as_xlsx(club)))
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[1][2:5] == ["-game", "=1+1", -3]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("text", ["x;=1+1;", "x\r=3+3", "x\n @a", "x\t-1", 'x;"=1"', "＝1", "＋1", "－1", "＠a", " =1"])
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(text, separator):
    written = "".join(csv_chunks([("m1", text, "end"), (text, "end")]))
    cells = [cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝＋－＠"))]
    rows = [list(map(unguarded, row)) for row in csv.reader(io.StringIO(written, newline=""))]
    assert rows == [["m1", text, "end"], [text, "end"]]


def test_reading_takes_off_exactly_what_writing_put_on():
    texts = ["".join(letters) for letters in product("a'\" =;\t\n", repeat=5)]
    assert [unguarded(guarded(text)) for text in texts] == texts


def test_a_name_cannot_put_its_own_markup_into_a_workbook(club):
    club.play("<r><t>a</t></r></is></c><c><f>1+1</f></c><c><is><r></r>", "Bo")
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(as_xlsx(club))).read("xl/worksheets/sheet1.xml")


def test_an_arena_exports_the_matches_that_it_rates(club):
    club.play("A", "B", game="Go", reference="go")
    club.play("A", "B", game="Azul")
    assert {row[0] for row in match_rows(club.actor, club.arena("go"))} == {"match", "go"}

"""Files that could give wrong winners or names are read rightly, or stopped with a question."""

import pytest

from tests.imports.helpers import as_xlsx, bring, counts, names, other_club, questions, results, sample, sample_rows

DAY = {"game": "G", "date": "2025-01-01"}


def winners(community):
    return [line.partition(" > ")[0] for line in results(community)]


def remarks(summary):
    return [remark["message"] for remark in summary["remarks"]]


def test_a_rank_that_is_the_turn_order(community):
    content = sample("wrong/rank_is_turn_order.csv")
    (error,) = bring(community, content, skip_bad_rows=True, **DAY)["errors"]
    assert "named winner does not have the first place. That is so in 3 of 3" in error["message"]
    bring(community, content, roles={"rank": "ignore"}, **DAY)
    assert winners(community) == ["Kofi 10", "Ines 10", "Lev 10"]


def duels(header, row, upsets, total=20):
    return header + "".join(row.format(n, *((1, 2) if n < upsets else (2, 1))) for n in range(total))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("match,winner,loser,winner score,loser score\n", "{},A,B,{},{}\n"),
        ("match,player 1,player 2,score 1,score 2,winner\n", "{},A,B,{},{},A\n"),
        ("match,player,place,score\n", "{0},A,1,{1}\n{0},B,2,{2}\n"),
        ("match,player 1,player 2,place 2,place 1,winner\n", "{},A,B,{},{},A\n"),
    ],
)
def test_a_few_contradictions_are_pointed_out_and_many_stop_the_import(community, header, row):
    assert questions(bring(community, duels(header, row, 8), **DAY)) == ["keep_contradictions"]
    bring(community, duels(header, row, 8), keep_contradictions=True, **DAY)
    assert {winner[0] for winner in winners(community)} == {"A"}
    summary = bring(other_club(), duels(header, row, 2), **DAY)
    assert (counts(summary, "added"), summary["remarks"][0]["count"]) == ((20,), 2)


def test_tie_breaks_and_low_scores_contradict_nothing(community):
    text = "game,player 1,player 2,score 1,score 2,winner\n" + "Azul,A,B,5,5,A\nAzul,A,B,6,5,A\nGolf,A,B,70,80,A\n" * 5
    assert counts(bring(community, text, date="2025-01-01"), "added") == (15,)


@pytest.mark.parametrize("skip", [False, True])
def test_a_winner_that_is_a_house(community, skip):
    bring(community, sample("wrong/winner_is_a_house.csv"), skip_bad_rows=skip, game="G")
    assert winners(community) == ["B 1 30", "B 1 44", "C 1 35", "A 1 25"]


def test_a_letter_that_could_be_a_house_or_a_side_is_not_guessed(community):
    errors = bring(community, "team a,team b,winner\nA 1,B 1,B\nB 1,A 1,B", **DAY)["errors"]
    assert [(error["line"], error["value"]) for error in errors] == [(3, "B")]


@pytest.mark.parametrize(("answer", "right"), [("draw", "Lev 4 = Noor 4"), ("winner", "Noor 4 > Lev 4")])
def test_level_scores_under_winner_and_loser(community, answer, right):
    content = sample("wrong/level_scores.csv")
    assert questions(bring(community, content, game="G", skip_bad_rows=True)) == ["level_scores"]
    bring(community, content, game="G", level_scores=answer)
    assert results(community) == ["Mira 6 > Noor 3", right, "Lev 7 > Mira 5"]


def test_winners_with_the_lowest_score_make_a_low_wins_game_or_contradict_the_one_that_is_here(club):
    text = "Al,Bo,Cy,winner\n" + "70,75,80,Al\n" * 3
    club.game("G")
    assert questions(bring(club.community, text, **DAY)) == ["keep_contradictions"]
    bring(club.community, text, **DAY | {"game": "Golf"})
    assert results(club.community)[0] == "Al 70 > Bo 75 > Cy 80"


def test_a_code_for_absence(community):
    content = sample("wrong/absent_is_a_code.csv").replace(b"2", b"2.0", 1)
    (error,) = bring(community, content, **DAY)["errors"]
    assert (error["option"], error["value"]) == ("absent", "2")
    bring(community, content, absent="2", **DAY)
    assert results(community)[:3] == ["Ines 1 > Kofi 0", "Kofi 1 > Lev 0", "Mira 1 > Noor 0"]


def test_a_frequent_score_can_be_declared_one(community):
    bring(community, "Al,Bo,Cy,Di\n5,0,0,0\n0,5,0,0\n0,0,5,0", absent="none", **DAY)
    assert results(community)[0] == "Al 5 > Bo 0 = Cy 0 = Di 0"


RATINGS = [[1516, 1484, 1500, 1500], [1516, 1501, 1483, 1500], [1516, 1501, 1468, 1515], [1499, 1501, 1468, 1532]]
TOTALS = [[3 * n, 2 * n + 1, n, 7 * n] for n in range(7)]


@pytest.mark.parametrize("figures", [RATINGS, TOTALS])
def test_a_tab_of_ratings_or_totals_is_not_matches_and_stays_unchosen(community, figures):
    book = as_xlsx(Games=sample_rows("wrong/absent_is_a_code.csv"), Elo=[["Ines", "Kofi", "Lev", "Mira"], *figures])
    (error,) = bring(community, book, absent="2", **DAY)["errors"]
    assert (error["file"], "ratings or running totals" in error["message"]) == ("file1 [Elo]", True)
    assert counts(bring(community, book, absent="2", tabs=["Games"], **DAY), "added") == (6,)
    assert counts(bring(community, book, date=DAY["date"]), "added", "known") == (0, 6)


def test_golf_scores_are_not_ratings(community):
    assert counts(bring(community, "Al,Bo,Cy\n72,75,80\n74,75,78\n71,77,81\n73,74,79\n72,78,79", **DAY), "added") == (
        5,
    )


def test_the_columns_that_are_left_out_are_named(community):
    summary = bring(community, "winner,loser,venue,Wetter,notes\nA,B,Pub,Regen,", **DAY)
    assert remarks(summary) == ["These columns are not imported: “venue”, “Wetter”."]


NAMES = {
    "cp1250": ["Łukasz Michał", "Jiří Věra", "Győző Ernő"],
    "cp1251": ["Иван Оля", "Лев Anna", "Ян Лев"],
    "cp1252": ["Jürgen Bärbel", "Hélène Agnès", "Muñoz Nicolò", "Bjørn Þór"],
    "cp1253": ["Νίκος Άννα"],
    "cp1254": ["Işık Oğuz", "Ayşe Tom"],
    "cp1257": ["Šarūnas Eglė", "Jānis Mārtiņš", "Kęstutis Tom"],
    "cp932": ["田中 佐藤"],
    "gb18030": ["王伟 李娜"],
}


@pytest.mark.parametrize(("encoding", "pair"), [(name, pair) for name, pairs in NAMES.items() for pair in pairs])
def test_a_short_file_in_a_code_page_is_read_rightly_or_its_readings_are_shown(community, encoding, pair):
    content = f"date,game,winner,loser\n2025-01-01,Go,{pair.replace(' ', ',')}\n".encode(encoding)
    summary = bring(community, content)
    if summary["errors"]:
        right = [name for name, word in summary["files"][0]["encodings"].items() if word in pair.split()]
        assert f"({right[0]})" in summary["errors"][0]["message"]
        bring(community, content, encoding=right[0])
    assert names(community) == sorted(pair.split())


def test_the_communitys_names_settle_the_code_page(community):
    content = "winner,loser\nEva,Agnès\nAgnès,Tom".encode("cp1252")
    assert questions(bring(community, content, **DAY)) == ["encoding"]
    bring(community, content, encoding="cp1252", **DAY)
    assert counts(bring(community, content, **DAY), "known") == (2,)


def test_one_files_code_page_does_not_garble_another(community):
    bring(community, "winner,loser\nEva,Agnès".encode("cp1252"), "winner,loser\nZoë,Tom", encoding="cp1252", **DAY)
    assert names(community) == ["Agnès", "Eva", "Tom", "Zoë"]

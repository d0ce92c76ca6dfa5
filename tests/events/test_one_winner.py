"""A tournament has one final order, and none while a table is open."""

import re

import pytest

from arenas.tournaments.organising import finish_tournament
from tests.api.client import Api, answer
from tests.tabs import Tab


def named_winners(client, cup):
    """By each page that names one."""
    pages = cup.url, f"{cup.url}projector/", "/c/club/tournaments/"
    return [re.findall(r"(\w+) wins the tournament", client.get(url).text) for url in pages]


def ranked(api, route):
    return [(row["rank"], row["player"]["name"], row["winner"]) for row in api.rows(f"tournaments/cup/{route}/")]


def test_nobody_wins_while_a_table_of_an_earlier_round_is_open(admin, cup_of):
    cup = cup_of(planned_rounds=2)
    assert cup.pair() == ["AC", "BD"]
    cup.play("A", "C")
    for names in cup.pair(leave_unreported=True):
        cup.play(*names)
    assert named_winners(admin, cup) == [[]] * 3
    for path in "", "projector/", "rounds/2/":
        text = admin.get(cup.url + path).text
        assert "Round 1 has 1 open table." in text
        assert "All results are in" not in text
    cup.play("D", "B")
    assert named_winners(admin, cup) == [["A"]] * 3


@pytest.fixture
def drawn_out(cup_of):
    """C has the most first places, from draws and a guest, but A has the most points."""
    cup = cup_of(format="round_robin")
    results = {"AB": [1, 2], "AC": [1, 1], "AD": [1, 2], "BC": [1, 1], "BD": [1, 2], "CD": [1, 1]}
    for _ in range(3):
        for names in cup.pair():
            cup.play(*names, places=results[names])
    for _ in range(3):
        cup.play("C", "Guest")
    return cup


def test_the_medal_table_has_the_order_of_the_standings(admin, drawn_out, community):
    api = Api.bot(community)
    assert api.rows("tournaments/cup/medals/")[0]["player"]["name"] == "A"
    assert ranked(api, "standings")[0] == (1, "A", True)
    assert ranked(api, "medals") == [*ranked(api, "standings"), (None, "Guest", False)]
    assert named_winners(admin, drawn_out) == [["A"]] * 3


def test_free_play_is_won_by_medals_once_it_is_finished(admin, cup_of, community):
    cup = cup_of(format="free")
    cup.play("B", "A")
    assert named_winners(admin, cup) == [[]] * 3
    finish_tournament(cup.actor, cup.tournament)
    assert named_winners(admin, cup) == [["B"]] * 3
    assert ranked(Api.bot(community), "medals") == [(1, "B", True), (2, "A", False)]


def test_the_bye_of_a_round_that_nobody_played_scores_nothing(cup_of):
    cup = cup_of("ABCDE")
    cup.play_round()
    before = cup.points()
    cup.pair()
    finish_tournament(cup.actor, cup.tournament)
    assert cup.points() == before


@pytest.mark.parametrize(("places", "expected"), [([1, 2], ["A"]), ([1, 1], ["A", "B"])])
def test_a_player_with_no_match_does_not_win(cup_of, places, expected):
    cup = cup_of("ABC")
    assert cup.pair() == ["AB", "C"]
    cup.play("A", "B", places=places)
    finish_tournament(cup.actor, cup.tournament)
    assert cup.winners() == expected


def test_finishing_warns_of_what_is_not_played_also_from_an_old_tab(admin, cup_of):
    cup = cup_of(planned_rounds=3)
    url = f"{cup.url}finish/"
    assert "Not everything" not in admin.get(url).text
    cup.pair()
    cup.play("A", "C")
    cup.pair(leave_unreported=True)
    warned = Tab(admin, url, admin.post(url, {"unplayed": ""}))
    assert cup.progress.tournament.state == "running"
    for text in "Round 1 has 1 open table.", "Nobody has played round 2.", "Round 3 is not paired yet.":
        assert text in warned.answer.text
    warned.save(unplayed=warned.answer.context["unplayed"])
    assert (cup.progress.tournament.state, cup.winners()) == ("finished", ["A"])


def test_the_api_says_how_many_tables_finishing_has_given_up(cup_of, community):
    cup_of().pair()
    assert answer(Api.bot(community).post("tournaments/cup/finish/"))["open_tables"] == 2


def test_a_knockouts_drawn_game_is_no_stray_after_its_decider(admin, cup_of):
    cup = cup_of("AB", format="knockout")
    cup.pair()
    cup.play("A", "B", scores=[1, 1])
    cup.play("B", "A")
    assert "to no table" not in admin.get(f"{cup.url}rounds/1/").text
    assert cup.winners() == ["B"]

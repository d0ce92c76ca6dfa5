from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from arenas.configuring import change_rules
from arenas.rulebooks import RuleChange
from communities.models import Community
from ratings.systems import SYSTEMS

HELP = "/c/club/a/main/how/"


@pytest.fixture(autouse=True)
def _public(community):
    Community.objects.filter(pk=community.pk).update(is_public=True)


def text_of(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())


def rule(club, *arguments, **options):
    change_rules(club.actor, club.arena(), RuleChange(*arguments, **options))


def typed(*players, **more):
    cells = {f"results.{row}.{name}": value for row, each in enumerate(players) for name, value in each.items()}
    return {"players": len(players), **cells, **more}


@pytest.mark.parametrize("key", SYSTEMS)
def test_every_system_is_described_and_has_a_working_calculator(club, client, key):
    rule(club, key)
    response = client.get(HELP)
    text = text_of(response)
    assert SYSTEMS[key].title in text
    assert all(parameter.label in text for parameter in SYSTEMS[key].declared().values())
    assert "%(" not in text and "^{" not in text
    assert len(response.context["calculator"].effects) == 2
    assert ("data-chart" in response.text) == ("Newcomers start here. You leave" in text) == (key == "catch_up_elo")


def test_the_page_has_the_arenas_own_numbers(club, client):
    rule(club, parameters={"k": 24.5, "d": 333, "long_matches": 7, "goal_gap": 12})
    text = text_of(client.get(HELP))
    for part in "a pot of 24.5 Elo", "/ 333", "at least 7 rated matches in the last 180 days", "at most 12 below":
        assert part in text


def test_rules_of_the_future_are_announced_but_not_yet_described(club, client):
    rule(club, parameters={"k": 50}, effective_from=timezone.now() - timedelta(days=9))
    rule(club, parameters={"k": 60}, effective_from=timezone.now() + timedelta(days=9))
    text = text_of(client.get(HELP))
    assert all(part in text for part in ("a pot of 50 Elo", "have applied since", "The rules change on"))


def test_levels_are_tabulated(club, client):
    rule(club, "levels")
    assert '<td class="num">15</td><td class="num">240</td>' in client.get(HELP).text


@pytest.mark.parametrize("path", [HELP, HELP + "what-if/"])
def test_the_calculator_answers_a_plain_get(club, client, path):
    rule(club, "floor_elo")
    text = text_of(client.get(path, typed({"rating": 2000, "score": 3}, {"rating": 1900, "score": 1}, low_wins="on")))
    assert "2000 → 1979 −21" in text and "1900 → 1920 +20" in text


def test_the_calculator_answers_in_the_order_typed_however_teams_interleave(client):
    query = typed({"team": "Red"}, {}, {"team": "red"})
    assert [each.after.elo for each in client.get(HELP, query).context["calculator"].effects] == [1016, 984, 1016]


def test_a_low_wins_game_starts_the_calculator_so(club, client):
    club.game("Golf", low_wins=True)
    assert client.get("/c/club/a/golf/how/").context["calculator"].cleaned_data["low_wins"]


@pytest.mark.parametrize(
    ("first", "complaint"),
    [
        ({"rating": "nan"}, "Rating of player 1: Enter a number."),
        ({"elo": "1e300"}, "Hidden Elo of player 1: Enter a number from"),
        ({"score": "1e400"}, "Score of player 1"),
        ({"place": "9" * 30}, "Place of player 1"),
        ({"team": "a\0"}, "Team of player 1"),
        ({"score": 5}, "Score of player 2: Give every side a score"),
        ({"team": "Blue"}, "single side"),
    ],
)
def test_the_calculator_names_what_is_wrong(client, first, complaint):
    assert complaint in text_of(client.get(HELP, typed(first, {"team": "Blue"})))


@pytest.mark.parametrize(("asked", "rows"), [("12", 12), ("13", 2), ("1", 2), ("9" * 5000, 2)])
def test_the_calculator_has_a_bounded_number_of_players(client, asked, rows):
    assert len(client.get(HELP, {"players": asked}).context["calculator"].effects) == rows


def test_the_charts_follow_their_sliders(client):
    stakes = client.get(HELP + "charts/stakes/", {"elo": 1400, "opponent": 1000, "d": 400}).json()
    assert stakes["data"][4][0] == -29.09
    run = client.get(HELP + "charts/convergence/", {"players": 6, "match_count": 200, "tau": 5}).json()
    assert [len(line) for line in run["data"]] == [201] * 13
    assert [line.get("dashed") for line in run["series"]] == [None, True] * 6
    assert run["summary"].startswith("After ")
    assert "never" in client.get(HELP + "charts/convergence/", {"match_count": 10}).json()["summary"]


@pytest.mark.parametrize("query", [{"players": 7}, {"match_count": 201}, {"tau": 0}, {"d": "nan"}, {"weight_1": 0}])
def test_a_chart_refuses_what_no_slider_gives(client, query):
    response = client.get(HELP + "charts/convergence/", query)
    assert (response.status_code, response.json()["fields"].keys()) == (400, query.keys())


def test_the_sliders_reach_an_arenas_unusual_values(club, client):
    rule(club, parameters={"d": 0.01, "tau": 100_000, "start_elo": -99_999.5, "start_rating": -100_000})
    assert [client.get(f"{HELP}charts/{name}/").status_code for name in ("stakes", "convergence")] == [200, 200]


def test_other_systems_have_no_charts(club, client):
    rule(club, "glicko2")
    assert client.get(HELP + "charts/stakes/").status_code == 404


@pytest.mark.parametrize("path", ["", "what-if/", "charts/stakes/"])
def test_a_private_community_explains_nothing_to_outsiders(client, path):
    Community.objects.update(is_public=False)
    assert client.get(HELP + path).status_code == 404

"""What the form asks or refuses rather than save something that was not meant."""

import pytest

from arenas.models import Match
from communities.models import Player, Role
from tests.arenas.recording.phone import RECORD, edit_url
from tests.events.cup import Cup


def confirm(phone, sheet, url=RECORD, token="token"):
    return phone.send(sheet | {"confirmed": phone.send(sheet, url)["question"][token]}, url)


@pytest.fixture
def cup(club):
    cup = Cup(club, "ABC", table_size=3)
    cup.pair()
    return cup


@pytest.mark.parametrize("second", [[71, 64, 51], [50, 64, 71]])
def test_a_tables_second_result_is_asked_about_and_replaces_the_first(phone_of, cup, second):
    one, other = phone_of(Role.MEMBER, "one", plays="A"), phone_of(Role.MEMBER, "other", plays="B")
    one.record("A", "B", "C", score=[71, 64, 50], tournament=cup.tournament.pk)
    sheet = other.sheet("A", "B", "C", score=second, tournament=cup.tournament.pk)
    question = other.send(sheet)["question"]
    assert "Keep it, or replace it" in question["text"]
    assert "A 71, B 64, C 50" in question["match"]
    assert "url" in confirm(other, sheet)
    assert [each.score for each in Match.objects.get().results.all()] == second


def test_the_main_form_sees_the_open_table_so_that_it_is_rated_once(phone, cup):
    sheet = phone.sheet("A", "B", "C", score=[3, 2, 1])
    assert "Table 1 of round 1 in Cup" in phone.send(sheet, f"{RECORD}preview/")["tournaments"]
    assert "url" in phone.send(sheet | {"tournament": "table"})
    assert "question" in phone.record("A", "B", "C", score=[3, 2, 1], tournament=cup.tournament.pk)
    assert Match.objects.get().tournament == cup.tournament


@pytest.mark.parametrize(("answer", "counts"), [("token", True), ("other_token", False)])
def test_a_table_that_the_form_did_not_show_is_asked_about(phone, cup, answer, counts):
    confirm(phone, phone.sheet("A", "B", "C", score=[3, 2, 1]), token=answer)
    assert (Match.objects.get().tournament == cup.tournament) is counts


def test_the_year_26_is_asked_about_when_recording_and_correcting(phone, club):
    match = club.play("A", "B")
    for sheet, url in (phone.sheet("A", "B", score=[2, 1]), RECORD), (phone.open(edit_url(match)), edit_url(match)):
        sheet["played_at"] = "0026-03-01T19:30"
        assert "in the year 26?" in phone.send(sheet, url)["question"]["text"]
    assert "url" in confirm(phone, sheet, url)
    assert Match.objects.get().played_at.year == 26


def test_a_new_game_that_is_known_and_scored_the_other_way_is_asked_about(phone, club):
    club.game("Golf")
    sheet = phone.sheet("A", "B", score=[2, 1], game="new", game_name="golf", low_wins="on")
    assert "its highest score wins" in phone.send(sheet)["question"]["text"]
    assert not Match.objects.exists()


def test_winners_in_both_teams_are_refused_rather_than_made_a_draw(phone):
    answer = phone.record("A", "B", "C", "D", mode="winner", won=[0, 2], teams="on", team=list("XXYY"))
    assert answer["errors"]["results.1.place"] == ["Team-mates must have the same result."]


def test_a_score_with_two_readings_says_what_to_type(phone):
    errors = phone.record("A", "B", score=["12,500", "1,250,000"])["errors"]
    assert "Type 12500 or 12.5." in errors["results.0.score"][0]
    assert "no separator for thousands" in errors["results.1.score"][0]


def test_an_anonymised_player_is_not_offered(phone, club):
    club.play("Anonymous 7", "B")
    Player.objects.filter(name="Anonymous 7").update(anonymised=True)
    assert "Anonymous 7" not in phone.client.get(RECORD).text
    found = phone.client.get(f"{RECORD}search/", {"players": "Anonymous 7"}).json()
    assert (found["found"], found["exact"], found["is_free"]) == ([], None, False)


def test_the_blank_form_names_nobody(phone_of, club):
    Cup(club, ["Zebulon", "Yara"], name="Winter Open")
    html = phone_of(Role.MEMBER, plays="Zebulon").client.get(f"{RECORD}?blank").text
    assert not [name for name in ("Zebulon", "Yara", "Azul", "Winter Open") if name in html]

import random
import unicodedata

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from communities.models import Player, Role
from communities.names import clean_name, name_key, tidy_name
from communities.players import create_player, find_or_create_player, player_named

FAMILY = "👨\u200d👩\u200d👧"
ENGLAND = "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Demirok", "DEMİROK"),
        ("Kırtaç", "KIRTAÇ"),
        ("Γιάννης", "ΓΙΑΝΝΗΣ"),
        ("Anna Lee", "Anna\u3164Lee"),
        ("علی\u200cرضا", "علیرضا"),
        ("Bo ❤\ufe0f", "Bo ❤"),
        *(("Anna", f"An{each}na") for each in "\u200c\u200d\u034f\u202e"),
        *(("Anna", f"Anna{each}") for each in "\u200c\u200d\ufe0f\u3164\u2800"),
    ],
)
def test_capitals_and_invisible_characters_make_no_second_player(club, name, typed):
    player = club.player(name)
    assert player_named(club.community, typed) == player
    with pytest.raises(ValidationError, match="already a player"):
        create_player(club.actor, typed)


@pytest.mark.parametrize(("one", "other"), [("René", "Rene"), ("Май", "Маи"), (ENGLAND, WALES), (FAMILY, "👨👩👧")])
def test_names_that_look_different_are_different(one, other):
    assert name_key(one) != name_key(other)


@pytest.mark.parametrize("name", [*"\u200c\u200d\ufe0f\u3164\u2800", "\u200d \u2800\ufe0f"])
def test_a_name_that_shows_nothing_is_refused(name):
    with pytest.raises(ValidationError, match="Enter a name"):
        clean_name(name)


@pytest.mark.parametrize(
    "name", [FAMILY, "🏳\ufe0f\u200d🌈", "👩🏽\u200d🚀", ENGLAND, "علی\u200cرضا", "ශ්\u200dරී", "1\ufe0f\u20e3"]
)
def test_joiners_survive_where_they_shape_a_name(name):
    assert clean_name(f"\u200d{name} \u200c") == name


def test_tidying_a_name_does_not_change_its_key():
    draw, alphabet = random.Random(1), "aIİıi ßΐάع👩❤\u0301\u0307\u200c\u200d\ufe0f\u3164\u2800\u200b\u034f"
    for _ in range(3000):
        name = "".join(draw.choices(alphabet, k=5))
        key = name_key(name)
        assert name_key(tidy_name(name)) == name_key(key) == name_key(unicodedata.normalize("NFD", name)) == key, name


def test_lists_sort_as_a_dictionary_would(club, client, member_with):
    names = ["Ann", "Ann Lee", "Anna", "Elvo", "Élvo", "Ezra", "Łukasz", "Zorv", "Егор", "Ёж", "Жора", "Яна"]
    for name in reversed(names):
        club.player(name)
    client.force_login(member_with(Role.ADMIN))
    assert [player.name for player in client.get("/c/club/manage/players/").context["page"]] == names


def test_a_new_outside_id_costs_a_few_statements_that_scan_nothing(club):
    Player.objects.bulk_create(
        Player(community=club.community, name=f"P{n}", name_key=f"p{n}", external_id=f"id{n}") for n in range(50)
    )
    with CaptureQueriesContext(connection) as queries:
        assert find_or_create_player(club.actor, "New", "new")[1]
    reads = [query["sql"] for query in queries if query["sql"].lstrip().startswith("SELECT")]
    assert len(reads) <= 3
    if connection.vendor == "sqlite":
        plans = [row[-1] for sql in reads for row in connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}")]
        assert [plan for plan in plans if "SCAN" in plan or plan.endswith("(community_id=?)")] == []


def test_namesakes_are_numbered_in_turn_without_reading_them_all(club):
    names = [find_or_create_player(club.actor, "Al", f"id{n}")[0].name for n in range(64)]
    assert names == ["Al", *(f"Al ({n})" for n in range(2, 65))]
    with CaptureQueriesContext(connection) as queries:
        find_or_create_player(club.actor, "Al", "another")
    assert len(queries) < 25

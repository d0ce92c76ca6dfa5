"""A small request cannot ask for much work, or for a large answer."""

import pytest
from django.urls import get_resolver
from rest_framework import serializers

from arenas.configuring import create_arena
from communities.api.fields import Body, validated
from ratings.tonight import Evening
from tests.api.client import answer, refused_fields


def subclasses(parent):
    return {each for child in parent.__subclasses__() for each in (child, *subclasses(child))}


def collections(field, wrap=lambda value: value):
    """Each list or mapping that a request can fill, with a function that puts a value there."""
    if isinstance(field, serializers.Serializer):
        for name, inner in field.fields.items():
            if not inner.read_only:
                yield from collections(inner, lambda value, name=name: wrap({name: value}))
    elif hasattr(field, "child"):
        yield field, wrap
        is_mapping = isinstance(field, serializers.DictField)
        yield from collections(field.child, lambda value: wrap({"key": value} if is_mapping else [value]))


def test_every_list_and_mapping_is_measured_before_its_items_are_checked(monkeypatch):
    assert get_resolver().reverse_dict  # imports every serializer
    monkeypatch.setattr(serializers.Serializer, "run_validation", lambda *_: pytest.fail("It was validated first."))
    walked = set()
    for serializer in subclasses(serializers.Serializer):
        if serializer.__module__.startswith(("arenas.", "communities.", "ratings.")):
            for field, wrap in collections(serializer()):
                items = [0] * ((getattr(field, "max_length", None) or 20_000) + 1)
                value = dict(enumerate(items)) if isinstance(field, serializers.DictField) else items
                with pytest.raises(serializers.ValidationError, match="at most"):
                    validated(serializer, wrap(value))
                walked.add((serializer.__name__, field.field_name))
    assert {("BatchSerializer", "results"), ("ArenaSerializer", "parameters")} <= walked


def test_short_lists_inside_a_short_list_count_together():
    class Grid(Body):
        rows = serializers.ListField(child=serializers.ListField(max_length=200), max_length=200)

    assert validated(Grid, {"rows": [[0] * 200] * 2})
    with pytest.raises(serializers.ValidationError, match="in all its lists"):
        validated(Grid, {"rows": [[0] * 200] * 200})


@pytest.mark.parametrize(
    ("path", "field"),
    [("arenas/main/what-if/", "results"), ("matches/dry-run/", "results"), ("matches/batch/", "matches")],
)
def test_an_overlong_list_gets_one_short_refusal(api, path, field):
    assert refused_fields(api.post(path, {field: [0] * 5000})) == [field]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("matches/", {"results": [{"player": "x", "score": "x", "place": "x"}] * 1000}),
        ("matches/", {"x" * 500_000: 1}),
        ("arenas/", {"name": "A", "kind": "x" * 500_000}),
    ],
    ids=["many faults", "a long name", "a long value"],
)
def test_a_refusal_is_short(api, path, body):
    response = api.post(path, body)
    assert (response.status_code, len(response.content) < 20_000) == (400, True)


def test_a_batch_is_limited_in_seats_and_stops_at_its_first_bad_match(scorer, club):
    race = {"game": club.game().pk, "results": [{"player": None, "place": 1}] * 200}
    refusal = answer(scorer.post("matches/batch/", {"matches": [race] * 51}), 400)
    assert refusal["fields"] == {"matches": ["A batch has at most 10000 results in all its matches."]}
    assert refused_fields(scorer.post("matches/batch/", {"matches": [race, 0, 0]})) == ["matches.1"]


def test_a_batch_adds_only_so_many_players(scorer, club, monkeypatch):
    monkeypatch.setattr("ratings.api.match_requests.MAX_NEW_PLAYERS", 3, raising=False)
    duels = [{"game": club.game().pk, "results": [{"external_id": each} for each in ids]} for ids in ("ab", "ac", "bd")]
    assert refused_fields(scorer.post("matches/batch/", {"matches": duels})) == ["matches.2.results.1.external_id"]
    assert not club.community.players.exists()
    answer(scorer.post("matches/batch/", {"matches": duels[:2]}), 201)


def test_a_community_has_only_so_many_games(api, monkeypatch):
    monkeypatch.setattr("arenas.limits.MAX_GAMES", 2)
    assert [api.post("games/", {"name": name}).status_code for name in ("Go", "Hex", "Azul")] == [201, 201, 400]


def test_a_page_of_large_matches_is_shorter_and_leads_to_the_rest(reader, club, monkeypatch):
    monkeypatch.setattr("communities.api.paging.MAX_PAGE_ITEMS", 60, raising=False)
    played = [club.play(*"ABCDEFGHIJ").pk for _ in range(5)]
    assert len(answer(reader.get("matches/?limit=500"))["results"]) == 2  # 10 seats and 20 changes each
    assert [match["id"] for match in reader.rows("matches/?limit=500")] == played[::-1]
    for number in range(4):
        create_arena(club.actor, "custom", name=f"Arena {number}")
    assert len(answer(reader.get("matches/?limit=500"))["results"]) == 1


def test_a_match_with_very_many_changes_shows_whole_arenas_and_says_so(scorer, club, monkeypatch):
    for module in "match_answers", "matches":
        monkeypatch.setattr(f"ratings.api.{module}.MAX_CHANGES", 10, raising=False)
    for number in range(3):
        create_arena(club.actor, "custom", name=f"Arena {number}")
    results = [{"player": club.player(name).pk, "score": score} for score, name in enumerate("ABCD")]
    body = {"game": club.game().pk, "results": results}
    tried, recorded = answer(scorer.post("matches/dry-run/", body)), answer(scorer.post("matches/", body), 201)
    for match in tried, recorded, answer(scorer.get(f"matches/{recorded['id']}/")):
        assert [[change["arena"] for change in each["changes"]] for each in match["results"]] == [
            ["main", "arena-0"]
        ] * 4
        assert match["changes_truncated"]
    assert not answer(scorer.post("matches/dry-run/", body | {"results": results[:2]}))["changes_truncated"]


def test_a_page_of_large_audit_entries_is_shorter(api, club, monkeypatch):
    for _ in range(4):
        club.play(*[None] * 200)
    monkeypatch.setattr("communities.api.paging.MAX_PAGE_ITEMS", 100, raising=False)
    assert len(answer(api.get("audit/?subject=match"))["results"]) == 2
    assert [len(entry["after"]["seats"]) for entry in api.rows("audit/?subject=match")] == [200] * 4


def test_tonight_looks_back_over_a_bounded_number_of_seats(club, monkeypatch):
    monkeypatch.setattr("ratings.tonight.MAX_LATEST_SEATS", 5, raising=False)
    ids = {name: club.player(name).pk for name in "ABCD"}
    club.play(*"ABC")
    latest = club.play(*"ABCD")
    evening = Evening(club.community, ids.values())
    assert evening.match_between(ids.values(), 0) == latest.pk
    assert evening.match_between([ids[name] for name in "ABC"], 0) is None
    assert evening.match_between([ids["A"]], 0) is None

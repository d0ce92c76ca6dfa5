"""What clients do without thinking: send back what they read, send null, leave a plus unencoded, page slowly."""

from datetime import UTC, datetime

import pytest

from ratings.settling import rebuild
from tests.api.client import answer, refused_fields


@pytest.fixture
def arena(api, club):
    """The main arena as read, after its `k` and its leagues were changed between two matches."""
    club.play("A", "B", at=datetime(2025, 1, 1, tzinfo=UTC))
    club.play("C", "D", at=datetime(2025, 2, 1, tzinfo=UTC))
    change = {"parameters": {"k": 16}, "leagues": ["amateur"], "effective_from": "2025-02-01"}
    return answer(api.patch("arenas/main/", change))


def test_an_arena_sent_back_keeps_its_earlier_rules(api, arena):
    versions = api.rows("arenas/main/versions/")
    assert answer(api.patch("arenas/main/", arena)) == arena
    assert api.rows("arenas/main/versions/") == versions


def test_only_the_edited_parameter_is_set_in_every_version(api, club, arena):
    body = {"parameters": arena["parameters"] | {"start_elo": 1500}}
    previewed = [row["after"] for row in answer(api.post("arenas/main/preview/", body))["results"]]
    answer(api.patch("arenas/main/", body))
    assert (club.elos()["A"], club.elos()["C"]) == (1516, 1508)
    assert api.rows("arenas/main/leaderboard/") == previewed


@pytest.mark.parametrize("is_full_and_dated", [False, True])
def test_a_value_in_force_can_be_carried_back(api, club, arena, is_full_and_dated):
    dated = {"parameters": arena["parameters"], "effective_from": "2024-01-01"}
    answer(api.patch("arenas/main/", dated if is_full_and_dated else {"parameters": {"k": 16}}))
    assert club.elos()["A"] == 1008


def test_an_arena_sent_back_with_another_system_takes_that_systems_defaults(api, club, arena):
    answer(api.patch("arenas/main/", arena | {"system": "classic_elo"}))
    assert club.board()["C"].rating == 1420


def test_a_parameter_may_be_a_number_in_quotes(api):
    changed = answer(api.patch("arenas/main/", {"parameters": {"k": "40", "outcome": "places"}}))["parameters"]
    assert (changed["k"], changed["outcome"]) == (40, "places")
    assert refused_fields(api.patch("arenas/main/", {"parameters": {"k": "NaN"}})) == ["parameters.k"]


@pytest.mark.parametrize(("field", "attribute"), [("game", "pk"), ("game_slug", "slug")])
def test_a_match_sent_back_moves_to_the_game_that_was_edited(scorer, club, field, attribute):
    path, go = f"matches/{club.play('A', 'B').pk}/", club.game("Go")
    assert answer(scorer.patch(path, answer(scorer.get(path)) | {field: getattr(go, attribute)}))["game"] == go.pk


def test_null_asks_for_the_default_but_erases_nothing(scorer, duel):
    nulls = dict.fromkeys(["played_at", "reference", "forfeit", "friendly", "game_slug"])
    match = answer(scorer.post("matches/", duel(**nulls)), 201)
    assert (match["rated"], match["reference"]) == (True, "")
    assert refused_fields(scorer.post("players/", {"name": None})) == ["name"]
    assert refused_fields(scorer.patch(f"matches/{match['id']}/", {"played_at": None})) == ["played_at"]


@pytest.mark.parametrize(
    ("at", "rows"), [("2025-01-01T13:59:59+02:00", 0), ("2025-01-01T14:00:00+02:00", 2), ("9999-12-31", 2)]
)
def test_a_board_is_read_at_a_moment_as_it_was_typed(reader, club, at, rows):
    club.play("A", "B", at=datetime(2025, 1, 1, 12, tzinfo=UTC))
    assert len(reader.rows(f"arenas/main/leaderboard/?at={at}&limit=1")) == rows


@pytest.mark.parametrize("path", ["players/{player}/history/?limit=1", "arenas/main/league-changes/?limit=1"])
def test_a_replay_between_two_pages_neither_skips_nor_repeats(api, club, path):
    player, moment = club.player("A").pk, datetime(2025, 1, 1, tzinfo=UTC)
    answer(api.patch("arenas/main/", {"parameters": {"goal_gap": 999}}))
    for other in "BC":
        club.play("A", other, at=moment)
    answer(
        api.post("arenas/main/adjustments/", {"player": player, "amount": 5, "reason": "Old", "at": "2025-01-01"}), 201
    )
    whole, first = api.rows(path.format(player=player)), answer(api.get(path.format(player=player)))
    rebuild(club.community.pk)
    assert len(whole) > 2
    assert first["results"] + api.rows(first["next"]) == whole

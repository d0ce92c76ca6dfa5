from datetime import UTC, datetime

import pytest
from jsonschema import Draft202012Validator

from communities.models import AuditEntry, Community, Role
from ratings.systems import SYSTEMS
from tests.api.client import Api, answer, refused_fields
from tests.club import run_jobs

DATES = {"starts_at": "2025-01-01", "ends_at": "2025-11-30"}


def test_every_community_has_a_main_arena_and_one_for_each_game(api):
    assert answer(api.post("games/", {"name": "Game 01"}), 201)["slug"] == "game-01"
    arenas = api.rows("arenas/")
    assert [(each["slug"], each["kind"]) for each in arenas] == [("main", "main"), ("game-01", "game")]
    assert answer(api.get("arenas/game-01/")) == arenas[1] == api.rows("arenas/?kind=game")[0]


@pytest.mark.parametrize("kind", ["season", "custom"])
def test_a_new_arena_rates_the_matches_already_recorded(api, club, kind):
    club.play("A", "B")
    body = {"name": "Лига", "kind": kind, "system": "classic_elo", "parameters": {"k": 20}, **DATES}
    arena = answer(api.post("arenas/", body), 201)
    assert (arena["slug"], arena["parameters"]["k"], arena["settling"]) == ("liga", 20, False)
    assert [row["rating"] for row in api.rows("arenas/liga/leaderboard/")] == [1410, 1390]


def test_a_tournament_counts_the_matches_entered_in_it(api, duel):
    cup = answer(api.post("arenas/", {"name": "Cup", "kind": "tournament", **DATES}), 201)
    answer(api.post("matches/", duel("A", "B", played_at="2025-02-01", tournament=cup["tournament"])), 201)
    answer(api.post("matches/", duel("C", "D", played_at="2025-02-01")), 201)
    assert [row["player"]["name"] for row in api.rows("arenas/cup/leaderboard/")] == ["A", "B"]
    assert len(api.rows(f"matches/?tournament={cup['tournament']}")) == 1


def test_an_end_date_includes_its_day_in_the_community(api, club):
    Community.objects.update(timezone="America/New_York")
    club.play("A", "B", at=datetime(2025, 12, 1, 0, 32, tzinfo=UTC))
    club.play("C", "D", at=datetime(2025, 12, 1, 5, 0, tzinfo=UTC))
    season = answer(api.post("arenas/", {"name": "S", "kind": "season", **DATES}), 201)
    assert (season["starts_at"], season["ends_at"]) == ("2025-01-01T05:00:00Z", "2025-12-01T04:59:59.999999Z")
    assert [row["player"]["name"] for row in api.rows("arenas/s/leaderboard/")] == ["A", "B"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"kind": "main"}, "kind"),
        ({"system": "chance"}, "system"),
        ({"parameters": {"d": 0}}, "parameters.d"),
        ({"parameters": {"k": float("nan")}}, "parameters.k"),
        ({"parameters": {"k": None}}, "parameters.k"),
        ({"parameters": {"k": [1]}}, "parameters.k"),
        ({"parameters": {"luck": 1}}, "parameters.luck"),
        ({"parameters": {"earned_min": 99, "earned_max": 50}}, "parameters.earned_min"),
        ({"kind": "season"}, "starts_at"),
        ({"starts_at": "2025-02-01", "ends_at": "2025-01-01"}, "ends_at"),
        ({"games": [999_999]}, "games"),
        ({"kind": "season", "games": [1], **DATES}, "games"),
        ({"repeat": "monthly"}, "repeat"),
    ],
)
def test_nonsense_is_refused_by_name(api, community, change, field):
    assert refused_fields(api.post("arenas/", {"name": "A", "kind": "custom"} | change)) == [field]
    assert community.arenas.count() == 1


def test_null_stands_for_what_is_left_out(api):
    nulls = dict.fromkeys(["system", "parameters", "starts_at", "ends_at"])
    assert answer(api.post("arenas/", {"name": "A", "kind": "custom", **nulls}), 201)["system"] == "catch_up_elo"
    assert answer(api.patch("arenas/a/", {"parameters": {"k": 8}, "effective_from": None}))["parameters"]["k"] == 8


def test_a_change_with_no_date_is_for_the_whole_history(api, club):
    club.play("A", "B")
    answer(api.patch("arenas/main/", {"parameters": {"start_elo": 1500}}))
    assert club.elos() == {"A": 1516, "B": 1484}


def test_a_dated_version_spares_earlier_matches_and_can_be_deleted(community, club, member_with):
    admin = Api.person(community, member_with(Role.ADMIN))
    club.play("A", "B", at=datetime(2025, 1, 1, tzinfo=UTC))
    club.play("C", "D", at=datetime(2025, 2, 1, tzinfo=UTC))
    answer(admin.patch("arenas/main/", {"parameters": {"k": 16}, "effective_from": "2025-02-01"}))
    assert (club.elos()["A"], club.elos()["C"]) == (1016, 1008)
    first, second = admin.rows("arenas/main/versions/")
    assert (second["effective_from"], second["author"]) == ("2025-02-01T00:00:00Z", "admin")
    assert [version["parameters"]["k"] for version in (first, second)] == [32, 16]
    assert refused_fields(admin.delete(f"arenas/main/versions/{first['id']}/")) == ["effective_from"]
    answer(admin.delete(f"arenas/main/versions/{second['id']}/"), 204)
    assert club.elos()["C"] == 1016


def test_a_change_of_system_can_be_reverted(api, club):
    club.play("A", "B")
    before = api.rows("arenas/main/leaderboard/")
    answer(api.patch("arenas/main/", {"system": "levels"}))
    [change] = api.rows("arenas/main/rule-changes/")
    assert (change["author"], change["before"]["system"], change["after"]["system"]) == (
        "Bot",
        "catch_up_elo",
        "levels",
    )
    assert answer(api.post(f"arenas/main/rule-changes/{change['id']}/revert/"))["system"] == "catch_up_elo"
    assert api.rows("arenas/main/leaderboard/") == before


def test_details_and_rules_change_together_or_not_at_all(api):
    arena = answer(api.post("arenas/", {"name": "A", "kind": "custom"}), 201)
    assert refused_fields(api.patch("arenas/a/", {"name": "B", "parameters": {"d": -1}})) == ["parameters.d"]
    assert refused_fields(api.patch("arenas/a/", {"kind": "season"})) == ["kind"]
    assert answer(api.patch("arenas/a/", arena)) == arena
    assert answer(api.patch("arenas/a/", {"name": "B", "min_matches": 2})) == arena | {"name": "B", "min_matches": 2}


def test_only_an_arena_that_was_opened_can_be_deleted(api):
    api.post("arenas/", {"name": "A", "kind": "custom"})
    assert [api.delete(f"arenas/{slug}/").status_code for slug in ("a", "a", "main")] == [204, 404, 400]


def test_a_preview_writes_nothing_and_equals_the_board_after_saving(api, club):
    club.play("A", "B", "C")
    club.play("C", "A")
    change, entries = {"parameters": {"start_rating": 1000}}, AuditEntry.objects.count()
    rows = answer(api.post("arenas/main/preview/", change))["results"]
    assert sorted((row["before"] for row in rows), key=lambda row: row["rank"]) == api.rows("arenas/main/leaderboard/")
    assert (AuditEntry.objects.count(), {row["changes_league"] for row in rows}) == (entries, {True})
    api.patch("arenas/main/", change)
    assert [row["after"] for row in rows] == api.rows("arenas/main/leaderboard/")


def test_readers_keep_the_old_board_during_a_long_replay(api, club, long_replays):
    club.play("A", "B")
    before = api.rows("arenas/main/leaderboard/")
    long_replays()
    assert answer(api.patch("arenas/main/", {"system": "classic_elo"}))["settling"] is True
    assert answer(api.post("arenas/", {"name": "New", "kind": "custom"}), 201)["settling"] is True
    assert answer(api.get("arenas/main/leaderboard/")) == {"results": before, "next": None, "settling": True}
    run_jobs()
    assert api.rows("arenas/main/leaderboard/")[0]["rating"] == 1420


def test_an_adjustment_moves_a_rating_until_it_is_deleted(api, reader, club):
    club.play("A", "B")
    body = {"player": club.player("B").pk, "amount": -50, "reason": "Late"}
    assert refused_fields(api.post("arenas/main/adjustments/", body | {"amount": 0})) == ["amount"]
    made = answer(api.post("arenas/main/adjustments/", body), 201)
    assert club.elos()["B"] == 934
    assert [each | {"settling": False} for each in reader.rows("arenas/main/adjustments/")] == [made]
    assert reader.rows(f"players/{body['player']}/history/")[-1]["adjustment"] == made["id"]
    answer(api.delete(f"arenas/main/adjustments/{made['id']}/"), 204)
    assert club.elos()["B"] == 984


def test_each_systems_parameter_schema_admits_its_defaults_and_no_nonsense(api, stranger):
    systems = stranger.rows("/api/v1/systems/")
    assert [system["key"] for system in systems] == list(SYSTEMS)
    for system in systems:
        Draft202012Validator.check_schema(system["parameters"])
        fits = Draft202012Validator(system["parameters"]).is_valid
        assert fits(answer(api.patch("arenas/main/", {"system": system["key"]}))["parameters"])
        assert not fits({"long_days": 0})

import pytest

from arenas.models import Match
from communities.models import AuditEntry, Community
from ratings import staleness
from ratings.verification import first_difference
from tests.api.client import answer, refused_fields


def test_a_batch_is_rated_in_order_and_settles_once(scorer, club, duel, monkeypatch):
    matches = [duel("A", "B", played_at="2025-01-01"), duel("B", "A", played_at="2025-01-01")] * 10
    replays, prepare = [], staleness.prepare
    monkeypatch.setattr(staleness, "prepare", lambda *given, **named: replays.append(1) or prepare(*given, **named))
    batch = answer(scorer.post("matches/batch/", {"matches": matches}), 201)
    assert (len(replays), batch["settling"]) == (1, False)
    assert batch["matches"] == scorer.rows("matches/")[::-1]
    assert batch["matches"][1]["results"][1]["changes"][0]["arena"] == "main"
    assert first_difference(club.community) is None


def test_one_bad_match_stores_nothing_and_is_named(scorer, club, duel):
    newcomer = {"game_slug": "azul", "results": [{"external_id": "new", "score": 1}, {"player": None, "score": 0}]}
    bad = duel()
    bad["results"][1]["player"] = 999_999
    assert refused_fields(scorer.post("matches/batch/", {"matches": [duel(), newcomer, bad]})) == [
        "matches.2.results.1.player"
    ]
    bad["results"][1]["place"] = 0
    assert refused_fields(scorer.post("matches/batch/", {"matches": [duel(), bad]})) == ["matches.1.results.1.place"]
    assert (Match.objects.count(), club.community.players.count()) == (0, 2)


@pytest.mark.parametrize("size", [0, 1001])
def test_a_batch_has_one_to_a_thousand_matches(scorer, duel, size):
    assert refused_fields(scorer.post("matches/batch/", {"matches": [duel()] * size})) == ["matches"]


def test_a_dry_run_says_what_recording_then_does(reader, scorer, club, duel):
    club.play("Boris", "Ada")
    body, entries = duel(), AuditEntry.objects.count()
    foreseen = answer(reader.post("matches/dry-run/", body))
    assert (Match.objects.count(), AuditEntry.objects.count()) == (1, entries)
    recorded = answer(scorer.post("matches/", body), 201)
    assert foreseen == {name: recorded[name] for name in ("rated", "unrated_reason", "results", "changes_truncated")}


def test_a_dry_run_adds_no_player_and_keeps_newcomers_apart(scorer, club):
    results = [{"external_id": "a", "name": "A", "score": 2}, {"external_id": "b", "score": 1}]
    first, second = answer(scorer.post("matches/dry-run/", {"game": club.game().pk, "results": results}))["results"]
    assert (first["player"], first["name"], second["external_id"]) == (None, "A", "b")
    assert [round(each["changes"][0]["rating"], 4) for each in (first, second)] == [63.8977, 1.899]
    assert not club.community.players.exists()


def test_a_dry_run_refuses_what_recording_would(reader, duel):
    assert refused_fields(reader.post("matches/dry-run/", duel(played_at="2999-01-01"))) == ["played_at"]
    assert answer(reader.post("matches/dry-run/", duel(friendly=True)))["unrated_reason"] == "friendly"


def test_anyone_may_try_a_result_in_a_public_community_but_not_probe_outside_ids(stranger, duel):
    Community.objects.update(is_public=True)
    assert answer(stranger.post("matches/dry-run/", duel()))["rated"] is True
    assert stranger.post("matches/dry-run/", duel(results=[{"external_id": "a"}])).status_code == 403


def test_a_dry_run_at_the_last_moment_of_a_top_place_promotes_nobody(api, duel):
    answer(api.patch("arenas/main/", {"parameters": {"start_rating": 1000, "long_matches": 1, "short_matches": 0}}))
    answer(api.post("matches/", duel(played_at="2025-01-01")), 201)
    body = duel(played_at="2025-06-30")  # 180 days later
    tried = answer(api.post("matches/dry-run/", body))["results"]
    assert tried == answer(api.post("matches/", body), 201)["results"]
    assert (tried[0]["changes"][0]["league"], tried[0]["changes"][0]["promoted"]) == ("top", False)

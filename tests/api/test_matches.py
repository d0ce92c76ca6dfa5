from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arenas.merging import merge_players
from arenas.models import Match
from communities.models import Role
from ratings.verification import first_difference
from tests.api.client import Api, answer, refused_fields
from tests.club import START, run_jobs


def test_the_answer_is_the_match_with_each_rating_change(scorer, club, duel):
    body = duel(played_at="2026-03-01T19:30:00Z", reference="m1")
    match = answer(scorer.post("matches/", body), 201)
    assert (match["game"], match["played_at"], match["reference"]) == (body["game"], "2026-03-01T19:30:00Z", "m1")
    assert (match["rated"], match["settling"]) == (True, False)
    ada, boris = match["results"]
    assert (ada["player"], ada["name"], ada["score"]) == (club.player("Ada").pk, "Ada", 71)
    assert [change["arena"] for change in ada["changes"]] == ["main", "azul"]
    assert ada["changes"][0]["change"] == pytest.approx(63.8977, abs=1e-4)
    assert boris["changes"][0]["rating"] == pytest.approx(1.8990, abs=1e-4)
    assert answer(scorer.get(f"matches/{match['id']}/")) == match == scorer.rows("matches/")[0]


def test_a_change_is_explained_when_asked(reader, club):
    match = answer(reader.get(f"matches/{club.play('A', 'B').pk}/?explain=true"))
    assert "64" in match["results"][0]["changes"][0]["explanation"]


def test_the_time_defaults_to_now_and_a_date_is_local(scorer, community, duel):
    now = datetime.fromisoformat(answer(scorer.post("matches/", duel()), 201)["played_at"])
    assert timezone.now() - now < timedelta(minutes=1)
    community.timezone = "America/New_York"
    community.save()
    assert answer(scorer.post("matches/", duel(played_at="2025-11-30")), 201)["played_at"] == "2025-11-30T05:00:00Z"


@pytest.mark.parametrize(
    ("second", "field"),
    [
        ('"place": 0', "results.1.place"),
        ('"place": -1', "results.1.place"),
        ('"place": 1.5', "results.1.place"),
        ('"score": NaN', "results.1.score"),
        ('"score": "NaN"', "results.1.score"),
        ('"score": -Infinity', "results.1.score"),
        ('"score": 1e400', "results.1.score"),
        (f'"score": {10**400}', "results.1.score"),
        ('"score": true', "results.1.score"),
        ('"scroe": 1', "results.1.scroe"),
        ('"team": "Red"', "results.1.score"),
        ('"score": 1, "team": "a\\u0000"', "results.1.team"),
        ('"score": 1, "team": "\\ud800"', "results.1.team"),
        (f'"score": 1, "player": {2**63}', "results.1.player"),
        ('"score": 1, "player": 999999', "results.1.player"),
    ],
)
def test_a_bad_result_is_refused_by_name(scorer, club, second, field):
    results = f'{{"player": {club.player("A").pk}, "score": 1}}, {{"player": {club.player("B").pk}, {second}}}'
    assert refused_fields(scorer.post("matches/", f'{{"game": {club.game().pk}, "results": [{results}]}}')) == [field]
    assert not Match.objects.exists()


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"played_at": "2999-01-01"}, "played_at"),
        ({"played_at": "0001-01-01T00:00:00+14:00"}, "played_at"),
        ({"played_at": 5}, "played_at"),
        ({"game": 999999}, "game"),
        ({"tournament": 999999}, "tournament"),
        ({"results": []}, "results"),
        ({"results": "none"}, "results"),
        ({"results": [7]}, "results.0"),
        ({"results": [{"score": 1}]}, "results.0.player"),
        ({"results": [{"player": None, "score": n} for n in range(201)]}, "results"),
    ],
)
def test_a_bad_match_is_refused_by_name(scorer, duel, change, field):
    assert refused_fields(scorer.post("matches/", duel() | change)) == [field]
    assert not Match.objects.exists()


def test_self_play_is_kept_unrated_with_the_reason(scorer, duel):
    match = answer(scorer.post("matches/", duel("Ada", "Ada")), 201)
    assert (match["rated"], match["unrated_reason"], match["results"][0]["changes"]) == (False, "self_play", [])


def test_teams_and_anonymous_seats(scorer, club):
    a, b = club.player("A").pk, club.player("B").pk
    results = [{"player": a, "team": "Red", "place": 1}, {"player": b, "team": "red"}, {"player": None, "place": 2}]
    match = answer(scorer.post("matches/", {"game": club.game().pk, "results": results}), 201)
    assert [(each["team"], each["place"]) for each in match["results"]] == [("Red", 1), ("Red", 1), ("", 2)]
    assert club.elos() == {"A": 1016, "B": 1016}


def test_a_game_server_needs_none_of_our_ids(scorer, club):
    club.game("Rocket Duel")
    results = [{"external_id": "steam:1", "name": "Lev", "score": 3}, {"external_id": "steam:2", "name": "Lev"}]
    body = {"game_slug": "rocket-duel", "results": results}
    assert refused_fields(scorer.post("matches/", body)) == ["results.1.score"]
    assert not club.community.players.exists()

    results[1]["score"] = 1
    first, second = (answer(scorer.post("matches/", body), 201)["results"] for _ in range(2))
    assert [(each["name"], each["external_id"]) for each in first] == [("Lev", "steam:1"), ("Lev (2)", "steam:2")]
    assert [each["player"] for each in first] == [each["player"] for each in second]


def test_an_id_that_was_merged_away_still_records(scorer, club, duel):
    body = duel("Rob", "Ada")
    robert = merge_players(club.actor, club.player("Rob"), club.player("Robert"))
    assert answer(scorer.post("matches/", body), 201)["results"][0]["player"] == robert.pk


def test_a_patch_of_the_time_alone_keeps_the_rest(scorer, club):
    club.play("B", "A", reference="kept")
    later = club.play("A", "B", scores=[2, 1], reference="moved")
    match = answer(scorer.patch(f"matches/{later.pk}/", {"played_at": "2024-01-01"}))
    assert (match["reference"], [each["score"] for each in match["results"]]) == ("moved", [2, 1])
    assert club.elos()["A"] == 998.53


def test_a_patch_of_the_results_alone_keeps_the_time_to_the_microsecond(scorer, club, duel):
    at = datetime(2025, 1, 1, 1, 1, 1, 123456, tzinfo=UTC)
    match = club.play("A", "B", at=at)
    answer(scorer.patch(f"matches/{match.pk}/", {"results": duel("C", "A")["results"]}))
    assert Match.objects.get().played_at == at
    assert club.elos() == {"C": 1016, "A": 984}


def test_what_was_read_can_be_sent_back(scorer, club):
    url = f"matches/{club.play(('A', 'B'), None, scores=[2.5, 1]).pk}/"
    match = answer(scorer.get(url))
    assert answer(scorer.patch(url, match)) == match


def test_deleting_replays_what_followed(scorer, club):
    first, _ = club.play("A", "B"), club.play("A", "C")
    assert answer(scorer.delete(f"matches/{first.pk}/"), 204) is None
    assert club.elos() == {"A": 1016, "C": 984}
    assert scorer.delete(f"matches/{first.pk}/").status_code == 404


def test_the_second_of_two_editors_is_told(scorer, club):
    url = f"matches/{club.play('A', 'B').pk}/"
    seen = scorer.get(url)["ETag"]
    club.play("B", "A", at=START)  # moves the match's ratings, which is no edit
    first = scorer.patch(url, {"reference": "mine"}, if_match=seen)
    assert answer(first)["etag"] == first["ETag"] != seen
    assert answer(scorer.patch(url, {"reference": "no, mine"}, if_match=seen), 412)["code"] == "edited_meanwhile"
    assert scorer.delete(url, if_match=seen).status_code == 412
    assert scorer.delete(url, if_match="nonsense").status_code == 412
    assert answer(scorer.get(url))["reference"] == "mine"
    assert scorer.delete(url, if_match=f"W/{first['ETag']}").status_code == 204


def test_a_member_records_and_corrects_only_their_own(community, club, member_with, duel):
    ada = club.player("Ada")
    ada.user = member_with(Role.MEMBER)
    ada.save()
    member = Api.person(community, ada.user)
    own = answer(member.post("matches/", duel()), 201)
    assert member.post("matches/", duel("Boris", "Cy")).status_code == 403
    assert member.patch(f"matches/{club.play('Ada', 'Boris').pk}/", {"friendly": True}).status_code == 403
    assert answer(member.patch(f"matches/{own['id']}/", {"friendly": True}))["unrated_reason"] == "friendly"


def test_a_long_replay_shows_in_the_answer_and_on_the_board(scorer, club, duel, long_replays):
    match = club.play("A", "B")
    long_replays()
    assert answer(scorer.post("matches/", duel(played_at="2020-01-01")), 201)["settling"] is True
    assert answer(scorer.delete(f"matches/{match.pk}/")) == {"settling": True}
    board = answer(scorer.get("arenas/main/leaderboard/"))
    assert (board["settling"], [row["player"]["name"] for row in board["results"]]) == (True, ["A", "B"])
    assert answer(scorer.get("settling/")) == {"settling": True, "progress": 0, "arenas": ["main", "azul"]}
    run_jobs()
    board = answer(scorer.get("arenas/main/leaderboard/"))
    assert (board["settling"], [row["player"]["name"] for row in board["results"]]) == (False, ["Ada", "Boris"])
    assert answer(scorer.get("settling/")) == {"settling": False, "progress": 1, "arenas": []}
    assert first_difference(club.community) is None


def test_filters(reader, club):
    club.play("A", "B", reference="ab", at=datetime(2025, 1, 1, 23, 59, tzinfo=UTC))
    club.play("A", "C", reference="ac", game="Go", at=datetime(2025, 1, 2, tzinfo=UTC))
    club.play("B", "C", reference="bc", friendly=True)
    a, c = club.player("A").pk, club.player("C").pk
    expected = {
        "": ["bc", "ac", "ab"],
        "reference=ac": ["ac"],
        f"player={a}": ["ac", "ab"],
        f"player={a}&other_player={c}": ["ac"],
        f"game={club.game().pk}": ["bc", "ab"],
        "arena=azul": ["ab"],
        "until=2025-01-01": ["ab"],
        "since=2025-01-02": ["bc", "ac"],
        "tournament=1": [],
    }
    assert {query: [each["reference"] for each in reader.rows(f"matches/?{query}")] for query in expected} == expected


def test_matches_with_one_time_each_appear_once_while_others_arrive(reader, club):
    ids = [club.play("A", "B", at=START).pk for _ in range(5)]
    page = answer(reader.get("matches/?limit=2"))
    club.play("A", "B")
    assert [each["id"] for each in page["results"] + reader.rows(page["next"])] == ids[::-1]


@pytest.mark.parametrize("players", [2, 30])
@pytest.mark.parametrize("headers", [{}, {"idempotency_key": "k"}])
def test_recording_takes_at_most_twenty_statements(api, scorer, club, players, headers):
    names = [f"P{n}" for n in range(players)]
    for n in range(players // 6):
        answer(api.post("arenas/", {"name": f"Arena {n}", "kind": "custom"}), 201)
    club.play(*names)
    results = [{"player": club.player(name).pk, "score": n} for n, name in enumerate(names)]
    body = {"game": club.game().pk, "results": results}
    with CaptureQueriesContext(connection) as queries:
        answer(scorer.post("matches/", body, **headers), 201)
    # A test's savepoint and its release stand where BEGIN and COMMIT would.
    assert len(queries) <= 20, "\n".join(query["sql"][:150] for query in queries)


@pytest.mark.parametrize("path", ["matches/", "players/", "arenas/", "audit/", "arenas/main/leaderboard/"])
def test_a_longer_list_takes_no_more_statements(api, club, path):
    counts = []
    for rounds in range(1), range(1, 5):
        for n in rounds:
            club.play(f"A{n}", f"B{n}", game=f"Game {n}")
        with CaptureQueriesContext(connection) as queries:
            answer(api.get(path))
        counts.append(len(queries))
    assert counts[0] == counts[1]

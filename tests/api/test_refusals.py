"""What all routes share: the error shape, limits, paging and CORS."""

import pytest
import time_machine
from django.db import OperationalError

from communities.models import Community, Player
from tests.api.client import Api, answer, refused_fields


def test_bad_input_names_the_field(api):
    assert answer(api.post("players/", {}), 400) == {
        "code": "invalid",
        "message": "name: This field is required.",
        "fields": {"name": ["This field is required."]},
    }


def test_a_write_functions_refusal_has_the_same_shape(api, club):
    club.player("Fela")
    assert answer(api.post("players/", {"name": "ＦＥＬＡ "}), 400)["fields"] == {
        "name": ["Fela is already a player here."]
    }


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("POST", "players/", "{", 400, "parse_error"),
        ("POST", "players/", b"\xff\xfe\xfd", 400, "parse_error"),
        pytest.param("POST", "players/", "[" * 100_000, 400, "parse_error", id="deep"),
        pytest.param("POST", "players/", "9" * 10_000, 400, "parse_error", id="digits"),
        pytest.param("POST", "players/", " " * (2 * 1024 * 1024 + 1), 413, "too_large", id="large"),
        ("POST", "players/", "[]", 400, "invalid"),
        ("POST", "players/", "null", 400, "invalid"),
        ("PUT", "players/", "{}", 405, "method_not_allowed"),
        ("GET", "players", None, 404, "not_found"),
        ("GET", f"players/{10**30}/", None, 404, "not_found"),
        ("GET", f"players/1/head-to-head/{2**63}/", None, 404, "not_found"),
        ("GET", "arenas/nothing/leaderboard/", None, 404, "not_found"),
        ("GET", "/api/v1/nothing/", None, 404, "not_found"),
    ],
)
def test_other_refusals_have_it_too(api, method, path, body, status, code):
    refusal = answer(api.send(method, path, body), status)
    assert (refusal["code"], refusal["fields"]) == (code, {})
    assert refusal["message"]


def test_a_field_name_that_is_no_text_can_still_be_quoted(api):
    assert refused_fields(api.post("players/", '{"\\ud800": 1}')) == ["\ud800"]


def test_a_form_is_told_to_send_json(api):
    assert answer(api.client.post(api.base + "players/", {"name": "Ada"}), 415)["code"] == "unsupported_media_type"


def test_messages_follow_accept_language(api):
    assert "Обязательное поле" in answer(api.post("players/", {}, accept_language="ru"), 400)["message"]


def test_a_database_that_is_away_is_a_503(api, monkeypatch):
    def fail(*_):
        raise OperationalError

    monkeypatch.setattr("communities.tokens.fetch", fail)
    response = api.get("players/")
    assert (answer(response, 503)["code"], response["Retry-After"]) == ("unavailable", "5")


def test_a_fault_of_ours_is_logged_and_answered_in_the_same_shape(api, monkeypatch, caplog):
    monkeypatch.setattr("communities.tokens.fetch", lambda *_: 1 / 0)
    api.client.raise_request_exception = False
    assert answer(api.get("players/"), 500)["code"] == "server_error"
    assert "ZeroDivisionError" in caplog.text


def test_a_private_community_answers_as_a_missing_one(stranger):
    outsider = Api.bot(Community.objects.create(slug="other", name="Other"))
    for api, status in (stranger, 401), (outsider, 404):
        private, missing = (api.get(f"/api/v1/communities/{slug}/players/") for slug in ("club", "none"))
        assert answer(private, status) == answer(missing, status)


def test_a_public_community_is_read_with_no_token_but_not_written(stranger, duel):
    Community.objects.update(is_public=True)
    assert answer(stranger.get("matches/")) == {"results": [], "next": None}
    refused = stranger.post("matches/", duel())
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")


def test_lists_take_fifty_rows_and_at_most_five_hundred(reader, community):
    Player.objects.bulk_create(Player(community=community, name=f"{n:03}", name_key=f"{n:03}") for n in range(501))
    sizes = [len(answer(reader.get(f"players/{query}"))["results"]) for query in ("", "?limit=7", "?limit=9999")]
    assert sizes == [50, 7, 500]
    assert [row["name"] for row in reader.rows("players/?limit=167")] == [f"{n:03}" for n in range(501)]


@pytest.mark.parametrize("query", ["limit=0", "limit=-1", "limit=many", "cursor=made.up", "search=%00"])
def test_a_bad_parameter_is_named(reader, query):
    assert refused_fields(reader.get(f"players/?{query}")) == [query.split("=")[0]]


def test_a_cursor_belongs_to_its_list(reader, club):
    club.play("A", "B")
    query = answer(reader.get("players/?limit=1"))["next"].split("?")[1]
    assert refused_fields(reader.get(f"matches/?{query}")) == ["cursor"]


def test_the_rate_is_limited_for_each_token_until_the_minute_ends(api, reader, settings):
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"REQUESTS_PER_MINUTE": 2}
    with time_machine.travel("2030-01-01T12:00:45Z", tick=False) as clock:
        assert [api.get("games/").status_code for _ in range(2)] == [200, 200]
        refused = api.get("games/")
        assert (answer(refused, 429)["code"], refused["Retry-After"]) == ("throttled", "15")
        assert reader.get("games/").status_code == 200
        clock.shift(15)
        assert api.get("games/").status_code == 200


def test_made_up_tokens_count_against_their_address(community, settings):
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"REQUESTS_PER_MINUTE": 2}
    with time_machine.travel("2030-01-01T12:00:00Z", tick=False):
        assert [Api(community, f"lh_{n}").get("").status_code for n in range(3)] == [401, 401, 429]


def test_cors_is_off_until_an_origin_is_listed(api, stranger, settings):
    origin = "https://app.example.org"
    assert "Access-Control-Allow-Origin" not in api.get("games/", origin=origin)
    settings.CORS_ALLOWED_ORIGINS = [origin]
    preflight = stranger.send("OPTIONS", "matches/", origin=origin, access_control_request_method="POST")
    assert {"authorization", "idempotency-key", "if-match"} <= set(
        preflight["Access-Control-Allow-Headers"].split(", ")
    )
    response = api.get("games/", origin=origin)
    assert response["Access-Control-Allow-Origin"] == origin
    assert "ETag" in response["Access-Control-Expose-Headers"]
    assert "Access-Control-Allow-Credentials" not in response
    assert "Access-Control-Allow-Origin" not in api.get("games/", origin="https://else.example.org")

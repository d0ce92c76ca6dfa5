"""The OpenAPI document, and schemathesis sending a live server whatever that document suggests."""

import os
import random
from datetime import timedelta

import pytest
import requests
import schemathesis
from django.core.management import call_command
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.api.contract import operations
from tests.api.furnished import Furnished

SEED = int(os.environ.get("FUZZ_SEED", 1))
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))  # of each operation, valid and invalid
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def test_the_document_is_valid_and_made_with_no_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "openapi.yaml")
    assert "record_match" in (tmp_path / "openapi.yaml").read_text()


def test_every_operation_has_a_name_of_its_own_and_says_how_it_refuses():
    described = [each for _, _, each in operations()]
    assert len({each["operationId"] for each in described}) == len(described)
    assert all({"400", "401", "429"} <= each["responses"].keys() for each in described)


def made_real(value, furnished, dice, name=""):
    """Most ids and times become real ones, or requests would stop at the first look-up."""
    if isinstance(value, dict):
        return {key: made_real(each, furnished, dice, key) for key, each in value.items()}
    if isinstance(value, list):
        return [made_real(each, furnished, dice, name) for each in value]
    players, games = [each.pk for each in furnished.players], [each.pk for each in furnished.games]
    moment = (timezone.now() - timedelta(days=dice.randrange(3))).isoformat()
    real = {
        **dict.fromkeys(["player", "players", "other_player", "winner"], players),
        **dict.fromkeys(["game", "games"], games),
        **dict.fromkeys(["at", "played_at", "since", "until", "starts_at", "ends_at", "effective_from"], (moment,)),
        "target": [players[1], games[1]],
        "tournament": [furnished.tournament.pk],
        "game_slug": ["azul"],
        "arena": ["main"],
        "name": [f"Name {dice.random()}"],
        "kind": ["custom", "custom", "season", "tournament"],
        "parameters": [{}, {"goal_gap": 100}],
    }
    return dice.choice(real[name]) if name in real and dice.random() < 0.8 else value


def as_playable(match, furnished, dice):
    """A match needs more than its schema can say: a game, and a player and a result in every seat."""
    results = [*match["results"], {}, {}]
    seats = [{**each, "player": dice.choice(furnished.players).pk, "score": each.get("score") or 0} for each in results]
    seats = [seat | {"team": "", "place": None} for seat in seats] if dice.random() < 0.7 else seats
    return match | {"game": furnished.games[0].pk, "results": seats}


def fuzz(operation, mode, furnished, session):
    """Returns the statuses seen. A failed check raises, with a curl command that repeats the request."""
    dice, cases = random.Random(SEED), []

    @seed(SEED)
    @settings(max_examples=EXAMPLES, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(mode))
    def collect(case):
        cases.append(case)

    collect()
    statuses = set()
    for number, case in enumerate(cases):
        if operation.method == "patch":
            furnished.community.refresh_from_db()  # its slug may have changed
        real = furnished.parameters(operation.path) | {"slug": furnished.community.slug}
        for name in case.path_parameters or ():
            if name == "slug" or number % 4 != 3:
                case.path_parameters[name] = real[name]
        case.query = made_real(dict(case.query or {}), furnished, dice)
        if mode is GenerationMode.POSITIVE and "/matches/" in operation.path and isinstance(case.body, dict):
            for match in case.body.get("matches", [case.body]):
                match |= as_playable(match, furnished, dice) if "results" in match and number % 4 != 1 else {}
        case.body = made_real(case.body, furnished, dice)
        response = case.call(session=session, headers={"Authorization": f"Bearer {furnished.secret}"})
        case.validate_response(response, checks=CHECKS)
        statuses.add(response.status_code)
    return statuses


@pytest.mark.django_db(transaction=True)
def test_no_request_gets_a_server_error_or_an_answer_outside_the_document(live_server, subtests):
    schema = schemathesis.openapi.from_url(f"{live_server.url}/api/v1/schema/")
    schema.config.generation.update(with_security_parameters=False)
    for_reading, served = Furnished("reading"), set()
    with requests.Session() as session:
        for number, result in enumerate(schema.get_all_operations()):
            operation = result.ok()
            furnished = for_reading if operation.method == "get" else Furnished(f"writing-{number}")
            with subtests.test(operation.label):
                statuses = fuzz(operation, GenerationMode.POSITIVE, furnished, session)
                if operation.body or operation.query:
                    statuses |= fuzz(operation, GenerationMode.NEGATIVE, furnished, session)
                if min(statuses) < 300:
                    served.add(operation.definition.raw["operationId"])
    # Refusing everything would pass every check above.
    assert len(served) > 0.8 * len(operations())
    assert {"record_match", "record_matches", "try_match", "update_match", "get_leaderboard"} <= served

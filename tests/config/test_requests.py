import logging
from unittest.mock import ANY

import pytest
from django.core.exceptions import ObjectDoesNotExist
from django.db import OperationalError, connection
from django.test import Client

from communities.founding import delete_community
from communities.players import create_player
from config.logs import DiscreetFormatter
from config.middleware import DeploymentMiddleware


@pytest.mark.parametrize(
    ("proxies", "forwarded", "visitor"),
    [
        (0, "a", "127.0.0.1"),
        (1, "claimed, a", "a"),
        (2, "claimed, a, b", "a"),
        (2, "a", "127.0.0.1"),
        (1, "", "127.0.0.1"),
    ],
)
def test_only_the_sites_own_proxies_say_who_is_visiting(rf, settings, proxies, forwarded, visitor):
    settings.PROXIES = proxies
    request = rf.get("/", headers={"X-Forwarded-For": forwarded})
    assert DeploymentMiddleware(lambda request: request.META["REMOTE_ADDR"])(request) == visitor


@pytest.mark.parametrize("secret", ["s3cr3t", "s3cr3t-я"])
def test_a_failed_request_is_logged_by_its_route_and_not_its_secret(db, caplog, secret):
    caplog.handler.setFormatter(DiscreetFormatter())
    Client(enforce_csrf_checks=True).post(f"/welcome/{secret}/?share={secret}")
    assert "/welcome/<str:token>/" in caplog.text
    assert "s3cr3t" not in caplog.text


def test_a_password_in_a_url_is_not_logged(caplog):
    caplog.handler.setFormatter(DiscreetFormatter())
    logging.getLogger(__name__).error("Cannot reach %s", "redis://:hunter2@cache:6379/0")
    assert caplog.text == "Cannot reach redis://:…@cache:6379/0\n"


def test_an_unknown_host_is_logged_in_one_line_that_names_the_variable_to_set(client, db, caplog):
    caplog.handler.setFormatter(DiscreetFormatter())
    assert client.get("/", headers={"Host": "club.test"}).status_code == 400
    assert caplog.text.endswith("add 'club.test' to LEAGUEHALL_HOSTS.\n")
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize(
    "path", ["communities/", "communities/club/matches/", "communities/club/arenas/main/leaderboard/"]
)
def test_without_its_database_the_api_answers_in_its_one_error_shape(client, db, path):
    def fail(*_):
        raise OperationalError

    with connection.execute_wrapper(fail):
        answer = client.get(f"/api/v1/{path}")
    assert (answer.status_code, answer["Retry-After"]) == (503, "5")
    assert answer.json() == {"code": "unavailable", "message": ANY, "fields": {}}


@pytest.mark.parametrize("path", ["/accounts/login/", "/c/club/import/"])
def test_a_form_that_would_be_costly_to_decode_is_refused_unread(client, db, path):
    assert client.post(path, "a=" + "%ff" * 400_000, "application/x-www-form-urlencoded").status_code == 413


def test_a_write_to_a_community_that_has_just_gone_is_not_found(operator):
    delete_community(operator)
    with pytest.raises(ObjectDoesNotExist):
        create_player(operator, "Ada")

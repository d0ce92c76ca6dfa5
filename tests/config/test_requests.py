import logging

import pytest
from django.test import Client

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

import re
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.test import Client

from communities.models import User
from config.logs import DiscreetFormatter
from tests.club import run_jobs
from tests.communities.test_invitations import PASSWORD, printed_path, sign_up


def sign_in(client, name, password=PASSWORD):
    return client.post("/accounts/login/", {"login": name, "password": password}).status_code == 302


@pytest.fixture
def ivan(db):
    return User.objects.create_user("Иван", "ivan@example.org", PASSWORD)


def test_a_username_ignores_case_in_any_script_and_a_login_lasts_months(client, ivan, settings):
    assert sign_in(client, "иван")
    assert client.session.get_expiry_age() > timedelta(days=90).total_seconds()
    settings.SIGNUP_OPEN = True
    assert "username" in sign_up(Client(), "ИВАН").context["form"].errors


@pytest.mark.parametrize("action", ["signup", "login", "login_failed"])
def test_the_limits_admit_a_hall_of_200_behind_one_address_twice_over(rf, action):
    request = rf.post("/")
    assert all(ratelimit.consume(request, action=action, key=f"guest{number % 200}") for number in range(400))


def test_the_secret_of_a_link_that_fails_is_not_logged(client, db, caplog):
    caplog.set_level("WARNING", "django.request")
    secret = "5ec7e7" + "0" * 26
    for path in f"/join/{secret}/", f"/join/{secret}/typo/", f"/c/club/?share={secret}":
        client.get(path)
    lines = [DiscreetFormatter().format(record) for record in caplog.records]
    assert len(lines) == 3
    assert not any(secret in line for line in lines)


def test_guessing_at_one_account_is_cut_short(client, ivan):
    for number in range(10):
        sign_in(client, "ИВАН" if number % 2 else "иван", "guess")
    assert not sign_in(client, "Иван")


def test_without_mail_the_site_asks_for_no_address_and_points_to_the_operator(client, ivan, settings, mailoutbox):
    settings.SIGNUP_OPEN = True
    assert "email" not in client.get("/accounts/signup/").context["form"].fields
    assert "password_reset_link" in client.post("/accounts/password/reset/", {"email": ivan.email}).text
    assert not mailoutbox


def test_with_mail_a_reset_link_is_sent(client, ivan, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    client.post("/accounts/password/reset/", {"email": ivan.email})
    assert "/accounts/password/reset/key/" in mailoutbox[0].body


def test_with_mail_an_address_is_confirmed_before_it_replaces_the_old(client, ivan, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    EmailAddress.objects.create(user=ivan, email=ivan.email, verified=True, primary=True)
    sign_in(client, "Иван")
    page = client.post("/accounts/email/", {"email": "new@example.org", "action_add": ""}, follow=True)
    assert "new@example.org" in page.text
    assert mailoutbox[-1].to == ["new@example.org"]
    assert User.objects.get().email == "ivan@example.org"


def test_deleting_an_account_takes_its_password_and_its_name(client, ivan):
    client.force_login(ivan)
    assert "reauthenticate" in client.post("/account/delete/", {"confirmation": "Иван"}).url
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert client.post("/account/delete/", {"confirmation": "yes"}).context["form"].errors
    client.post("/account/delete/", {"confirmation": "иван"})
    assert not User.objects.exists()


@pytest.mark.parametrize("by_mail", [False, True])
def test_a_new_password_lifts_the_lockout(client, ivan, settings, mailoutbox, by_mail):
    for _ in range(10):
        sign_in(Client(), "иван", "guess")
    assert not sign_in(Client(), "Иван")
    if by_mail:
        settings.MAIL_ENABLED = True
        client.post("/accounts/password/reset/", {"email": ivan.email})
        run_jobs()
    link = (
        re.search(r"/accounts/\S+", mailoutbox[0].body)[0] if by_mail else printed_path("password_reset_link", "иван")
    )
    client.post(client.get(link).url, dict.fromkeys(["password1", "password2"], "dice-and-tokens"))
    assert sign_in(Client(), "Иван", "dice-and-tokens")

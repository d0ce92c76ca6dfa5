import os
import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment
from config.celery import app
from config.processes import PROJECT


@pytest.fixture
def settings_with(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("LEAGUEHALL_")] + ["DATABASE_URL", "REDIS_URL"]:
        monkeypatch.delenv(name, raising=False)

    def read(**variables):
        for name, value in {"LEAGUEHALL_DATA": str(tmp_path / "data"), **variables}.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(PROJECT / "config/settings.py"))

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://user:hunter2@host/site"),
        ("DATABASE_URL", "postgres://user:hunter2@host"),
        ("DATABASE_URL", "postgres://user:hunter2@host:port/site"),
        ("DATABASE_URL", "sqlite://:memory:"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hunter2@host:99999"),
        ("REDIS_URL", "redis://host/first"),
        ("LEAGUEHALL_URL", "club.example.org"),
        ("LEAGUEHALL_URL", "https://example.org/club"),
        ("LEAGUEHALL_URL", "https://exa mple.org"),
        ("LEAGUEHALL_HOSTS", "https://example.org"),
        ("LEAGUEHALL_SECRET_KEY", "hunter2"),
        ("LEAGUEHALL_PROXIES", "yes"),
        ("LEAGUEHALL_PROXIES", "-1"),
        ("LEAGUEHALL_SMTP_URL", "mail.example.org"),
        ("LEAGUEHALL_SMTP_URL", "smtp://user:hunter2@mail.example.org"),  # without LEAGUEHALL_URL
        ("LEAGUEHALL_MAIL_FROM", "nobody"),
        ("LEAGUEHALL_CORS_ORIGINS", "*"),
        ("LEAGUEHALL_OPEN_SIGNUP", "maybe"),
        ("LEAGUEHALL_REVIEW_SECONDS", "0"),
        ("LEAGUEHALL_REVIEW_SECONDS", "nan"),
        ("LEAGUEHALL_DATA", __file__),
    ],
)
def test_a_wrong_variable_is_named_and_its_password_is_not(settings_with, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        settings_with(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_the_defaults_let_a_phone_log_in_over_plain_http_and_trust_no_proxy(settings_with):
    found = settings_with(DATABASE_URL="", REDIS_URL="")
    for name in ("DEBUG", "SESSION_COOKIE_SECURE", "SECURE_SSL_REDIRECT", "SECURE_PROXY_SSL_HEADER", "SIGNUP_OPEN"):
        assert not found[name]


@pytest.mark.parametrize(
    ("given", "url", "host"),
    [
        ("https://Club.Example.org:443/", "https://club.example.org", "club.example.org"),
        ("http://192.168.1.5:8000", "http://192.168.1.5:8000", "192.168.1.5"),
        ("http://[fd00::1]:8000", "http://[fd00::1]:8000", "[fd00::1]"),
        ("https://пример.рф", "https://xn--e1afmkfd.xn--p1ai", "xn--e1afmkfd.xn--p1ai"),
    ],
)
def test_the_public_address_is_spelled_as_a_browser_sends_it(settings_with, given, url, host):
    found = settings_with(LEAGUEHALL_URL=given)
    assert (found["CSRF_TRUSTED_ORIGINS"], found["ALLOWED_HOSTS"][-1]) == ([url], host)


def test_mail_comes_from_one_url(settings_with):
    found = settings_with(LEAGUEHALL_URL="https://club.test", LEAGUEHALL_SMTP_URL="smtp+tls://a%40b:p%2Fw@mail.test")
    names = "EMAIL_HOST", "EMAIL_PORT", "EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD", "EMAIL_USE_TLS", "DEFAULT_FROM_EMAIL"
    assert [found[name] for name in names] == ["mail.test", 587, "a@b", "p/w", True, "leaguehall@club.test"]


def test_an_open_data_folder_is_closed_and_a_shared_one_refused(settings_with, tmp_path):
    (folder := tmp_path / "data").mkdir(mode=0o755)
    settings_with()
    assert (folder.stat().st_mode & 0o777, (folder / "secret_key").stat().st_mode & 0o777) == (0o700, 0o600)
    folder.chmod(0o1777)
    with pytest.raises(ImproperlyConfigured, match="folder of its own"):
        settings_with()
    assert folder.stat().st_mode & 0o777 == 0o777


def test_processes_that_start_together_generate_one_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(environment.generated_key, [tmp_path] * 8))) == 1


def test_every_periodic_task_exists(settings):
    app.loader.import_default_modules()
    assert set(settings.CELERY_BEAT_SCHEDULE) <= set(app.tasks)

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from communities.models import User
from ratings import jobs
from ratings.models import Job
from tests.club import run_jobs
from tests.live.neighbours import MailServer

pytestmark = pytest.mark.django_db


@pytest.fixture
def server(settings):
    with MailServer() as server:
        settings.MAIL_ENABLED, settings.EMAIL_BACKEND = True, "config.mail.JobBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        User.objects.create_user("ada", "ada@club.test")
        yield server


def test_a_refused_message_is_sent_later_and_then_forgotten(client, server, caplog):
    server.reply = "451 Not now, ada@club.test"
    assert client.post("/accounts/password/reset/", {"email": "ada@club.test"}).status_code == 302
    run_jobs()
    server.reply = None
    run_jobs()
    assert server.messages == []
    assert "451" in caplog.text
    assert "ada@" not in caplog.text

    with time_machine.travel(timezone.now() + jobs.FIRST_RETRY):
        run_jobs()
    [message] = server.messages
    assert message["To"] == "ada@club.test"
    assert "/accounts/password/reset/key/" in message.get_content()
    assert Job.objects.get().arguments == {}


def test_it_is_given_up_in_the_end_and_never_fails_the_probe(client, server):
    server.reply = "550 No"
    client.post("/accounts/password/reset/", {"email": "ada@club.test"})
    for hours in range(1, jobs.MOST_ATTEMPTS + 1):
        with time_machine.travel(timezone.now() + timedelta(hours=hours)):
            assert client.get("/healthz").status_code == 200
            run_jobs()
    assert Job.objects.values_list("failed", "arguments").get() == (True, {})

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from communities.models import User
from config.operators import LINK_LASTS, operator_path

pytestmark = pytest.mark.django_db

ACCOUNT = {"username": "Ольга", "password1": "correct horse battery", "password2": "correct horse battery"}


def test_the_link_makes_one_operator_and_logs_them_in(client):
    link = operator_path()
    assert client.post(link, ACCOUNT).status_code == 302
    assert client.get("/admin/").status_code == 200
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert [user.username for user in User.objects.filter(is_superuser=True, is_staff=True)] == ["Ольга"]


def test_a_mistake_in_the_form_does_not_spend_the_link(client):
    weak = client.post(operator_path(), ACCOUNT | {"password1": "password", "password2": "password"})
    assert "too common" in weak.text
    assert client.post(operator_path(), ACCOUNT).status_code == 302


def test_a_name_that_differs_from_a_members_only_in_case_is_refused(client):
    User.objects.create_user("ольга")
    assert "is taken" in client.post(operator_path(), ACCOUNT).text


def test_an_altered_or_old_link_makes_nobody(client):
    link = operator_path()
    assert client.post(link[:-4] + "/", ACCOUNT).status_code == 404
    with time_machine.travel(timezone.now() + LINK_LASTS + timedelta(minutes=1)):
        assert client.post(link, ACCOUNT).status_code == 404
    assert not User.objects.exists()


def test_no_link_works_again_when_the_only_operator_has_gone(client):
    used, other = operator_path(), operator_path()
    client.post(used, ACCOUNT)
    User.objects.all().delete()
    assert [client.post(link, ACCOUNT).status_code for link in (used, other)] == [404, 404]
    assert client.post(operator_path(), ACCOUNT).status_code == 302

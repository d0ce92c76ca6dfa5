import pytest
from django.template.loader import render_to_string
from django.test import Client


def test_a_signed_out_404_offers_to_sign_in_and_come_back(client, community, member_with):
    assert 'class="button primary" href="/accounts/login/?next=/c/club/"' in client.get("/c/club/").text
    client.force_login(member_with())
    assert "button primary" not in client.get("/c/none/").text


def test_a_403_gives_the_reason(client, member_with):
    client.force_login(member_with())
    assert "Your role in this community does not allow that." in client.get("/c/club/manage/").text


def test_a_stale_form_is_explained(db):
    assert "This form has expired" in Client(enforce_csrf_checks=True).post("/accounts/login/").text


@pytest.mark.parametrize("status", [400, 429, 500])
def test_these_pages_need_neither_request_nor_database(status):
    assert f">{status}<" in render_to_string(f"{status}.html")

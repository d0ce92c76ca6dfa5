"""Long exports take turns, so that they cannot occupy the site."""

import pytest

from communities.models import Role
from ratings import export_turns

PAGE, API = "/c/club/export/matches/", "/api/v1/communities/club/exports/matches/"


@pytest.fixture(autouse=True)
def _long_history(club, monkeypatch):
    club.community.is_public = True
    club.community.save()
    club.play("Ada", "Bo")
    monkeypatch.setattr(export_turns, "FEW_MATCHES", 0)
    monkeypatch.setattr(export_turns, "STRANGERS", export_turns.Lane(rest=0))


def test_a_stranger_waits_until_the_last_strangers_file_is_sent(client):
    unsent = client.get(PAGE)
    for address in PAGE, API:
        refused = client.get(address)
        assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert b"Ada" in client.get("/c/club/export/board/").getvalue()
    assert b"Ada" in unsent.getvalue()
    assert b"Ada" in client.get(API).getvalue()


def test_strangers_rest_after_an_export_and_members_do_not(client, member_with, monkeypatch):
    monkeypatch.setattr(export_turns, "STRANGERS", export_turns.Lane(rest=1e9))
    assert b"Ada" in client.get(PAGE).getvalue()
    assert client.get(PAGE).status_code == 429
    client.force_login(member_with(Role.MEMBER))
    assert client.get(PAGE).getvalue() == client.get(PAGE).getvalue()


def test_a_failed_export_gives_up_its_turn(client, monkeypatch):
    monkeypatch.setattr("arenas.spreadsheets.MOST_XLSX_ROWS", 2)
    assert client.get(f"{API}?format=xlsx").status_code == 400
    assert b"Ada" in client.get(API).getvalue()

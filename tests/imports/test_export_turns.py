"""Long exports take turns, so that they cannot occupy the site, and paused downloads are in nobody's way."""

import pytest

from communities.models import Community, Role
from communities.permissions import Actor
from ratings import downloads, export_files, export_turns
from tests.club import Club

PAGE, API = "/c/club/export/matches/", "/api/v1/communities/club/exports/matches/"
OTHER = "/c/other/export/matches/"
LOCAL, ELSEWHERE = "127.0.0.1", "192.0.2.7"


@pytest.fixture(autouse=True)
def _long_histories(club, monkeypatch):
    club.community.is_public = True
    club.community.save()
    other = Club(Community.objects.create(slug="other", name="Other", is_public=True))
    for _ in range(2):
        club.play("Ada", "Bo")
        other.play("Cy", "Di")
    monkeypatch.setattr(downloads, "FEW_ROWS", 2)
    monkeypatch.setattr(export_turns, "STRANGERS", export_turns.Lane(rest=0))


def building(slug, address):
    return export_turns.turn_for(Actor(Community.objects.get(slug=slug)), address)


def test_while_a_strangers_export_is_built_only_that_stranger_waits(client, member_with):
    with building("club", LOCAL):
        for address in PAGE, API, OTHER:
            refused = client.get(address)
            assert (refused.status_code, refused["Retry-After"]) == (429, "60")
        assert b"Ada" in client.get("/c/club/export/board/").getvalue()
        assert b"Ada" in client.get(PAGE, REMOTE_ADDR=ELSEWHERE).getvalue()
        client.force_login(member_with(Role.MEMBER))
        assert b"Ada" in client.get(PAGE).getvalue()


def test_one_community_cannot_take_every_turn_but_several_can(client):
    with building("club", "192.0.2.1"), building("club", "192.0.2.2"):
        assert client.get(PAGE).status_code == 429
        assert b"Cy" in client.get(OTHER).getvalue()
        with building("other", "192.0.2.3"):
            assert client.get(OTHER).status_code == 429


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


@pytest.mark.parametrize("limit", ["MAX_UNSENT_FILES", "MAX_UNSENT_BYTES"])
def test_the_download_paused_longest_makes_room(client, monkeypatch, limit):
    size = len(client.get(PAGE).getvalue())
    monkeypatch.setattr(export_files, limit, 2 * size if limit == "MAX_UNSENT_BYTES" else 2)
    moving, paused = client.get(PAGE), client.get(PAGE)
    start = next(moving.streaming_content)
    latest = client.get(PAGE)
    assert int(latest["Content-Length"]) == len(latest.getvalue()) == len(start + moving.getvalue()) == size
    with pytest.raises(ConnectionAbortedError):
        paused.getvalue()

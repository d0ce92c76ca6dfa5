"""What holds for all the reading pages alike."""

import re
from html import unescape

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arenas.configuring import create_arena
from communities.models import Community, Role
from tests.club import Club

PARAMETERS = [
    "q",
    "at",
    "page",
    "league",
    "find",
    "player",
    "other",
    "game",
    "arena",
    "tournament",
    "since",
    "until",
    "reference",
    "cursor",
    "records",
]
NONSENSE = "\0", "-1", "9" * 30, "NaN", "0001-01-01", "9999-12-31", "0001-01-04", "%", "\u200b", "я" * 500


def pages(club, match, player, other):
    paths = ["", "arenas/", "a/main/projector/", "matches/", f"matches/{match.pk}/", "players/", "games/"]
    paths += [f"players/{club.player(player).pk}/", f"games/{match.game.slug}/", f"a/{match.game.slug}/"]
    return ["/", *(f"/c/club/{path}" for path in paths), f"/c/club/versus/?player={player}&other={other}"]


def query_counts(client, urls):
    counts = []
    for url in urls:
        caches["boards"].clear()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        counts.append(len(queries))
    return counts


def test_query_counts_do_not_grow_with_rows(client, club):
    before = query_counts(client, pages(club, club.play("A", "B", scores=[2, 1]), "A", "B"))
    for number in range(6):
        create_arena(club.actor, "custom", name=f"Arena {number}")
        Community.objects.create(slug=f"c{number}", name="Another", is_public=True)
        club.play("A", ("B", f"P{number}"), f"Q{number}", game=f"Game {number}")
    assert query_counts(client, pages(club, club.play(*"ABCDEF", scores=range(6)), "A", "B")) == before


@pytest.mark.parametrize("role", [None, Role.MEMBER])
def test_no_link_leads_to_a_refusal(client, club, member_with, role):
    if role:
        client.force_login(member_with(role))
    urls = pages(club, club.play("A", "B"), "A", "B")
    links = {unescape(link) for url in urls for link in re.findall(r'href="(/c/[^"#]*)', client.get(url).text)}
    assert len(links) > len(urls)
    assert [link for link in links if client.get(link).status_code != 200] == []


def test_users_text_stays_text(client, club):
    markup = '"><img src=x>'
    club.community.name = club.community.description = markup
    club.community.save()
    club.play(markup, "B", game=markup)
    match = club.play(markup, "B", game=markup, reference=markup, scores=[2, 1])
    for url in pages(club, match, markup, "B"):
        text = client.get(url).text
        assert "&lt;img src=x&gt;" in text, url
        assert "<img src=x" not in text, url


@pytest.mark.parametrize("value", NONSENSE, ids=range(len(NONSENSE)))
def test_nonsense_in_the_address_is_answered_without_an_error(client, club, value):
    club.community.timezone = "Pacific/Kiritimati"
    club.community.save()
    for url in pages(club, club.play("A", "B"), "A", "B"):
        assert client.get(url, dict.fromkeys(PARAMETERS, value)).status_code in (200, 400), url
    for name in PARAMETERS:
        assert client.get("/c/club/matches/", {name: value}).status_code in (200, 400), name


def test_a_bad_date_is_named(read):
    assert "Date: Enter a date such as" in read(status=400, at="yesterday")


def test_another_communitys_rows_are_not_found(client, club):
    other = Club(Community.objects.create(slug="other", name="Other"))
    match = other.play("A", "B")
    for path in f"matches/{match.pk}/", f"players/{other.player('A').pk}/", "games/azul/", "a/azul/":
        assert client.get(f"/c/club/{path}").status_code == 404

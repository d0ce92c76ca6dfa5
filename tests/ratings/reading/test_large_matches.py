"""A match of many players in many arenas costs a page no more than it shows."""

import pytest
from django.db import connection

from arenas.configuring import create_arena
from ratings.pages.reading.scorecards import scorecards


@pytest.fixture
def race(club):
    club.community.is_public = True
    club.community.save()
    for number in range(3):
        create_arena(club.actor, "custom", name=f"Extra {number}")
    return club.play(*(f"P{number}" for number in range(100)))


def test_a_matchs_page_shows_as_many_arenas_as_fit(race, client, monkeypatch):
    url = f"/c/club/matches/{race.pk}/"
    assert "more arenas" not in client.get(url).text
    monkeypatch.setattr("ratings.pages.reading.match.MAX_CHANGES_SHOWN", 250, raising=False)
    response = client.get(url)
    assert [len(lines) for _arena, lines in response.context["effects"]] == [100, 100]
    assert "more arenas" in response.text


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts SQLite's steps.")
def test_a_scorecard_does_not_search_the_ledger_for_each_seat(race, club):
    main, thousands = club.arena(), []
    connection.connection.set_progress_handler(lambda: thousands.append(1), 1000)
    try:
        (card,) = scorecards([race], main)
    finally:
        connection.connection.set_progress_handler(None, 0)
    assert card.sides[0].players[0].change > 0
    assert len(thousands) < 100

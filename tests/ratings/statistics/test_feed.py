from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from arenas.configuring import create_arena
from ratings.statistics import feed
from ratings.statistics.feed import find_matches, page_of_matches
from tests.club import START


@pytest.fixture(params=[0, feed.SORTABLE], ids=["many", "few"])
def _either_plan(request, monkeypatch):
    monkeypatch.setattr(feed, "SORTABLE", request.param)


@pytest.mark.usefixtures("_either_plan")
def test_every_filter_narrows_the_feed(club):
    duels = create_arena(club.actor, "custom", name="Duels", max_sides=2)
    cup = create_arena(club.actor, "tournament", name="Cup", starts_at=START, ends_at=START + timedelta(days=1))
    first = club.play("A", "B", reference="m1")
    second = club.play("A", "B", "C", game="Go", tournament_id=cup.tournament.pk)
    friendly = club.play("C", "A", friendly=True)
    b, c = club.player("B").pk, club.player("C").pk

    def found(**filters):
        return list(find_matches(club.community, **filters))

    assert found() == [friendly, second, first]
    assert found(players=[b]) == [second, first]
    assert found(players=[b, c]) == found(game=club.game("Go").pk) == [second]
    assert found(tournament=cup.tournament.pk) == found(arena=cup) == [second]
    assert found(arena=duels) == found(arena=club.arena("azul")) == found(reference="m1") == [first]
    assert found(since=second.played_at) == [friendly, second]
    assert found(until=second.played_at) == [second, first]


def test_no_filter_reaches_into_another_community(club):
    club.play("A", "B", reference="m1")
    other = type(club.community).objects.create(slug="other", name="Other")
    assert not find_matches(other, reference="m1")
    assert not find_matches(other, players=[club.player("A").pk])


def test_matches_that_share_a_time_each_appear_once_across_pages(club):
    played = [club.play("A", "B", at=START) for _ in range(4)]
    first = page_of_matches(find_matches(club.community), limit=2)
    second = page_of_matches(find_matches(club.community), first.next, limit=2)
    assert first.items + second.items == played[::-1]
    assert second.next is None


@pytest.mark.parametrize("cursor", ["x", "1", "1_2_3", f"{10**30}_1", f"1_{10**30}", "1_-1"])
def test_a_made_up_cursor_is_refused(club, cursor):
    with pytest.raises(ValidationError, match="cursor"):
        page_of_matches(find_matches(club.community), cursor)

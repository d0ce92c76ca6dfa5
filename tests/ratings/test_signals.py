"""Saving from the shell is rated like anything else, and replays no more than it touches."""

import math
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection
from django.db.models import RestrictedError
from django.test.utils import CaptureQueriesContext

from arenas.configuring import create_arena
from arenas.matches import record_match
from arenas.models import Arena, Match, Result
from arenas.signals import history_changed
from communities.models import Community, Player
from communities.writing import writing
from ratings.models import LedgerEntry, Standing
from ratings.verification import first_difference
from tests.club import START, Club


def test_a_match_built_row_by_row_is_rated(club):
    match = Match.objects.create(community=club.community, game=club.game())
    Result.objects.create(match=match, player=club.player("A"), score=3)
    assert club.elos() == {}
    loser = Result.objects.create(match=match, player=club.player("B"), score=1)
    assert club.elos() == {"A": 1016, "B": 984}
    loser.score = 5
    loser.save()
    assert club.elos("azul") == {"A": 984, "B": 1016}
    loser.delete()
    assert club.elos() == {}


def test_a_match_moved_to_another_game_leaves_the_old_arena(club):
    match = club.play("A", "B")
    match.game = club.game("Go")
    match.save()
    assert (club.elos("azul"), club.elos("go")) == ({}, {"A": 1016, "B": 984})


def test_a_result_saved_through_an_outdated_match_is_rated_where_the_match_now_is(club):
    club.play("A", "B")
    result = club.play("B", "A").results.select_related("match").last()
    moved = Match.objects.get(pk=result.match_id)
    moved.played_at = START - timedelta(days=9)
    moved.save()
    result.place = 1
    result.save()
    assert first_difference(club.community) is None


def test_deleting_a_queryset_is_rated(club):
    for sides in "AB", "AB", "AC":
        club.play(*sides)
    Match.objects.filter(results__player=club.player("B")).delete()
    assert club.elos() == {"A": 1016, "C": 984}


def test_a_bulk_update_announces_itself(club):
    club.play("A", "B")
    with writing(club.community.pk):
        Result.objects.update(place=1)
        history_changed.send(Match, community_id=club.community.pk, since=None)
    assert club.elos() == {"A": 1000, "B": 1000}


def test_only_the_touched_arenas_and_stretch_are_rewritten(club):
    matches = [club.play("A", "B", game=game) for game in ("Azul", "Go", "Azul", "Go")]
    before = set(LedgerEntry.objects.values_list("id", flat=True))
    matches[2].save()
    rewritten = LedgerEntry.objects.exclude(id__in=before).values_list("arena__slug", "match")
    assert set(rewritten) == {("main", matches[2].pk), ("main", matches[3].pk), ("azul", matches[2].pk)}


def test_recording_takes_the_same_few_statements_however_much_there_is(club):
    def statements(*sides):
        draft = club.draft(*sides)
        with CaptureQueriesContext(connection) as queries:
            record_match(club.actor, draft)
        return len(queries)

    few = statements("A", "B")
    for number in range(5):
        create_arena(club.actor, "custom", name=f"Arena {number}")
        club.play(*"ABCDEFGH")
    assert statements(*"ABCDEFGH") == few <= 17


def test_the_shell_cannot_store_nonsense(club):
    match = club.play("A", "B")
    stranger = Club(Community.objects.create(slug="other", name="Other"))
    with pytest.raises(ValidationError, match="score"):
        Result.objects.create(match=match, score=math.nan)
    with pytest.raises(ValidationError, match="player"):
        Result.objects.create(match=match, player=stranger.player("Z"))
    with pytest.raises(ValidationError, match="game"):
        Match.objects.create(community=club.community, game=stranger.game())
    with pytest.raises(RestrictedError):
        club.player("A").delete()
    with pytest.raises(IntegrityError):
        Player.objects.create(community=club.community, name=" a ")
    with pytest.raises(IntegrityError):
        Arena.objects.create(community=club.community, kind="main", slug="second", name="Second")


def test_deleting_a_community_takes_its_ratings_along(club):
    club.play("A", "B")
    club.community.delete()
    assert not (LedgerEntry.objects.exists() or Standing.objects.exists() or Match.objects.exists())

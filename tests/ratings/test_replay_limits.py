"""How much a write replays before it answers, and how much a long replay publishes in one write."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arenas.configuring import create_arena, update_arena
from arenas.drafts import MatchDraft
from arenas.matches import record_match, update_match
from arenas.models import Match, Result
from arenas.signals import history_changed
from communities.writing import writing
from ratings import jobs, settling, staleness
from ratings.models import LedgerEntry
from ratings.settling import is_settling
from ratings.verification import first_difference
from tests.club import START, run_jobs


@pytest.fixture
def on_the_web(monkeypatch):
    def begin(limit=None):
        monkeypatch.setattr(jobs, "answer_without_waiting", True)
        if limit:
            monkeypatch.setattr(staleness, "MAX_ENTRIES_AT_ONCE", limit)

    return begin


def open_arenas(club, count):
    return [create_arena(club.actor, "custom", name=f"Arena {number}") for number in range(count)]


def play_many(club, count, sides):
    game, players = club.game(), [club.player(f"P{number}") for number in range(sides)]
    with writing(club.community.pk):
        matches = Match.objects.bulk_create(
            Match(community=club.community, game=game, played_at=START + timedelta(minutes=n)) for n in range(count)
        )
        Result.objects.bulk_create(
            Result(match=match, player=player, place=place)
            for match in matches
            for place, player in enumerate(players, 1)
        )
        history_changed.send(Match, community_id=club.community.pk, since=None)
    return matches


def correct(club, match):
    update_match(club.actor, match, replace(MatchDraft.of(match), forfeit=True))


@pytest.mark.parametrize(
    ("arenas", "matches", "sides", "is_left"), [(0, 200, 2, False), (50, 200, 2, True), (0, 8, 200, True)]
)
def test_a_correction_counts_every_arena_and_every_pair_of_sides(club, on_the_web, arenas, matches, sides, is_left):
    open_arenas(club, arenas)
    first, *_ = play_many(club, matches, sides)
    on_the_web()
    correct(club, first)
    assert is_settling(club.community.pk) == is_left
    run_jobs()
    assert first_difference(club.community) is None


def test_a_new_match_in_many_arenas_is_rated_at_once_with_no_more_statements(club, on_the_web):
    on_the_web()

    def statements():
        club.play("A", "B")
        draft = club.draft("A", "B")
        with CaptureQueriesContext(connection) as queries:
            return record_match(club.actor, draft), len(queries)

    _, usual = statements()
    open_arenas(club, 50)
    match, count = statements()
    assert (LedgerEntry.objects.filter(match=match).count(), count) == (104, usual)


@pytest.mark.parametrize("settles_between", [False, True])
def test_one_write_has_one_allowance(club, on_the_web, settles_between):
    play_many(club, 10, 2)
    on_the_web(limit=50)
    with writing(club.community.pk):
        for number in range(3):
            create_arena(club.actor, "custom", name=f"Arena {number}")
            if settles_between:
                staleness.settle_now(club.community.pk)
    assert is_settling(club.community.pk)


def test_entries_that_are_erased_count_too(club, on_the_web):
    [arena] = open_arenas(club, 1)
    play_many(club, 30, 2)
    on_the_web(limit=50)
    update_arena(club.actor, arena, ends_at=START)
    assert is_settling(club.community.pk)
    run_jobs()
    assert LedgerEntry.objects.filter(arena=arena).count() == 2


def test_a_long_replay_lets_go_of_the_lock_between_arenas(club, monkeypatch):
    open_arenas(club, 3)
    play_many(club, 10, 2)
    sizes, publish = [], settling.publish

    def measured(results):
        sizes.append(sum(len(fold.ledger) for _, fold in results))
        publish(results)

    monkeypatch.setattr(settling, "publish", measured)
    monkeypatch.setattr(settling, "MAX_ENTRIES_PER_WRITE", 50)
    settling.rebuild(club.community.pk)
    assert sizes == [40, 40, 20]

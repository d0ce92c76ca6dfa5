from dataclasses import replace

import pytest

from arenas.configuring import change_rules, create_arena
from arenas.drafts import MatchDraft
from arenas.matches import delete_match, update_match
from arenas.rulebooks import RuleChange
from ratings import replays
from ratings.boards import read_board
from ratings.models import Job, LedgerEntry, StaleMark
from ratings.settling import is_settling, settle
from ratings.verification import first_difference
from tests.club import run_jobs


@pytest.fixture
def during_the_next_replay(monkeypatch):
    """Do something after a replay has read its inputs and before it publishes."""

    def arrange(action):
        run = replays.Replay.run

        def run_and_meddle(replay, *args):
            monkeypatch.setattr(replays.Replay, "run", run)
            action()
            return run(replay, *args)

        monkeypatch.setattr(replays.Replay, "run", run_and_meddle)

    return arrange


def test_readers_keep_the_old_board_until_the_worker_is_done(club, long_replays):
    first = club.play("A", "B")
    club.play("A", "C")
    before = club.elos()
    long_replays()
    delete_match(club.actor, first)
    assert read_board(club.arena()).settling
    assert club.elos() == before
    run_jobs()
    assert not read_board(club.arena()).settling
    assert club.elos() == {"A": 1016, "C": 984}


def test_the_old_board_is_read_with_the_old_system(club, long_replays):
    club.play("A", "B")
    long_replays()
    change_rules(club.actor, club.arena(), RuleChange(system="classic_elo"))
    assert (club.board()["A"].shown_rating, club.board()["A"].wins_needed) == (64, (18, 26))
    run_jobs()
    assert (club.board()["A"].shown_rating, club.board()["A"].league) == (1420, "amateur")


def test_a_new_arena_is_empty_and_settling_until_rated(club, long_replays):
    club.play("A", "B")
    long_replays()
    board = read_board(create_arena(club.actor, "custom", name="All"))
    assert (board.rows, board.settling) == ([], True)
    club.play("A", "C")
    run_jobs()
    assert club.elos("all") == club.elos()


def test_many_writes_wait_for_one_job(club, long_replays):
    long_replays()
    for _ in range(3):
        club.play("A", "B")
    assert Job.objects.count() == 1


def test_a_command_waits_for_its_long_replay(club, monkeypatch):
    monkeypatch.setattr("ratings.staleness.MAX_ENTRIES_AT_ONCE", 0)
    club.play("A", "B")
    assert club.elos() == {"A": 1016, "B": 984}
    assert not (Job.objects.exists() or StaleMark.objects.exists())


def test_a_match_recorded_during_a_replay_is_not_lost(club, long_replays, during_the_next_replay):
    long_replays()
    club.play("A", "B")
    during_the_next_replay(lambda: club.play("A", "C"))
    settle(club.community.pk)
    assert club.elos()["A"] == 1031.26
    assert not is_settling(club.community.pk)


def test_rules_changed_and_changed_back_during_a_replay_are_not_lost(club, long_replays, during_the_next_replay):
    club.play("A", "B")
    long_replays()
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 10}))
    during_the_next_replay(lambda: change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 32})))
    settle(club.community.pk)
    assert club.elos()["A"] == 1016


def test_a_replay_that_was_overtaken_publishes_nothing(club, long_replays, during_the_next_replay):
    long_replays()
    match = club.play("A", "B")

    def correct_and_settle():
        update_match(club.actor, match, replace(MatchDraft.of(match), seats=club.draft("B", "A").seats))
        settle(club.community.pk)

    during_the_next_replay(correct_and_settle)
    settle(club.community.pk)
    assert club.elos() == {"B": 1016, "A": 984}
    assert LedgerEntry.objects.count() == 4
    assert first_difference(club.community) is None

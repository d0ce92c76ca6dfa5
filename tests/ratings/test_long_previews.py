import json
from datetime import timedelta

import pytest
from django.utils import timezone

from arenas.adjustments import add_adjustment
from arenas.configuring import create_arena, delete_arena, update_arena
from arenas.matches import delete_match
from communities.models import Role
from ratings import previews
from ratings.models import Job
from ratings.systems import SYSTEMS
from tests.api.client import Api, answer
from tests.club import START, run_jobs

K = {"parameters": {"k": 10}}
DAY = timedelta(days=1)


@pytest.fixture
def api(club, monkeypatch):
    """For a history that counts as long."""
    for day, sides in enumerate(["AB", "CAB", "DA", "BD", "AC", "CB"] * 2):
        club.play(*(f"Player {side}" for side in sides), at=START + day * DAY)
    monkeypatch.setattr("ratings.previews.MAX_ENTRIES_AT_ONCE", 6)
    return Api.bot(club.community)


def ask(api, body=K, arena="main"):
    return api.post(f"arenas/{arena}/preview/", body)


def prepare(api, body=K, arena="main"):
    assert answer(ask(api, body, arena), 202) == {"progress": 0}
    run_jobs()


def assert_saving_gives_the_preview(api, body=K):
    rows = answer(ask(api, body))["results"]
    answer(api.patch("arenas/main/", body))
    assert [row["after"] for row in rows] == api.rows("arenas/main/leaderboard/")


@pytest.mark.parametrize(
    "body",
    [
        *({"system": key} for key in sorted(SYSTEMS.keys() - {"catch_up_elo"})),
        {"parameters": {"start_rating": 1000, "long_matches": 7, "long_days": 9000, "short_days": 9000}},
        {"parameters": {"k": 10, "goal_gap": 900}, "effective_from": "2025-01-10"},
    ],
)
def test_a_long_preview_is_one_job_and_takes_in_later_matches(api, club, body):
    answer(ask(api, body), 202)
    prepare(api, body)
    club.play("Player D", "Newcomer", at=START + 30 * DAY)
    assert_saving_gives_the_preview(api, body)
    assert Job.objects.count() == 1


def test_a_short_preview_needs_no_job(api):
    assert_saving_gives_the_preview(api, K | {"effective_from": "2025-01-17"})
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    "meddle",
    [
        lambda club: delete_match(club.actor, club.community.matches.earliest("played_at")),
        lambda club: delete_match(club.actor, club.community.matches.latest("played_at")),
        lambda club: club.play("X", "Y", at=START),
        lambda club: add_adjustment(club.actor, club.arena(), club.player("Player A").pk, -5, "Late", START),
    ],
)
@pytest.mark.parametrize("is_left_to_settle", [False, True])
def test_a_changed_history_is_previewed_again(api, club, long_replays, meddle, is_left_to_settle):
    prepare(api)
    if is_left_to_settle:
        long_replays()
    meddle(club)
    prepare(api)
    rows = answer(ask(api))["results"]
    answer(api.patch("arenas/main/", K))
    run_jobs()
    assert [row["after"] for row in rows] == api.rows("arenas/main/leaderboard/")


def test_a_stored_preview_does_not_answer_for_other_rules(api):
    prepare(api)
    answer(ask(api, {"parameters": {"k": 11}}), 202)


def test_a_job_that_ran_while_the_arena_had_other_dates_is_not_believed(api, club):
    arena = create_arena(club.actor, "custom", name="All")
    answer(ask(api, arena="all"), 202)
    update_arena(club.actor, arena, ends_at=START)
    run_jobs()
    update_arena(club.actor, arena, ends_at=None)
    answer(ask(api, arena="all"), 202)


def test_a_stored_preview_holds_no_name_and_survives_anonymising(api, club):
    prepare(api)
    assert "Player" not in json.dumps(list(Job.objects.values_list("arguments", "result")))
    answer(api.post(f"players/{club.player('Player A').pk}/anonymise/"))
    assert "Player A" not in json.dumps(answer(ask(api)))


def test_only_the_latest_previews_are_kept(api):
    for k in range(1, previews.MAX_STORED_PREVIEWS + 3):
        ask(api, {"parameters": {"k": k}})
    assert Job.objects.count() == previews.MAX_STORED_PREVIEWS


def test_the_job_reports_progress(api, club):
    ask(api)
    reported = []
    previews.preview_in_background(club.community.pk, reported.append, **Job.objects.get().arguments)
    assert reported == [n / 12 for n in range(12)]


def test_a_failure_is_owned_up_to_and_tried_again_later(api):
    ask(api)
    Job.objects.update(failed=True, finished_at=timezone.now())
    assert ask(api).status_code == 503
    Job.objects.update(finished_at=timezone.now() - previews.RETRY_FAILED_AFTER)
    prepare(api)
    assert_saving_gives_the_preview(api)


def test_a_job_for_a_deleted_arena_ends_quietly(api, club):
    arena = create_arena(club.actor, "custom", name="All")
    answer(ask(api, arena="all"), 202)
    delete_arena(club.actor, arena)
    run_jobs()
    assert not Job.objects.get().failed


@pytest.mark.usefixtures("api")
def test_the_page_shows_progress_and_offers_to_save_only_afterwards(client, member_with):
    client.force_login(member_with(Role.ADMIN))
    url = "/c/club/a/main/settings/?preview=1&k=10"
    waiting = client.get(url).text
    assert "<progress" in waiting and "Save these rules" not in waiting
    run_jobs()
    ready = client.get(url).text
    assert "<progress" not in ready and "Save these rules" in ready and "Player A" in ready

import json
from datetime import timedelta
from html import unescape
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from arenas.configuring import change_rules, create_arena, delete_arena
from arenas.importing.undoing import undo_import
from arenas.matches import delete_match
from arenas.rulebooks import RuleChange
from communities.models import Role
from ratings import quality
from ratings.models import Job
from tests.api.client import Api, answer, refused_fields
from tests.club import START, run_jobs

PAGE = "/c/club/a/main/quality/"
ROUTE = "arenas/main/quality/"


@pytest.fixture
def admin(client, member_with):
    client.force_login(member_with(Role.ADMIN))
    return client


@pytest.fixture
def sluggish(club, monkeypatch):
    """A always wins, under a pot too small to notice."""
    for module in "predictions", "search":
        monkeypatch.setattr(f"ratings.engine.{module}.FEWEST_MATCHES", 5)
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 1, "earned_max": 2, "earned_min": 0}))
    for _ in range(20):
        club.play("A", "B")
    return club


def evaluated(*options):
    call_command("evaluate", "club", *options, stdout=(output := StringIO()))
    return output.getvalue()


def test_an_empty_arena_has_too_few_matches(admin):
    admin.post(PAGE, {"suggest": 1})
    run_jobs()
    page = admin.get(PAGE).text
    assert "Too few matches to tell." in page and "too few matches to compare rules" in page
    assert evaluated() == "Too few matches to tell.\n"


def test_an_arena_of_draws_has_a_log_loss_but_no_share_called_right(club, admin):
    club.play("A", "B", scores=[0, 0])
    assert "0.693" in admin.get(PAGE).text
    assert evaluated().splitlines()[-1].split()[-2:] == ["0.6931", "-"]


def test_a_short_history_is_measured_at_once(sluggish, admin):
    page = admin.get(PAGE).text
    assert "a little better than chance" in page and "latest 6 of 20" in page and "<circle" in page
    assert not Job.objects.exists()


def test_a_long_history_is_measured_by_one_job_and_shown_with_its_date(sluggish, admin, monkeypatch):
    monkeypatch.setattr(quality, "MAX_ENTRIES_AT_ONCE", 10)
    assert "measured in the background" in admin.get(PAGE).text
    assert Job.objects.count() == 1
    assert "<progress" in admin.post(PAGE, follow=True).text
    assert Job.objects.count() == 1
    run_jobs()
    page = admin.get(PAGE).text
    assert "latest 6 of 20" in page and "Measured on" in page and "<progress" not in page

    sluggish.play("A", "B")
    assert "latest 6 of 20" in admin.post(PAGE, follow=True).text
    run_jobs()
    assert "latest 7 of 21" in admin.get(PAGE).text


@pytest.mark.parametrize("changed_on", [None, START + timedelta(hours=9), START + timedelta(days=36_500)])
def test_a_suggestion_leads_to_a_preview_and_once_saved_does_as_promised(sluggish, admin, changed_on):
    change_rules(sluggish.actor, sluggish.arena(), RuleChange(parameters={"d": 300}, effective_from=changed_on))
    admin.post(PAGE, {"suggest": 1})
    run_jobs()
    response = admin.get(PAGE)
    suggestion = response.context["search"]["suggestion"]
    link = f"/c/club/a/main/settings/?{suggestion['query']}"
    assert link in unescape(response.text)

    admin.post(link, {"basis": admin.get(link).context["basis"]})
    after = admin.get(PAGE).context
    assert after["quality"]["log_loss"] == suggestion["log_loss"] < response.context["quality"]["log_loss"]
    assert after["search"] is None


def test_a_suggestion_outlives_new_matches_but_not_the_undoing_of_its_import(club, admin, tmp_path, monkeypatch):
    for module in "predictions", "search":
        monkeypatch.setattr(f"ratings.engine.{module}.FEWEST_MATCHES", 5)
    sheet = tmp_path / "duels.csv"
    sheet.write_text("date,winner,loser\n" + "".join(f"2024-01-{day:02},A,B\n" for day in range(1, 21)))
    call_command("import_matches", "club", sheet, "--game", "Go", stdout=StringIO())
    admin.post(PAGE, {"suggest": 1})
    run_jobs()
    club.play("A", "B")
    assert admin.get(PAGE).context["search"]["suggestion"]["recommended"]
    undo_import(club.actor, club.community.imports.get())
    assert admin.get(PAGE).context["search"] is None


def test_a_long_history_is_measured_again_after_a_correction(sluggish, admin, monkeypatch):
    monkeypatch.setattr(quality, "MAX_ENTRIES_AT_ONCE", 10)
    admin.get(PAGE)
    run_jobs()
    delete_match(sluggish.actor, sluggish.community.matches.earliest("played_at"))
    assert admin.get(PAGE).context["quality"] is None
    run_jobs()
    assert admin.get(PAGE).context["quality"]["matches"] == 19


def test_only_an_arenas_own_matches_and_findings_count(sluggish, admin):
    sluggish.play("A", "B", game="Go")
    sluggish.play("A", "B", game="Go", friendly=True)
    admin.post(PAGE, {"suggest": 1})
    run_jobs()
    context = admin.get("/c/club/a/go/quality/").context
    assert (context["quality"]["matches"], context["search"]) == (1, None)


def test_a_job_for_a_deleted_arena_ends_quietly(club):
    arena = create_arena(club.actor, "custom", name="Brief")
    quality.start_evaluation(club.actor, arena, suggest=True)
    delete_arena(club.actor, arena)
    run_jobs()
    assert not Job.objects.filter(failed=True).exists()


def test_a_failed_job_is_owned_up_to_and_not_repeated_unasked(club, admin, monkeypatch):
    monkeypatch.setattr(quality, "MAX_ENTRIES_AT_ONCE", 1)
    club.play("A", "B")
    admin.post(PAGE)
    Job.objects.update(failed=True, finished_at="2026-01-01T00:00Z")
    assert "The last attempt failed" in admin.get(PAGE).text
    assert Job.objects.count() == 1


def test_quality_is_for_admins(community, client, member_with):
    client.force_login(member_with(Role.SCORER))
    scorer = Api.bot(community, Role.SCORER)
    responses = client.get(PAGE), client.post(PAGE), scorer.get(ROUTE), scorer.post(ROUTE, {})
    assert [response.status_code for response in responses] == [403] * 4


def test_the_api_and_the_command_agree(sluggish):
    api = Api.bot(sluggish.community)
    assert refused_fields(api.post(ROUTE, {"suggest": "perhaps"})) == ["suggest"]
    started = answer(api.post(ROUTE), 202)
    assert (started["running"], started["search"], started["quality"]["matches"]) == (True, None, 20)
    run_jobs()
    search = answer(api.get(ROUTE))["search"]
    assert search["suggestion"]["recommended"]
    assert json.loads(evaluated("--format", "json")) | {"measured_at": search["measured_at"]} == search


def test_the_command_prints_a_table_and_its_advice(sluggish):
    assert all(part in evaluated() for part in ("Coin toss", "0.6931", "Best candidate", "Recommended: "))
    assert "Best candidate" not in evaluated("--arena", "azul", "--no-suggestion")
    with pytest.raises(CommandError, match="has no arena"):
        evaluated("--arena", "chess")

import math
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from arenas.configuring import change_rules, proposed_rulebook, remove_version, revert_rules, rule_changes
from arenas.rulebooks import RuleChange, rulebook_of
from communities.models import Role
from communities.permissions import Actor
from ratings.boards import read_board
from ratings.previews import preview
from ratings.settling import rebuild
from tests.club import START

DAY = timedelta(days=1)


def change(club, effective_from=None, **parameters):
    change_rules(club.actor, club.arena(), RuleChange(parameters=parameters, effective_from=effective_from))


def values(club, name):
    return [version.parameters[name] for version in rulebook_of(club.arena()).versions]


def test_earlier_matches_keep_their_results_also_after_a_rebuild(club):
    club.play("A", "B", at=START)
    club.play("C", "D", at=START + DAY)
    change(club, START + DAY, k=10)
    rebuild(club.community.pk)
    assert (club.elos()["A"], club.elos()["C"]) == (1016, 1005)


def test_a_change_for_the_whole_history_is_set_in_every_version(club):
    change(club, START, k=10)
    change(club, d=200)
    assert (values(club, "k"), values(club, "d")) == ([32, 10], [200, 200])


def test_a_dated_change_carries_on_through_later_versions(club):
    change(club, START + DAY, k=10)
    change(club, START, d=200)
    assert (values(club, "k"), values(club, "d")) == ([32, 32, 10], [400, 200, 200])


def test_a_change_of_nothing_adds_no_version(club):
    change(club, START, k=32)
    assert values(club, "k") == [32]
    assert not rule_changes(club.arena())


def test_a_new_system_replaces_all_versions_and_keeps_the_thresholds(club):
    change(club, START, k=10, long_matches=5)
    change_rules(club.actor, club.arena(), RuleChange("classic_elo", effective_from=START + DAY))
    assert (values(club, "k"), values(club, "long_matches")) == ([40], [5])


def test_versions_and_changes_can_be_reverted(club):
    club.play("A", "B")
    change(club, START, k=10)
    change_rules(club.actor, club.arena(), RuleChange("levels"))
    revert_rules(club.actor, club.arena(), rule_changes(club.arena())[0])
    assert club.elos()["A"] == 1005
    remove_version(club.actor, club.arena(), START)
    assert club.elos()["A"] == 1016


def test_a_reverted_value_stays_from_where_it_was_set_again(club):
    for day, parameters in enumerate([{"k": 48}, {"d": 200}, {"k": 10}, {"k": 48}]):
        change(club, START + day * DAY, **parameters)
    remove_version(club.actor, club.arena(), START)
    assert (values(club, "k"), values(club, "d")) == ([32, 32, 10, 48], [400, 200, 200, 200])


def test_a_reverted_change_of_leagues_leaves_later_versions_too(club):
    change_rules(club.actor, club.arena(), RuleChange(leagues=[], effective_from=START))
    change(club, START + DAY, k=10)
    remove_version(club.actor, club.arena(), START)
    assert rulebook_of(club.arena()).versions[-1].leagues == ["novice", "amateur", "top"]


def test_a_revert_that_would_leave_nonsense_is_refused(club):
    change(club, START, earned_max=200)
    change(club, START + DAY, earned_min=100)
    with pytest.raises(ValidationError, match="cannot be above"):
        remove_version(club.actor, club.arena(), START)


@pytest.mark.parametrize(
    ("name", "value"),
    [("d", 0), ("tau", -1), ("k", math.nan), ("k", "32"), ("earned_min", 65), ("long_days", 1.5), ("kay", 1)],
)
def test_nonsense_is_refused_by_name(club, name, value):
    with pytest.raises(ValidationError) as refusal:
        change(club, **{name: value})
    assert list(refusal.value.message_dict) == [f"parameters.{name}"]


def test_a_game_arena_never_has_a_top_league(club):
    with pytest.raises(ValidationError, match="leagues"):
        change_rules(club.actor, club.game().arena, RuleChange(leagues=["top"]))


def test_a_scorer_cannot_change_rules(club, member_with):
    scorer = Actor.person(club.community, member_with(Role.SCORER).pk)
    with pytest.raises(PermissionDenied):
        change_rules(scorer, club.arena(), RuleChange(parameters={"k": 10}))


@pytest.mark.parametrize(
    "rule_change",
    [
        RuleChange(parameters={"k": 200}),
        RuleChange(parameters={"k": 200, "goal_gap": 900, "long_days": 9000}, effective_from=START + 9 * DAY),
        RuleChange(parameters={"goal_gap": 2000}, effective_from=START + 90_000 * DAY),
        RuleChange("streak_elo", {"long_matches": 4, "long_days": 9000, "short_days": 9000}),
        RuleChange("levels", leagues=[]),
    ],
)
def test_a_preview_writes_nothing_and_equals_the_board_after_saving(club, rule_change):
    for day, sides in enumerate(["AB", "CAB", "DA", "BD", "EC", "AE", "CB"] * 3):
        club.play(*sides, at=START + day * DAY)
    today = [row.as_json() for row in read_board(club.arena()).rows]
    club.community.refresh_from_db()
    revision = club.community.revision

    shown = preview(club.arena(), proposed_rulebook(club.arena(), rule_change))
    club.community.refresh_from_db()
    assert club.community.revision == revision
    assert [row.as_json() for row in shown.today.rows] == today
    change_rules(club.actor, club.arena(), rule_change)
    assert [each.after.as_json() for each in shown.rows] == [row.as_json() for row in club.board().values()]

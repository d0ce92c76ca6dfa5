from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from arenas.adjustments import add_adjustment, delete_adjustment
from arenas.drafts import MatchDraft
from arenas.matches import delete_match, update_match
from arenas.merging import merge_games, merge_players
from arenas.models import Adjustment, Match
from arenas.undo import undo
from communities.models import AuditEntry, Community, Role
from communities.permissions import Actor
from tests.club import START


def latest():
    return AuditEntry.objects.latest("id")


def correct(club, match, *sides):
    update_match(club.actor, match, club.draft(*sides, at=match.played_at))
    return latest()


def test_undoing_a_recording_deletes_and_undoing_that_restores(club):
    club.play("A", "B")
    undo(club.actor, latest())
    assert club.elos() == {}
    undo(club.actor, latest())
    assert club.elos() == {"A": 1016, "B": 984}


def test_a_restored_match_regains_its_id_its_recorder_and_its_place_in_the_order(club, phone):
    phone.record("A", "B", score=[2, 1], played_at="2025-01-06T19:00")
    (before,) = Match.objects.values()
    club.play("B", "A", at=START)
    delete_match(club.actor, Match.objects.get(pk=before["id"]))
    undo(club.actor, latest())
    assert Match.objects.values().get(pk=before["id"]) == before
    assert club.elos()["A"] == 998.53


def test_corrections_are_undone_from_the_latest_back(club):
    match = club.play("A", "B")
    original, created = MatchDraft.of(match), latest()
    first, second = correct(club, match, "B", "A"), correct(club, match, "C", "A")
    for overtaken in created, first:
        with pytest.raises(ValidationError, match="changed since"):
            undo(club.actor, overtaken)
    undo(club.actor, second)
    undo(club.actor, first)
    assert MatchDraft.of(Match.objects.get()) == original


@pytest.mark.parametrize(("deleted", "reason"), [(False, "deleted since"), (True, "restored since")])
def test_an_undo_works_once(club, deleted, reason):
    match = club.play("A", "B")
    if deleted:
        delete_match(club.actor, match)
    entry = latest()
    undo(club.actor, entry)
    with pytest.raises(ValidationError, match=reason):
        undo(club.actor, entry)


@pytest.mark.parametrize("deleted", [False, True])
def test_undo_follows_merged_players_and_games(club, deleted):
    match = club.play("Rob", "B")
    if deleted:
        delete_match(club.actor, match)
    entry = latest() if deleted else correct(club, match, "B", "Rob")
    for source, target in ("Rob", "Bob"), ("Bob", "Robert"):
        merge_players(club.actor, club.player(source), club.player(target))
    merge_games(club.actor, club.game("Azul"), club.game("Go"))
    undo(club.actor, entry)
    assert club.elos("go") == {"Robert": 1016, "B": 984}


def test_merged_team_mates_are_no_later_change(club):
    club.play(("Rob", "X", "Robert"), "B")
    entry = latest()
    merge_players(club.actor, club.player("Rob"), club.player("Robert"))
    undo(club.actor, entry)
    assert not Match.objects.exists()


def test_a_match_is_restored_after_its_recorder_has_left(club, phone):
    phone.record("A", "B", score=[2, 1])
    delete_match(club.actor, Match.objects.get())
    phone.user.delete()
    undo(club.actor, latest())
    assert Match.objects.get().recorded_by is None


def test_a_member_undoes_only_their_own_matches_for_a_day(club, phone_of, time_machine):
    member = phone_of(Role.MEMBER, plays="Me")
    delete_match(club.actor, club.play("Me", "B"))
    with pytest.raises(PermissionDenied):
        undo(member.actor, latest())
    member.record("Me", "B", score=[2, 1])
    for _ in range(3):
        undo(member.actor, latest())
    time_machine.move_to(timezone.now() + timedelta(hours=25))
    with pytest.raises(PermissionDenied):
        undo(member.actor, latest())


def test_adjustments_are_undone_by_admins_also_after_merges(club, phone):
    adjustment = add_adjustment(club.actor, club.game().arena, club.player("Rob").pk, -25, "Late")
    with pytest.raises(PermissionDenied):
        undo(phone.actor, latest())
    undo(club.actor, latest())
    deletion = latest()
    merge_players(club.actor, club.player("Rob"), club.player("Robert"))
    merge_games(club.actor, club.game("Azul"), club.game("Go"))
    undo(club.actor, deletion)
    assert club.elos("go") == {"Robert": 975}
    assert Adjustment.objects.values_list("id", "at").get() == (adjustment.pk, adjustment.at)


def test_an_adjustment_whose_arena_is_gone_is_refused(club):
    delete_adjustment(club.actor, add_adjustment(club.actor, club.game().arena, club.player("A").pk, 5, "Bonus"))
    entry = latest()
    club.game().delete()
    with pytest.raises(ValidationError, match="no longer exists"):
        undo(club.actor, entry)


def test_other_subjects_and_other_communities_are_refused(club):
    delete_match(club.actor, club.play("A", "B"))
    outsider = Actor.operator(Community.objects.create(slug="other", name="Other"))
    for actor, entry in (outsider, latest()), (club.actor, AuditEntry.objects.filter(subject="player").first()):
        with pytest.raises(ValidationError, match="Only changes to matches"):
            undo(actor, entry)

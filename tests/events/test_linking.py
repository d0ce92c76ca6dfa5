"""A table finds its match, however that is recorded or changed."""

from dataclasses import replace

import pytest
from django.utils import timezone

from arenas.drafts import MatchDraft
from arenas.matches import delete_match, update_match
from arenas.models import Match, Result
from arenas.undo import undo
from communities.writing import writing


def undo_latest(cup, verb, match):
    undo(cup.actor, cup.club.community.audit_entries.filter(subject="match", verb=verb, subject_id=match.pk).last())


def test_a_match_fills_its_table_and_feeds_every_arena(cup, club):
    match = cup.play("C", "A", scores=[30, 20])
    assert cup.table(1, "AC").match_id == match.pk
    assert cup.points() == {"C": 1, "A": 0, "B": 0, "D": 0}
    assert list(club.board("cup")) == list(club.board("azul")) == list(club.board()) == ["C", "A"]


def test_a_match_saved_row_by_row_fills_it_too(cup, club):
    with writing(club.community.pk):
        match = Match.objects.create(community=club.community, game=club.game(), tournament=cup.tournament)
    for place, name in enumerate("AC", 1):
        Result.objects.create(match=match, player=club.player(name), place=place)
    assert cup.table(1, "AC").match_id == match.pk
    match.results.last().delete()
    assert cup.table(1, "AC").match_id is None


@pytest.mark.parametrize(
    ("sides", "options"),
    [
        ("AB", {}),
        ("ABC", {}),
        ("AC", {"tournament_id": None}),
        ("AC", {"friendly": True}),
        ("AC", {"places": [None, None]}),
        (["A", "C", None], {}),
        ([("A", "C"), ("B", "D")], {}),
    ],
)
def test_other_matches_fill_no_table(cup, sides, options):
    cup.play(*sides, **options)
    assert len(cup.progress.latest.awaited) == 2


def test_a_match_recorded_before_the_pairing_does_not_count_for_it(cup_of):
    cup = cup_of(seed_by_rating=False)
    cup.play("A", "C")
    cup.pair()
    cup.play("B", "D")
    assert cup.table(1, "AC").match_id is None


def test_the_low_score_wins_where_the_game_says_so(cup, club):
    club.game("Golf", low_wins=True)
    cup.play("A", "C", scores=[80, 70], game="Golf")
    assert cup.points()["C"] == 1


def test_a_correction_changes_the_standings_but_no_round(cup):
    match, _ = cup.play("A", "C"), cup.play("B", "D")
    assert cup.pair() == ["AB", "CD"]
    update_match(cup.actor, match, cup.draft("C", "A"))
    assert cup.points() == {"B": 1, "C": 1, "A": 0, "D": 0}
    assert (cup.tables(1), cup.tables(2)) == (["AC", "BD"], ["AB", "CD"])


def test_a_match_follows_its_corrected_players_and_tournament(cup):
    match = cup.play("A", "C")
    match = update_match(cup.actor, match, cup.draft("B", "D"))
    assert [table.match_id for table in cup.progress.latest.tables] == [None, match.pk]
    match = update_match(cup.actor, match, replace(MatchDraft.of(match), tournament_id=None))
    assert not cup.progress.latest.has_results
    update_match(cup.actor, match, replace(MatchDraft.of(match), tournament_id=cup.tournament.pk))
    assert cup.table(1, "BD").match_id == match.pk


def test_a_deletion_reopens_the_table_and_its_undo_fills_it_again(cup):
    match = cup.play("A", "C")
    delete_match(cup.actor, match)
    assert cup.table(1, "AC").is_awaited
    undo_latest(cup, "deleted", match)
    assert cup.table(1, "AC").match_id == match.pk


def test_players_who_meet_twice_keep_each_result_at_its_own_table(cup_of):
    cup = cup_of("AB")
    cup.pair()
    cup.pair(leave_unreported=True)
    second, late = cup.play("A", "B"), cup.play("B", "A")

    def linked():
        return [cup.table(number, "AB").match_id for number in (1, 2)]

    assert linked() == [late.pk, second.pk]
    delete_match(cup.actor, second)
    assert linked() == [late.pk, None]
    delete_match(cup.actor, late)
    undo_latest(cup, "deleted", late)
    assert linked() == [late.pk, None]


def test_a_backdated_result_goes_to_the_round_in_which_it_was_played(cup_of):
    cup = cup_of("AB")
    cup.pair()
    then = timezone.now()
    cup.pair(leave_unreported=True)
    assert cup.play("A", "B", at=then).pk == cup.table(1, "AB").match_id


def test_a_larger_table_can_play_without_someone_who_has_withdrawn(cup_of):
    cup = cup_of("ABCD", table_size=4)
    cup.pair()
    match = cup.play("A", "B", "C")
    assert cup.table(1, "ABCD").match_id is None
    cup.withdraw("D")
    assert cup.table(1, "ABCD").match_id == match.pk
    cup.enter("D")
    update_match(cup.actor, match, cup.draft("C", "B", "A"))
    assert cup.points() == {"C": 1, "B": 0.5, "A": 0, "D": 0}

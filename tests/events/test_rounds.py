import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from arenas.matches import delete_match, update_match
from arenas.merging import merge_players
from arenas.models import Match
from arenas.tournaments.entrants import seed_players
from arenas.tournaments.rounds import pair_round, report_duel, take_back_round
from communities.models import Role
from communities.permissions import Actor


def report(cup, number, names, winner, **options):
    winner_id = winner and cup.club.player(winner).pk
    return report_duel(cup.actor, cup.tournament, cup.table(number, names).id, winner_id, **options)


def test_seeds_follow_the_ratings_until_they_are_set_by_hand(cup_of, club):
    for loser in "ABC":
        club.play("D", loser)
    by_rating, by_hand = cup_of("ABCD", format="knockout"), cup_of("ABCD", format="knockout")
    assert by_rating.pair() == ["AD", "BC"]
    seed_players(club.actor, by_hand.tournament, [club.player("B").pk])
    assert by_hand.pair() == ["BD", "AC"]
    with pytest.raises(ValidationError, match="once a round is paired"):
        seed_players(club.actor, by_hand.tournament, [])


def test_a_double_tap_pairs_one_round(cup_of):
    cup = cup_of()
    assert cup.pair(number=1) == cup.pair(number=1, leave_unreported=True)
    assert cup.tournament.rounds.count() == 1
    with pytest.raises(ValidationError, match="next round is round 2"):
        cup.pair(number=3)


def test_unreported_tables_hold_the_next_round_up_unless_they_are_left(cup_of):
    cup = cup_of()
    cup.pair()
    cup.play("A", "C")
    with pytest.raises(ValidationError, match="1 table has no result"):
        cup.pair()
    second = cup.pair(leave_unreported=True)
    assert "BD" not in second
    cup.play("D", "B")
    assert (cup.points()["D"], cup.tables(2)) == (1, second)


@pytest.mark.parametrize(("names", "format", "reason"), [("A", "swiss", "two entrants"), ("AB", "free", "no rounds")])
def test_there_may_be_nothing_to_pair(cup_of, names, format, reason):
    with pytest.raises(ValidationError, match=reason):
        cup_of(names, format=format).pair()


@pytest.mark.parametrize(
    ("details", "rounds"), [({"planned_rounds": 2}, 2), ({"format": "round_robin"}, 3), ({"format": "knockout"}, 2)]
)
def test_a_tournament_comes_to_its_end_with_a_winner(cup_of, details, rounds):
    cup = cup_of(**details)
    for _ in range(rounds):
        assert cup.winners() == []
        cup.play_round()
    assert cup.winners() == ["A"]
    with pytest.raises(ValidationError, match="All rounds are paired"):
        cup.pair()


def test_a_dropout_and_a_late_arrival_leave_earlier_rounds_and_standings_as_they_were(cup_of):
    cup = cup_of("ABCDE")
    cup.play_round()
    before = cup.progress
    cup.withdraw("A")
    assert (cup.progress.rounds, cup.progress.standings) == (before.rounds, before.standings)
    cup.enter("F", "G")
    assert cup.progress.rounds == before.rounds
    assert sorted("".join(cup.pair())) == list("BCDEFG")
    assert (cup.points()["A"], cup.points()["F"]) == (1, 0)


def test_someone_who_never_sat_down_is_simply_removed(cup_of):
    cup = cup_of()
    cup.withdraw("D")
    assert list(cup.progress.names.values()) == list("ABC")


def test_only_the_latest_round_is_taken_back_and_only_with_no_results(cup_of):
    cup = cup_of()
    cup.play_round()
    cup.pair()
    match = cup.play("A", "B")
    for number, reason in (1, "Only the latest"), (2, "has results"):
        with pytest.raises(ValidationError, match=reason):
            take_back_round(cup.actor, cup.tournament, number)
    delete_match(cup.actor, match)
    take_back_round(cup.actor, cup.tournament, 2)
    assert cup.pair() == ["AB", "CD"]


def test_a_quick_result_is_one_ordinary_match_however_often_it_is_sent(cup_of):
    cup = cup_of()
    cup.pair()
    assert report(cup, 1, "AC", "C") == report(cup, 1, "AC", "C")
    assert report(cup, 1, "BD", None, forfeit=True).forfeit
    assert (Match.objects.count(), cup.points()) == (2, {"C": 1, "B": 0.5, "D": 0.5, "A": 0})
    for names, winner, reason in ("AC", "A", "has a result"), ("BD", "B", "has a result"), ("AC", "B", "not at"):
        with pytest.raises(ValidationError, match=reason):
            report(cup, 1, names, winner)


def test_a_quick_result_goes_to_the_table_that_was_tapped(cup_of):
    cup = cup_of("AB")
    cup.pair()
    cup.pair(leave_unreported=True)
    assert report(cup, 1, "AB", "A").pk == cup.table(1, "AB").match_id
    assert cup.table(2, "AB").match_id is None


@pytest.mark.parametrize("decide", [lambda cup: cup.play("D", "A"), lambda cup: report(cup, 1, "AD", "D")])
def test_a_drawn_knockout_duel_waits_for_a_decider(cup_of, decide):
    cup = cup_of(format="knockout")
    assert cup.pair() == ["AD", "BC"]
    cup.play("B", "C")
    cup.play("A", "D", scores=[1, 1])
    with pytest.raises(ValidationError, match="1 duel has no winner"):
        cup.pair(leave_unreported=True)
    decide(cup)
    assert cup.pair() == ["BD"]
    assert Match.objects.count() == 3


def test_a_corrected_knockout_result_is_flagged_and_redraws_nothing(cup_of, club):
    cup = cup_of(format="knockout")
    match, _ = cup.play_round()
    assert (cup.pair(), cup.progress.conflicts) == (["AB"], [])
    update_match(cup.actor, match, cup.draft("D", "A"))
    assert (cup.tables(2), cup.progress.conflicts) == (["AB"], [(1, club.player("D").pk, club.player("A").pk)])
    take_back_round(cup.actor, cup.tournament, 2)
    assert (cup.pair(), cup.progress.conflicts) == (["BD"], [])


def test_a_knockout_has_walkovers_but_no_late_arrivals(cup_of):
    cup = cup_of(format="knockout")
    cup.pair()
    with pytest.raises(ValidationError, match="bracket is drawn"):
        cup.enter("E")
    cup.withdraw("A")
    cup.play("B", "C")
    assert cup.pair() == ["BD"]


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout"])
@pytest.mark.parametrize("merged", "BEH")
def test_a_tournament_goes_on_after_two_of_its_players_are_merged(cup_of, club, format, merged):
    cup = cup_of("ABCDEFGH", format=format)
    cup.play_round()
    merge_players(club.actor, club.player(merged), club.player("A"))
    assert "".join(cup.tables(1)).count("A") == 2
    seated = "".join(cup.pair())
    assert (seated.count("A"), len(seated)) == (1, len(set(seated)))
    assert len(cup.points()) == 7


def test_members_do_not_run_rounds(cup_of, community, member_with):
    with pytest.raises(PermissionDenied):
        pair_round(Actor.person(community, member_with(Role.MEMBER).pk), cup_of().tournament)

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from arenas.configuring import change_rules
from arenas.pairing.evening import Recent, chances_of_first, seat
from arenas.rulebooks import RuleChange
from ratings.systems import SYSTEMS
from ratings.tonight import Evening

NOTHING = Recent({}, {}, {})


def shape(tables):
    return sorted(sorted(sorted(side) for side in table) for table in tables)


def evening_of(club, names, game=None):
    return Evening(club.community, [club.player(name).pk for name in names], game and club.game(game).pk)


def test_equals_share_a_table():
    assert shape(seat({1: 2, 2: -2, 3: 1.9, 4: -1.8}, 2, 1, NOTHING).tables) == [[[1], [3]], [[2], [4]]]


def test_teams_are_as_even_as_they_can_be():
    strengths = {1: 1.0, 2: 0.5, 3: 0.4, 4: 0.3, 5: 0.1, 6: 0.1}
    assert shape(seat(strengths, 2, 3, NOTHING).tables) == [[[1, 5, 6], [2, 3, 4]]]


def test_partners_change_where_it_costs_little():
    strengths = dict.fromkeys([1, 2, 3, 4], 0.0)
    recent = Recent({}, {frozenset((1, 4)): 1, frozenset((1, 2)): 1}, {})
    assert shape(seat(strengths, 2, 2, recent).tables) == [[[1, 3], [2, 4]]]


@pytest.mark.parametrize(("sides", "team_size"), [(2, 1), (3, 1), (4, 1), (12, 1), (2, 2), (3, 2), (2, 5)])
def test_everyone_plays_or_rests_once(sides, team_size):
    for count in range(2, 16):
        seating = seat({n: n / 7 for n in range(count)}, sides, team_size, NOTHING, seed=count % 2)
        seated = [player for table in seating.tables for side in table for player in side]
        assert sorted(seated + seating.resting) == list(range(count))
        assert all(
            2 <= len(table) <= sides and all(1 <= len(s) <= team_size for s in table) for table in seating.tables
        )
        assert len(seating.resting) < min(sides * team_size, count - 1)


def test_chances_at_a_table_follow_from_the_duels():
    weights = 4, 2, 1, 1
    ahead = [[mine / (mine + theirs) for theirs in weights] for mine in weights]
    assert chances_of_first(ahead) == pytest.approx([0.5, 0.25, 0.125, 0.125])
    assert chances_of_first([[0.5, 1], [0, 0.5]]) == pytest.approx([1, 0], abs=1e-8)


def test_the_chance_is_the_rating_systems_own(club):
    club.play("A", "B")
    sides = [[club.player(name).pk] for name in "AB"]
    assert evening_of(club, "AB").strengths.chances(sides)[0] == pytest.approx(1 / (1 + 10 ** (-32 / 400)))


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_system_favours_the_winner(club, system):
    change_rules(club.actor, club.arena(), RuleChange(system))
    for _ in range(4):
        club.play("A", "B")
        club.play("B", "C")
    chances = evening_of(club, "ABN").strengths.chances([[club.player(name).pk] for name in "ABN"])
    assert chances[0] >= chances[1]
    assert sum(chances) == pytest.approx(1)


def test_a_game_that_few_have_played_falls_back_on_the_main_ratings(club):
    club.play("A", "B", game="Go")
    assert evening_of(club, "ABCD", "Go").strengths.arena.slug == "go"
    assert evening_of(club, "ABCDE", "Go").strengths.arena.slug == "main"


def test_the_next_suggestion_avoids_repeats_and_seats_whoever_rested(club):
    met, rested = set(), set()
    for _ in range(3):
        evening = evening_of(club, "ABCDE")
        seating = evening.suggest()
        rested.update(seating.resting)
        for table in seating.tables:
            names = sorted(evening.names[side[0]] for side in table)
            met.add(tuple(names))
            club.play(*names, at=timezone.now())
    assert (len(met), len(rested)) == (6, 3)


@pytest.mark.parametrize("more", [[], [10**6], range(1000, 1300)])
def test_too_few_too_many_and_unknown_players_are_refused(club, more):
    with pytest.raises(ValidationError, match="players"):
        Evening(club.community, [club.player("A").pk, *more])

"""Faults that other rating sites have had, each with its right result."""

import math
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest
from django.core.exceptions import ValidationError

from arenas.configuring import change_rules
from arenas.drafts import MatchDraft, Seat
from arenas.matches import delete_match, record_match, update_match
from arenas.models import Match
from arenas.rulebooks import RuleChange
from ratings.changes import changes_in
from ratings.models import LedgerEntry
from ratings.settling import rebuild
from ratings.systems.outcomes import Unrated
from tests.club import START, outcome_of


def test_two_newcomers(club):
    club.play("A", "B")
    assert club.elos() == {"A": 1016, "B": 984}
    assert [round(row.rating, 4) for row in club.board().values()] == [63.8977, 1.8990]


def test_deleting_a_players_only_match_takes_them_off_every_board(club):
    first = club.play("A", "B")
    club.play("A", "C")
    delete_match(club.actor, first)
    assert club.elos() == club.elos("azul") == {"A": 1016, "C": 984}


def test_a_backdated_match_is_rated_first(club):
    today = club.play("B", "A", at=START)
    yesterday = club.play("A", "B", at=START - timedelta(days=1))
    entries = LedgerEntry.objects.filter(arena=club.arena(), player=club.player("A")).order_by("id")
    assert [entry.match_id for entry in entries] == [yesterday.pk, today.pk]
    changes = changes_in([yesterday.pk, today.pk])
    assert round(changes[yesterday.pk][0].career.state.elo, 2) == 1016
    assert club.elos()["A"] == 998.53


def test_matches_with_one_time_keep_their_order(club):
    first = club.play("A", "B", at=START)
    club.play("B", "A", at=START)
    assert club.elos()["A"] == 998.53
    update_match(club.actor, first, replace(MatchDraft.of(first), reference="edited"))
    assert club.elos()["A"] == 998.53
    rebuild(club.community.pk)
    assert club.elos()["A"] == 998.53


def test_a_higher_starting_elo_moves_everyone_alike(club):
    for sides in ("AB", "BC", "CAB"):
        club.play(*sides)
    before = club.elos()
    change_rules(club.actor, club.arena(), RuleChange(parameters={"start_elo": 1500}))
    assert club.elos() == pytest.approx({name: elo + 500 for name, elo in before.items()})


@pytest.mark.parametrize(
    ("result", "elos"),
    [
        ({"scores": [0, 0]}, [1000, 1000]),
        ({"scores": [10, 5, 5, 5, 1]}, [1007.31, 999.70, 999.70, 999.70, 993.60]),
        ({"places": [1, 1, 3, 4, 5]}, [1004.80, 1004.80, 1000, 996.80, 993.60]),
        ({"places": [1, 1, 2, 3, 4]}, [1004.80, 1004.80, 1000, 996.80, 993.60]),
        ({"scores": [50, 50], "places": [1, 2]}, [1016, 984]),
        ({"places": [1, None, None]}, [1010.67, 994.67, 994.67]),
        ({"places": [1, None, None], "scores": [1, 5, 9]}, [1010.67, 989.33, 1000]),
        ({"scores": [1.7e308, -1.7e308]}, [1016, 984]),
    ],
)
def test_newcomers_results(club, result, elos):
    names = "ABCDE"[: len(elos)]
    club.play(*names, **result)
    assert club.elos() == dict(zip(names, elos, strict=True))


def test_the_order_of_listing_is_of_no_account(club):
    for scores in set(permutations([10, 5, 1])):
        match = club.play(*map(str, scores), scores=scores)
        assert club.elos() == {"10": 1011.49, "5": 999.18, "1": 989.33}
        delete_match(club.actor, match)


def test_sixty_places_sum_to_zero(club):
    club.play(*map(str, range(60)))
    elos = [row.career.state.elo for row in club.board().values()]
    assert club.elos()["0"] > 1000
    assert sum(elos) == pytest.approx(60_000, abs=1e-9)


def test_low_wins(club):
    club.game("Golf", low_wins=True)
    club.play("A", "B", "C", scores=[-3, 0, 12], game="Golf")
    assert club.elos() == {"A": 1007.11, "B": 1003.56, "C": 989.33}


def test_two_beat_one(club):
    club.play(("A", "B"), "C")
    assert club.elos() == {"A": 1016, "B": 1016, "C": 984}


def test_an_anonymous_seat_is_always_a_newcomer_and_on_no_board(club):
    club.play("A", None)
    club.play("B", None)
    assert club.elos() == {"A": 1016, "B": 1016}


@pytest.mark.parametrize(
    ("results", "field"),
    [
        ([("", None, 0), ("", None, 1)], "results.0.place"),
        ([("", None, 1), ("", None, -1)], "results.1.place"),
        ([("", math.nan, None), ("", 1, None)], "results.0.score"),
        ([("", 1, None), ("", math.inf, None)], "results.1.score"),
        ([("", 10**400, None), ("", 1, None)], "results.0.score"),
        ([("Red", None, 1), ("red", None, 2), ("", None, 3)], "results.1.place"),
        ([("", 7, None), ("", None, None), ("", None, None)], "results.1.score"),
        ([("", None, 1), ("", None, 2), ("", None, None)], "results.2.place"),
        ([], "results"),
    ],
)
def test_nonsense_is_refused_by_field_and_nothing_is_stored(club, results, field):
    seats = [Seat(club.player(f"P{number}").pk, *result) for number, result in enumerate(results)]
    with pytest.raises(ValidationError) as refusal:
        record_match(club.actor, MatchDraft(club.game().pk, START, seats))
    assert list(refusal.value.message_dict) == [field]
    assert not Match.objects.exists()


def test_the_future_is_refused_but_clock_drift_counts_at_once(club):
    with pytest.raises(ValidationError, match="played_at"):
        club.play("A", "B", at=datetime.now(UTC) + timedelta(minutes=10))
    club.play("A", "B", at=datetime.now(UTC) + timedelta(minutes=2))
    assert club.elos() == {"A": 1016, "B": 984}


@pytest.mark.parametrize("year", [2, 999, 1872])
def test_any_past_year_will_do(club, year):
    club.play("B", "A")
    club.play("A", "B", at=datetime(year, 6, 1, tzinfo=UTC))
    assert club.elos()["A"] == 998.53


@pytest.mark.parametrize(
    ("sides", "options", "reason"),
    [
        (["A", "A"], {}, Unrated.SELF_PLAY),
        (["A"], {}, Unrated.SINGLE_SIDE),
        ([("A", "B")], {}, Unrated.SINGLE_SIDE),
        (["A", "B"], {"places": [None, None]}, Unrated.NO_RESULT),
        (["A", "B"], {"friendly": True}, Unrated.FRIENDLY),
    ],
)
def test_an_unrated_match_is_kept_with_its_reason(club, sides, options, reason):
    assert outcome_of(club.play(*sides, **options)) is reason
    assert club.board() == {}

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.core.exceptions import PermissionDenied, ValidationError

from arenas.adjustments import add_adjustment
from arenas.configuring import change_rules, create_arena, delete_arena, update_arena
from arenas.matches import delete_match, record_match
from arenas.models import Match
from arenas.rulebooks import RuleChange, rulebook_of
from arenas.tasks import open_next_seasons
from communities.models import Role
from communities.permissions import Actor
from communities.times import end_of_day, start_of_day
from tests.club import START

NEW_YORK = ZoneInfo("America/New_York")
DAY = timedelta(days=1)


@pytest.fixture
def community(community):
    community.timezone = NEW_YORK.key
    community.save()
    return community


def season(club, first, last=None, rules=None, name="League", **details):
    dates = {"starts_at": start_of_day(first, NEW_YORK), "ends_at": last and end_of_day(last, NEW_YORK)}
    return create_arena(club.actor, "season", rules, name=name, **dates, **details)


def spans(club):
    seasons = club.community.arenas.filter(kind="season").order_by("starts_at")
    return [
        f"{each.starts_at.astimezone(NEW_YORK):%m-%d %H} {each.ends_at.astimezone(NEW_YORK):%m-%d %H}"
        for each in seasons
    ]


@pytest.mark.parametrize(
    ("name", "slug"), [("Game 01", "game-01"), ("Каркассон", "karkasson"), ("Main", "main-2"), ("???", "game")]
)
def test_a_game_comes_with_an_arena_under_a_usable_slug(club, name, slug):
    assert club.game(name).slug == club.game(name).arena.slug == slug


def test_each_kind_has_its_start_and_leagues(club):
    dates = {"starts_at": START, "ends_at": START + DAY}
    club.game()
    for kind in "tournament", "season", "custom":
        create_arena(club.actor, kind, name=kind, **dates)
    first_versions = {arena.kind: rulebook_of(arena).versions[0] for arena in club.community.arenas.all()}
    assert {kind: (each.parameters["start_rating"], each.leagues) for kind, each in first_versions.items()} == {
        "main": (0, ["novice", "amateur", "top"]),
        "game": (900, ["novice", "amateur"]),
        "tournament": (0, []),
        "season": (1000, []),
        "custom": (0, ["novice", "amateur", "top"]),
    }


def test_a_season_includes_the_whole_of_its_last_local_day(club):
    club.play("A", "B", at=datetime(2025, 11, 30, 19, 32, tzinfo=NEW_YORK))
    club.play("C", "D", at=datetime(2025, 12, 1, tzinfo=NEW_YORK))
    season(club, date(2025, 11, 1), date(2025, 11, 30))
    assert list(club.board("league")) == ["A", "B"]


def test_a_custom_arena_chooses_by_game_and_sides_and_follows_a_change(club):
    club.play("A", "B")
    club.play("C", "D", "E")
    club.play("F", "G", game="Go")
    arena = create_arena(club.actor, "custom", name="Duels", games=[club.game().pk], max_sides=2)
    assert set(club.board("duels")) == set("AB")
    update_arena(club.actor, arena, games=[])
    assert set(club.board("duels")) == set("ABFG")


def test_a_tournament_rates_only_what_is_entered_and_leaves_its_matches_behind(club):
    cup = create_arena(club.actor, "tournament", name="Cup", starts_at=START, ends_at=START + DAY)
    club.play("A", "B", tournament_id=cup.tournament.pk)
    club.play("C", "D")
    assert set(club.board("cup")) == set("AB")
    with pytest.raises(ValidationError, match="tournament"):
        club.play("A", "B", tournament_id=cup.tournament.pk, at=START + 2 * DAY)
    delete_arena(club.actor, cup)
    assert Match.objects.filter(tournament=None).count() == 2


def test_only_admins_change_the_matches_of_a_finished_season(club, member_with):
    match = club.play("A", "B")
    season(club, date(2025, 1, 1), date(2025, 1, 31))
    scorer = Actor.person(club.community, member_with(Role.SCORER).pk)
    with pytest.raises(PermissionDenied, match="League is finished"):
        delete_match(scorer, match)
    with pytest.raises(PermissionDenied, match="League is finished"):
        record_match(scorer, club.draft("A", "B"))
    record_match(scorer, club.draft("A", "B", at=START + 60 * DAY))
    delete_match(Actor.person(club.community, member_with(Role.ADMIN).pk), match)
    assert club.board("league") == {}


@pytest.mark.parametrize(
    ("first", "last", "repeat", "expected"),
    [
        (date(2025, 2, 1), None, "monthly", ["02-01 00 02-28 23", "03-01 00 03-31 23", "04-01 00 04-30 23"]),
        (date(2025, 1, 31), None, "monthly", ["01-31 00 02-27 23", "02-28 00 03-30 23", "03-31 00 04-29 23"]),
        (date(2025, 2, 17), date(2025, 3, 31), "quarterly", ["02-17 00 03-31 23", "04-01 00 06-30 23"]),
        (date(2024, 1, 1), date(2024, 12, 31), "yearly", ["01-01 00 12-31 23", "01-01 00 12-31 23"]),
    ],
)
def test_repeating_seasons_follow_each_other_on_the_local_clock(club, first, last, repeat, expected):
    with time_machine.travel(datetime(2025, 4, 10, tzinfo=NEW_YORK)):
        season(club, first, last, repeat=repeat)
        assert open_next_seasons() == len(expected) - 1
        assert open_next_seasons() == 0
    assert spans(club) == expected


@pytest.mark.parametrize(
    ("edit", "name"), [({"repeat": "quarterly"}, "League 2025-03"), ({"name": "Ladder"}, "Ladder 2025-03")]
)
def test_a_series_takes_another_name_only_when_its_latest_season_is_renamed(club, edit, name):
    with time_machine.travel(datetime(2025, 2, 10, tzinfo=NEW_YORK)) as clock:
        season(club, date(2025, 1, 1), repeat="monthly")
        open_next_seasons()
        update_arena(club.actor, club.arena("league-2025-02"), **edit)
        clock.shift(30 * DAY)
        open_next_seasons()
    assert club.community.arenas.latest("id").name == name


def test_the_next_season_keeps_the_rules_and_rates_what_was_played_before_it_opened(club):
    with time_machine.travel(datetime(2025, 2, 10, tzinfo=NEW_YORK)):
        season(club, date(2025, 1, 1), rules=RuleChange("streak_elo", {"base": 30}), repeat="monthly")
        club.play("A", "B", at=datetime(2025, 2, 2, tzinfo=NEW_YORK))
        open_next_seasons()
    assert club.board("league-2025-02")["A"].rating == 1030


@pytest.mark.parametrize(
    ("kind", "details", "field"),
    [
        ("main", {}, "kind"),
        ("season", {"starts_at": START}, "ends_at"),
        ("season", {"starts_at": START, "repeat": "daily"}, "repeat"),
        ("custom", {"starts_at": START, "ends_at": START - DAY}, "ends_at"),
        ("custom", {"min_sides": 4, "max_sides": 3}, "max_sides"),
        ("custom", {"games": [987654]}, "games"),
        ("custom", {"repeat": "monthly"}, "repeat"),
    ],
)
def test_a_senseless_arena_is_refused_by_field(club, kind, details, field):
    with pytest.raises(ValidationError) as refusal:
        create_arena(club.actor, kind, name="Odd", **details)
    assert list(refusal.value.message_dict) == [field]
    assert club.community.arenas.count() == 1


@pytest.mark.parametrize("renamed", [None, 0, 1, 2])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_season_with_a_successor_cannot_repeat_again(club, renamed, repeated):
    seasons = club.community.arenas.filter(kind="season").order_by("starts_at")
    with time_machine.travel(datetime(2025, 3, 10, tzinfo=NEW_YORK)):
        season(club, date(2025, 1, 1), repeat="monthly")
        open_next_seasons()
        if renamed is not None:
            update_arena(club.actor, seasons[renamed], name="Ladder")
        with pytest.raises(ValidationError, match=f"goes on in “{seasons[2].name}”"):
            update_arena(club.actor, seasons[repeated], repeat="monthly")
        assert open_next_seasons() == 0


@pytest.mark.parametrize(("k", "series_left"), [(32, 1), (20, 2)])
def test_a_doubled_series_goes_on_as_one_unless_its_rules_differ(club, k, series_left):
    with time_machine.travel(datetime(2025, 3, 10, tzinfo=NEW_YORK)):
        season(club, date(2025, 1, 1), repeat="monthly")
        change_rules(club.actor, season(club, date(2025, 1, 1), repeat="monthly"), RuleChange(parameters={"k": k}))
        assert open_next_seasons() == 2 * series_left
    assert club.community.arenas.exclude(repeat="").count() == series_left


def test_a_stopped_series_can_go_on_beside_another(club):
    with time_machine.travel(datetime(2025, 2, 10, tzinfo=NEW_YORK)):
        season(club, date(2025, 1, 1), repeat="monthly")
        season(club, date(2025, 1, 1), name="Blitz", repeat="monthly")
        open_next_seasons()
        update_arena(club.actor, club.arena("league-2025-02"), repeat="")
    with time_machine.travel(datetime(2025, 3, 10, tzinfo=NEW_YORK)):
        assert open_next_seasons() == 1
        update_arena(club.actor, club.arena("league-2025-02"), repeat="monthly")
        assert open_next_seasons() == 1


@pytest.mark.parametrize(
    ("name", "repeat", "following"),
    [
        ("Season 2026", "yearly", ["Season 2027", "Season 2028"]),
        ("2026/27 League", "yearly", ["2027/28 League", "2028/29 League"]),
        ("Blitz 2000", "yearly", ["Blitz 2000 2027", "Blitz 2000 2028"]),
        ("League 2026-01", "quarterly", ["League 2026-04", "League 2026-07"]),
    ],
)
def test_the_next_period_replaces_the_one_in_a_series_name(club, name, repeat, following):
    with time_machine.travel(datetime(2028, 2, 1, tzinfo=NEW_YORK)):
        season(club, date(2026, 1, 1), name=name, repeat=repeat)
        open_next_seasons()
    seasons = club.community.arenas.filter(kind="season").order_by("starts_at")
    assert [each.name for each in seasons[1:3]] == following


def test_a_season_cannot_be_shortened_past_an_adjustment(club):
    arena = season(club, date(2025, 1, 1), date(2025, 1, 31))
    add_adjustment(club.actor, arena, club.player("Ada").pk, -50, "Late", START)
    with pytest.raises(ValidationError, match=r"ends_at.*for Ada on 6 January 2025, 14:00 would stop counting"):
        update_arena(club.actor, arena, ends_at=START - DAY)
    update_arena(club.actor, arena, ends_at=START)
    assert club.board("league")["Ada"].rating == 950


def test_an_adjustment_is_checked_against_the_end_as_it_is_now(club):
    arena = season(club, date(2025, 1, 1), date(2025, 1, 31))
    update_arena(club.actor, club.arena("league"), ends_at=START - DAY)
    with pytest.raises(ValidationError, match="after the arena"):
        add_adjustment(club.actor, arena, club.player("Ada").pk, -50, "Late", START)


@pytest.mark.parametrize(("field", "moment"), [("starts_at", START + DAY), ("ends_at", START - DAY)])
def test_a_tournaments_dates_cannot_leave_its_matches_out(club, field, moment):
    cup = create_arena(club.actor, "tournament", name="Cup", starts_at=START - 2 * DAY, ends_at=START + 2 * DAY)
    club.play("A", "B", at=START, tournament_id=cup.tournament.pk)
    with pytest.raises(ValidationError, match=f"{field}.*1 match of this tournament"):
        update_arena(club.actor, cup, **{field: moment})
    update_arena(club.actor, cup, starts_at=START, ends_at=START)
    assert list(club.board("cup")) == ["A", "B"]

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from arenas.configuring import create_arena
from arenas.drafts import MatchDraft
from arenas.merging import merge_games, merge_players
from arenas.models import Match
from communities.models import AuditEntry, Player, Role
from tests.arenas.recording.phone import RECORD, fields_in


def seats():
    return [seat[1:] for seat in MatchDraft.of(Match.objects.latest("id")).seats]


def test_a_plain_post_records_and_leads_to_the_match(phone, club):
    response = phone.client.post(RECORD, phone.sheet("A", "B", score=["71", "64"]))
    assert response.url == f"/c/club/matches/{Match.objects.get().pk}/"
    assert club.elos() == {"A": 1016, "B": 984}


@pytest.mark.parametrize(
    ("typed", "value"), [("-3", -3), ("−3", -3), ("2,5", 2.5), (" .5", 0.5), ("1 200", 1200), ("７", 7), ("0", 0)]
)
def test_scores_are_read_as_keypads_type_them(phone, typed, value):
    phone.record("A", "B", score=[typed, "1"])
    assert seats()[0] == ("", value, None)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, [("", 50, None), ("", 50, None)]),
        ({"tie_break": "on"}, [("", 50, 2), ("", 50, 1)]),
        ({"mode": "places"}, [("", None, 2), ("", None, 1)]),
        ({"mode": "winner"}, [("", None, 1), ("", None, None)]),
        ({"teams": "on"}, [("X", 50, None), ("Y", 50, None)]),
        ({"cooperative": "on"}, [("X", 50, None), ("X", 50, None)]),
    ],
)
def test_only_what_the_mode_and_switches_show_is_stored(phone, fields, expected):
    phone.record("A", "B", score=["50", "50"], place=["2", "1"], won="0", team=["X", "Y"], **fields)
    assert seats() == expected


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        *(({"score": ["1", bad, "3"]}, "results.1.score") for bad in ("NaN", "inf", "1e400", "x", "\0", "1,2,3")),
        *(({"mode": "places", "place": ["1", bad, "3"]}, "results.1.place") for bad in ("0", "-1", "1.5", "9" * 30)),
        ({"score": ["5", "", ""]}, "results.1.score"),
        ({"mode": "places", "teams": "on", "team": ["X", "X", "Y"], "place": ["1", "2", "3"]}, "results.1.place"),
        ({"name": ["N1", "n1 ", "N3"]}, "results.1.player"),
        ({"name": ["N1", "N\0", "N3"]}, "results.1.player"),
        ({"player": ["new", "9" * 18, "new"]}, "results.1.player"),
        ({"player": [], "name": [], "score": []}, "results"),
        ({"player": ["anonymous"] * 1001, "name": [], "score": []}, "results"),
        ({"game_name": "", "game": "9" * 30}, "game"),
        ({"tournament": "x"}, "tournament"),
        *(({"played_at": bad}, "played_at") for bad in ("2999-01-01T10:00", "0001-01-01T00:00", "soon", "\0")),
    ],
)
def test_a_refusal_names_its_field_and_stores_nothing(phone, community, fields, field):
    valid = {"game": "new", "game_name": "Go", "player": ["new"] * 3, "name": ["N1", "N2", "N3"], "score": [3, 2, 1]}
    assert list(phone.send(valid | fields)["errors"]) == [field]
    assert not (Match.objects.exists() or Player.objects.exists() or community.games.exists())
    assert not AuditEntry.objects.exists()


def test_a_comma_that_may_mark_thousands_is_not_taken_for_a_decimal_one_in_english(phone):
    assert list(phone.send(phone.sheet("A", "B", score=["12,500", "900"]))["errors"]) == ["results.0.score"]
    phone.client.post(RECORD, phone.sheet("A", "B", score=["12,500", "900"]), headers={"accept-language": "ru"})
    assert seats()[0] == ("", 12.5, None)


def test_what_was_typed_is_still_there_after_a_refusal_or_another_seat(phone):
    typed = phone.sheet("A", "B", score=["7,5", "oops"], forfeit="on", played_at="2025-03-01T19:30")
    for extra in {}, {"add": "anonymous"}:
        shown = fields_in(phone.client.post(RECORD, typed | extra))
        assert (shown["score"][:2], shown["name"][:2]) == (["7,5", "oops"], ["A", "B"])
        assert (shown["forfeit"], shown["played_at"]) == (["on"], ["2025-03-01T19:30"])
    assert shown["player"][2] == "anonymous"
    assert fields_in(phone.client.post(RECORD, shown | {"remove": "0"}))["score"][0] == "oops"


def test_the_same_submission_twice_is_one_match_but_a_real_rematch_is_another(phone):
    fields = phone.sheet("A", "B", score=[2, 1])
    assert phone.send(fields) == phone.send(fields | {"waited_ms": 5000})
    assert Match.objects.count() == 1
    phone.record("A", "B", score=[2, 1])
    assert Match.objects.count() == 2


def test_a_saved_form_sent_with_other_details_asks_and_then_records_once(phone):
    fields = phone.sheet("A", "B", score=[2, 1])
    phone.send(fields)
    fields["score"] = [1, 2]
    fields["confirmed"] = phone.send(fields)["question"]["token"]
    assert phone.send(fields) == phone.send(fields)
    assert Match.objects.count() == 2


@pytest.mark.parametrize(
    ("fields", "asks"),
    [
        ({"score": [1, 2, 3]}, True),
        ({"mode": "winner", "won": "2"}, True),
        ({"mode": "places", "place": [3, 2, 1]}, True),
        ({"mode": "places", "place": [2, 3, 1]}, False),
        ({"mode": "winner", "won": "0"}, False),
        ({"score": [1, 2, 4]}, False),
        ({"score": [1, 2, 3], "played_at": "2025-01-01T10:00"}, False),
    ],
)
def test_someone_elses_same_result_asks_about_a_rematch(phone, phone_of, fields, asks):
    phone_of(Role.ADMIN).record("A", "B", "C", score=[3, 2, 1])
    sheet = phone.sheet("C", "B", "A", **fields)
    assert ("question" in phone.send(sheet)) is asks
    assert Match.objects.count() == 2 - asks
    phone.send(sheet | {"confirmed": "rematch"})
    assert Match.objects.count() == 2


def test_the_rematch_link_has_already_answered_that_question(phone, club):
    first = club.play("A", "B", scores=[2, 1], at=timezone.now())
    assert "url" in phone.send(phone.sheet("A", "B", score=[2, 1]), f"{RECORD}?rematch={first.pk}")


@pytest.mark.parametrize("names", [["A"], ["A", "B"]])
def test_a_match_that_would_be_unrated_by_oversight_asks_first(phone, names):
    assert phone.record(*names)["question"]["token"] == "unrated"
    assert not Match.objects.exists()
    for on_purpose in {"confirmed": "unrated"}, {"friendly": "on"}, {"cooperative": "on"}:
        assert "url" in phone.record(*names, **on_purpose)


def test_a_typed_name_finds_its_player_and_an_unknown_one_asks(phone, club):
    club.player("Иван")
    fields = phone.sheet(name=["иван ", "Zed"], score=[2, 1])
    fields["confirmed"] = phone.send(fields)["question"]["token"]
    assert Player.objects.count() == 1
    phone.send(fields)
    assert club.elos() == {"Иван": 1016, "Zed": 984}


def test_a_sheet_that_waited_follows_merges_and_keeps_its_time(phone, club):
    fields = phone.sheet("Rob", "B", score=[2, 1], waited_ms=3_600_000)
    merge_players(club.actor, club.player("Rob"), club.player("Robert"))
    merge_games(club.actor, club.game("Azul"), club.game("Go"))
    phone.send(fields)
    assert club.elos("go") == {"Robert": 1016, "B": 984}
    assert abs(Match.objects.get().played_at - (timezone.now() - timedelta(hours=1))) < timedelta(minutes=1)


def test_a_sheet_is_never_saved_for_another_account(phone):
    assert "another account" in phone.record("A", "B", score=[2, 1], author=phone.user.pk + 1)["errors"]["__all__"][0]
    assert not Match.objects.exists()


def test_a_member_records_only_their_own_matches_and_keeps_what_they_typed(phone_of):
    member = phone_of(Role.MEMBER, plays="Me")
    refused = member.client.post(RECORD, member.sheet("A", "B", score=[2, 1]))
    assert (refused.status_code, fields_in(refused)["score"][:2]) == (403, ["2", "1"])
    assert "url" in member.record("A", "Me", score=[2, 1])


@pytest.mark.parametrize(
    "target", ["/c/club/tonight/", "//example.invalid/", "https://example.invalid/", "x", "/a%0Ab"]
)
def test_only_a_local_path_is_returned_to(phone, target):
    url = phone.send(phone.sheet("A", "B", score=[2, 1]), f"{RECORD}?next={target}")["url"]
    assert url == (target if "tonight" in target else f"/c/club/matches/{Match.objects.get().pk}/")


def test_an_evening_in_new_york_counts_in_the_season_that_ends_that_day(phone_of, club, new_york):
    ends = datetime(2025, 11, 30, 23, 59, 59, tzinfo=new_york)
    season = create_arena(club.actor, "season", name="Autumn", starts_at=ends - timedelta(days=60), ends_at=ends)
    admin = phone_of(Role.ADMIN)
    admin.record("A", "B", score=[2, 1], played_at="2025-11-30T19:32")
    assert Match.objects.get().played_at == datetime(2025, 12, 1, 0, 32, tzinfo=UTC)
    assert list(club.board(season.slug)) == ["A", "B"]
    assert "30 November 2025, 19:32" in admin.client.get("/c/club/log/").text


def test_a_time_that_the_clocks_skipped_is_refused(phone, new_york):
    assert (
        "did not exist" in phone.record("A", "B", score=[2, 1], played_at="2025-03-09T02:30")["errors"]["played_at"][0]
    )

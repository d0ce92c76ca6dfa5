"""What the form suggests, finds, prefills and forecasts."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arenas.configuring import create_arena
from arenas.merging import merge_games, merge_players
from arenas.models import Match, Tournament
from arenas.suggestions import suggestions_for
from communities.models import Community, Role
from config.templatetags.hall import signed
from ratings.changes import changes_in
from tests.arenas.recording.phone import RECORD, edit_url
from tests.club import Club


@pytest.fixture
def cup(club):
    now = timezone.now()
    arena = create_arena(club.actor, "tournament", name="Cup", starts_at=now - timedelta(1), ends_at=now + timedelta(1))
    return Tournament.objects.update_or_create(community=club.community, arena=arena, defaults={"game": club.game()})[0]


def search(phone, **query):
    return phone.client.get(f"{RECORD}search/", query).json()


def found(phone, **query):
    return [each["name"] for each in search(phone, **query)["found"]]


def preview(phone, *names, **fields):
    return phone.send(phone.sheet(*names, **fields), f"{RECORD}preview/")


def retire(player):
    player.retired = True
    player.save()


def test_my_table_of_tonight_comes_first_then_the_latest_matches(phone_of, club):
    me, now = phone_of(Role.MEMBER, plays="Me"), timezone.now()
    club.player("Never")
    club.play("Old", "Gone", game="Go")
    club.play("Mate", "Me", game="Chess", at=now - timedelta(hours=2))
    club.play("X", "Y", at=now)
    retire(club.player("Gone"))
    games, _, players = suggestions_for(me.actor)
    assert [each.name for each in games] == ["Chess", "Azul", "Go"]
    assert [each.name for each in players] == ["Me", "Mate", "X", "Y", "Old", "Never"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ИВАН", ["Иван", "Анна Иванова", "Диван"]),
        ("ｆｅｌａ ", ["Fela"]),
        ("Jose\u0301", ["José"]),
        ("a_b", ["a_b"]),
        ("%", []),
        ("\0", []),
        ("x" * 5000, []),
    ],
)
def test_search_folds_any_script_and_has_no_wildcards(phone, club, text, names):
    for name in "Диван", "Анна Иванова", "Иван", "Fela", "José", "a_b", "axb":
        club.player(name)
        club.game(name)
    assert found(phone, players=text) == found(phone, games=text) == names


def test_search_follows_aliases_and_skips_the_retired_and_other_communities(phone, club):
    merge_players(club.actor, club.player("Bob"), club.player("Robert"))
    merge_games(club.actor, club.game("Settlers"), club.game("Catan"))
    retire(club.player("Bobby"))
    Club(Community.objects.create(slug="other", name="Other")).player("Bobo")
    assert (found(phone, players="bob"), found(phone, games="settl")) == (["Robert"], ["Catan"])
    assert [search(phone, players=name)["is_free"] for name in ("bob", "bobby", "bobo")] == [False, False, True]
    assert "retired" in search(phone, players="bobby")["note"]


def test_a_link_prefills_game_players_teams_and_tournament(phone, club, cup):
    stranger = Club(Community.objects.create(slug="other", name="Other")).player("Secret")
    ids = [club.player("A").pk, stranger.pk, club.player("B").pk, "9" * 40]
    fields = phone.open(player=ids, team=["Red", "Red", "Blue", "Blue"], tournament=cup.pk)
    assert (fields["name"][:3], fields["team"][:2], fields["teams"]) == (["A", "B", ""], ["Red", "Blue"], ["on"])
    assert (fields["game"], fields["tournament"]) == ([str(cup.game_id)], [str(cup.pk)])


def test_a_rematch_has_the_same_table_and_no_result_or_time(phone, club):
    fields = phone.open(rematch=club.play(("A", "B"), None, forfeit=True).pk)
    assert (fields["name"][:3], fields["mode"]) == (["A", "B", "Anonymous"], ["places"])
    assert not any([*fields["place"], *fields["played_at"], "forfeit" in fields, "won" in fields])


def test_a_running_tournament_is_offered_for_its_game_and_dates_and_counts_if_ticked(phone, club, cup):
    assert "Count it in Cup" in phone.client.get(RECORD).text
    assert "Cup" in preview(phone)["tournaments"]
    for elsewhere in {"game": club.game("Go").pk}, {"played_at": "2025-01-01T10:00"}:
        assert "Cup" not in preview(phone, **elsewhere)["tournaments"]
    phone.record("A", "B", score=[2, 1], tournament=cup.pk)
    phone.record("C", "D", score=[2, 1])
    assert list(club.board(cup.arena.slug)) == ["A", "B"]


@pytest.mark.parametrize(
    ("mode", "best", "worst"),
    [
        ("scores", {"score": [5, 0, 0]}, {"score": [0, 3, 5]}),
        ("places", {"place": [1, 2, 3]}, {"place": [3, 2, 1]}),
        ("winner", {"won": 0}, {"won": 2}),
    ],
)
def test_the_stakes_are_what_winning_and_losing_then_give(phone, club, mode, best, worst):
    club.play("A", "B", "C")
    table = "A", "B", "C"
    typed = [preview(phone, *table, mode=mode, **result)["stakes"] for result in (best, worst)]
    assert preview(phone, *table, mode=mode)["stakes"][0] == [each[0][0] for each in typed]
    phone.record(*table, mode=mode, **worst)
    (changes,) = changes_in([Match.objects.latest("id").pk]).values()
    assert typed[1] == [[signed(each.entry.change)] for each in changes if each.entry.arena_id == club.arena().pk]


def test_a_preview_knows_newcomers_and_stores_nothing(phone, community):
    fields = {"game": "new", "game_name": "Golf", "low_wins": "on", "player": ["new", "anonymous"], "score": [1, 5]}
    assert phone.send(fields, f"{RECORD}preview/")["stakes"] == [["+64"], []]
    assert not (community.players.exists() or community.games.exists())
    assert "friendly" in preview(phone, "A", "B", friendly="on")["note"]


@pytest.mark.parametrize(
    "fields",
    [
        {"score": ["nan", "\0"]},
        {"played_at": "0001-01-01T00:00"},
        {"played_at": "9999-12-01T00:00"},
        {"teams": "on", "team": ["\0", "x" * 999]},
        {"player": ["1", "1", "9" * 18]},
        {"player": []},
        {"player": ["new"] * 1001},
    ],
)
def test_a_preview_of_nonsense_still_answers(phone, fields):
    assert len(preview(phone, "A", "B", **fields)["stakes"]) == len(fields.get("player", "AB"))


def test_query_counts_do_not_grow_with_the_club_or_the_match(phone, club):
    def count(match):
        with CaptureQueriesContext(connection) as queries:
            for url in RECORD, edit_url(match), "/c/club/log/":
                assert phone.client.get(url).status_code == 200
        return len(queries)

    phone.client.get(RECORD)
    club.game("Go")
    few = count(club.play("A", "B"))
    for number in range(5):
        match = club.play(*(f"P{seat}" for seat in range(10 + number)), game=f"G{number}")
    assert count(match) <= few

import pytest

from arenas.adjustments import add_adjustment
from arenas.matches import record_match
from arenas.merging import merge_games
from arenas.tournaments.organising import create_tournament
from communities import receipts
from communities.founding import update_community
from communities.models import Role
from communities.tokens import create_bot_token
from ratings.anonymising import anonymise_player, mentions_of
from tests.club import START
from tests.ratings.test_anonymising import erase_all, whole_database, with_teams
from tests.tabs import Tab

OTHERS_REASON = "Won the May league; may be revised"


def adjust(club, name, reason):
    return add_adjustment(club.actor, club.arena(), club.player(name).pk, 5, reason)


def listed(player):
    player.refresh_from_db()
    return {mention.text: mention.is_own for mention in mentions_of(player)}


@pytest.fixture
def zebulon(club):
    draft = club.draft(("Zebulon Quux", "A"), ("B", "C"))
    record_match(club.actor, with_teams(draft, "Zebulon's lot", "Zebulon's lot", "Red", "Red"))
    adjust(club, "Zebulon Quux", "Zebulon helped tidy up")
    return club.player("Zebulon Quux")


@pytest.fixture
def page(client, member_with):
    client.force_login(member_with(Role.OWNER))
    return lambda player: Tab(client, f"/c/club/players/{player.pk}/anonymise/")


def test_a_first_name_goes_from_the_players_own_texts(club, zebulon):
    anonymise_player(club.actor, zebulon)
    assert "zebulon" not in whole_database()
    assert zebulon.adjustments.get().reason == f"Anonymous {zebulon.pk} helped tidy up"
    assert zebulon.results.get().team == f"Anonymous {zebulon.pk}'s lot"


def test_someone_elses_text_is_listed_and_left_alone(club):
    theirs = adjust(club, "Bo", OTHERS_REASON)
    adjust(club, "May", "May was late")
    assert listed(club.player("May")) == {"May was late": True, OTHERS_REASON: False}
    anonymise_player(club.actor, club.player("May"))
    theirs.refresh_from_db()
    assert theirs.reason == OTHERS_REASON
    assert club.community.audit_entries.filter(after__reason=OTHERS_REASON).exists()


def test_it_can_be_repeated_though_the_name_is_stored_nowhere(club, zebulon):
    anonymise_player(club.actor, zebulon)
    assert "quux" not in whole_database()
    adjust(club, "B", "Lost QUUX's dice")
    assert listed(zebulon) == {"Lost QUUX's dice": False}
    erase_all(club, zebulon)
    assert "quux" not in whole_database()


def test_titles_lose_the_name_in_their_addresses_and_in_the_log(club, zebulon):
    tournament = create_tournament(club.actor, name="Zebulon Cup", starts_at=START, ends_at=START)
    update_community(club.actor, name="Quux Hall", slug="quux-hall")
    merge_games(club.actor, club.game("Zebulon chess"), club.game("Quuxball"))
    assert listed(zebulon).items() >= {"Zebulon Cup": False, "zebulon-cup": False, "quux-hall": False}.items()
    assert f"anonymous-{zebulon.pk}-cup" in [mention.erased for mention in mentions_of(zebulon)]
    erase_all(club, zebulon)
    assert [part for part in ("zebulon", "quux") if part in whole_database()] == []
    tournament.arena.refresh_from_db()
    assert tournament.arena.slug == f"anonymous-{zebulon.pk}-cup"


def test_a_team_called_like_a_game_does_not_take_the_game_along(club):
    record_match(club.actor, with_teams(club.draft(("Go", "A"), ("B", "C"), game="Go"), "Go", "Go", "Red", "Red"))
    anonymise_player(club.actor, club.player("Go"))
    assert club.community.games.get().name == "Go"


def test_a_relatives_name_in_a_stored_answer_stays(club, zebulon):
    club.player("Mary Quux")
    receipts.once(club.actor, "key", "request", lambda: ["Mary Quux", "Zebulon Quux"])
    name = anonymise_player(club.actor, zebulon).name
    assert receipts.once(club.actor, "key", "request", list) == (["Mary Quux", name], True)


def test_the_page_ticks_the_players_own_and_erases_only_what_is_ticked(club, zebulon, page):
    adjust(club, "B", "Sat in for Zebulon")
    tab = page(zebulon)
    assert tab.answer.text.count("Sat in for Zebulon") == 1
    assert tab.save(confirmation="zebulon quux").answer.url == f"/c/club/players/{zebulon.pk}/edit/"
    assert listed(zebulon) == {"Sat in for Zebulon": False}
    page(zebulon).save(confirmation=zebulon.name, erase=mentions_of(zebulon)[0].key)
    assert "zebulon" not in whole_database()


def test_a_text_written_after_the_page_was_opened_is_shown_next(club, zebulon, page):
    tab = page(zebulon)
    adjust(club, "Zebulon Quux", "Zebulon again")
    assert tab.save(confirmation="Zebulon Quux").answer.url == tab.url
    assert listed(zebulon) == {"Zebulon again": True}


def test_a_nickname_is_searched_for_before_anything_is_erased(club, zebulon, page):
    adjust(club, "Zebulon Quux", "Thanks, Zeb")
    found = page(zebulon).save(confirmation="Zebulon Quux", also="Zeb")
    assert "Thanks, Zeb" in found.answer.text
    assert "zebulon quux" in whole_database()
    found.save(confirmation="Zebulon Quux")
    assert "zeb" not in whole_database()


def test_the_api_lists_the_texts_and_erases_those_asked_for(club, zebulon, client):
    adjust(club, "B", "Sat in for Zebulon")
    url = f"/api/v1/communities/club/players/{zebulon.pk}/anonymise/"
    headers = {"Authorization": f"Bearer {create_bot_token(club.actor, 'Bot', Role.ADMIN)[1]}"}
    assert client.generic("POST", url, headers=headers).json()["mentions_left"] == 1
    (left,) = client.get(url, headers=headers).json()["results"]
    assert (left["text"], left["erased"]) == ("Sat in for Zebulon", f"Sat in for Anonymous {zebulon.pk}")
    assert client.post(url, {"erase": [left["key"]]}, "application/json", headers=headers).json()["mentions_left"] == 0

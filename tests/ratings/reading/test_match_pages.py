import re
from dataclasses import replace
from datetime import timedelta

from arenas.configuring import RuleChange, change_rules
from arenas.drafts import MatchDraft
from arenas.matches import record_match, update_match
from communities.models import Role
from communities.permissions import Actor
from tests.club import START


def test_a_match_shows_sides_in_finishing_order_and_explains_each_change(read, club):
    match = club.play("Bo", "Ada", scores=[-3.5, 71])
    text = read(f"matches/{match.pk}/")
    assert "1 Ada +64 71 2 Bo +2 −3.5" in text
    assert "Ada 0.0 → 63.9 +64 Staked 0.1 and earned 64.0" in text
    assert "Bo 0.0 → 1.9 +2 Beaten, yet up" in text


def test_hidden_elo_is_for_admins_alone(read, client, club, member_with):
    paths = f"matches/{club.play('Ada', 'Bo').pk}/", f"players/{club.player('Ada').pk}/"
    client.force_login(member_with(Role.SCORER))
    assert not any("1016" in read(path) for path in paths)
    client.force_login(member_with(Role.ADMIN))
    assert all("Hidden Elo 1016" in read(path) for path in paths)


def test_an_unrated_match_says_why_and_keeps_its_places(read, club):
    text = read(f"matches/{club.play('Ada', None, 'Ada', scores=[1, 2, 3]).pk}/")
    assert "not rated. One player is on more than one side. 1 Ada 3 2 Anonymous 2 3 Ada 1" in text
    assert "single side" in read(f"matches/{club.play(('Ada', 'Bo')).pk}/")


def test_a_promotion_is_announced(read, club):
    change_rules(club.actor, club.arena(), RuleChange(parameters={"goal_gap": 960}))
    text = read(f"matches/{club.play('Ada', 'Bo').pk}/")
    assert "Ada goes up to the amateur league" in text
    assert "Bo goes up" not in text


def test_members_see_who_recorded_and_changed_it_but_outsiders_see_no_username(read, client, club, member_with):
    scorer, admin = member_with(Role.SCORER, "sam"), member_with(Role.ADMIN, "alex")
    match = record_match(Actor.person(club.community, scorer.pk), club.draft("Ada", "Bo"))
    update_match(Actor.person(club.community, admin.pk), match, replace(MatchDraft.of(match), forfeit=True))
    assert re.search("Recorded by a member .* Changed by a member", read(f"matches/{match.pk}/"))
    client.force_login(member_with())
    assert re.search("Recorded by sam .* Changed by alex", read(f"matches/{match.pk}/"))


def test_only_those_who_may_change_a_match_are_offered_to(read, client, club, member_with):
    path = f"matches/{club.play('Ada', 'Bo').pk}/"
    assert "Rematch" not in read(path)
    client.force_login(member_with())
    assert "Rematch 1 Ada" in read(path)
    client.force_login(member_with(Role.SCORER))
    assert "Rematch Edit Delete" in read(path)


def test_the_feed_filters_by_name_game_and_a_period_that_includes_its_last_day(client, club):
    first = club.play("Ada Lovelace", "Bo", at=START)
    second = club.play("Bo", "Cy", game="Go", at=START + timedelta(days=1))

    def shown(**query):
        return [card.match for card in client.get("/c/club/matches/", query).context["cards"]]

    assert shown() == shown(player="bo") == [second, first]
    assert shown(player="love") == shown(until="2025-01-06") == shown(arena="azul") == [first]
    assert shown(game="go") == shown(player="Bo", other="Cy") == shown(since="2025-01-07") == [second]


def test_the_feed_names_the_filters_in_force(read, club):
    club.play("Ada", "Bo")
    assert "Player: Ada Game: Azul Until: 6 Jan 2025" in read("matches/", player="ad", game="azul", until="2025-01-06")


def test_an_unclear_name_is_asked_about(read, club):
    club.play("Ayrton Senna", "Bruno Senna")
    assert "such as Ayrton Senna, Bruno Senna" in read("matches/", 400, player="senna")
    assert "No player has this name" in read("matches/", 400, player="Prost")


def test_a_large_field_is_cut_short_but_keeps_the_player_asked_for(read, club):
    club.play(*"ABCDEFGHIJ")
    assert re.search(r"6 F \S+ 10 J \S+ and 3 more", read("matches/", player="J"))

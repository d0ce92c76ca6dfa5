import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arenas.matches import update_match
from arenas.models import Match, Tournament
from arenas.tournaments.rounds import take_back_round
from communities.models import Player, Role

FORM = {"name": "Cup", "starts_at": "2026-03-01", "ends_at": "2026-03-01", "format": "swiss", "table_size": 4}


def record_links(response):
    return [
        parse_qs(urlsplit(html.unescape(url)).query) for url in re.findall(r'"(/c/club/record/\?[^"]+)"', response.text)
    ]


def test_the_form_opens_and_edits_a_tournament(admin, club):
    fields = FORM | {"system": "catch_up_elo", "start_level": "on", "game": club.game().pk}
    assert admin.post("/c/club/tournaments/new/", fields).url == "/c/club/t/cup/entrants/"
    tournament = Tournament.objects.get()
    assert (tournament.table_size, tournament.seed_by_rating, tournament.game) == (4, False, club.game())
    assert (tournament.arena.starts_at.hour, tournament.arena.ends_at.hour) == (0, 23)
    assert admin.get("/c/club/t/cup/edit/").context["form"]["start_level"].value()
    refused = admin.post("/c/club/t/cup/edit/", FORM | {"format": "knockout", "name": "Typed"})
    assert "A knockout is for duels" in refused.text
    assert 'value="Typed"' in refused.text
    admin.post("/c/club/t/cup/edit/", FORM | {"name": "Spring Cup", "min_matches": 3})
    tournament = Tournament.objects.get()
    assert (tournament.arena.name, tournament.arena.min_matches, tournament.game) == ("Spring Cup", 3, None)
    assert "Finished" in admin.get("/c/club/tournaments/").text


def test_entrants_are_added_seeded_and_removed(admin, cup_of, club):
    cup = cup_of("AB")
    url = f"{cup.url}entrants/"
    admin.post(url, {"players": [club.player("C").pk], "names": "d\r\n\r\n a \r\nE"})
    admin.post(url, {"withdraw": club.player("E").pk})
    ids = list(cup.progress.names)
    admin.post(url, {"seeded": ids, "seed": [1, 2, 3, 1]})
    assert "".join(cup.progress.names.values()) == "dABC"
    for bad in {"players": "x"}, {"players": 10**30}, {"names": "a\0"}, {"names": "x" * 999}:
        assert re.search("errorlist|notice error", admin.post(url, bad).text)


def test_a_round_links_to_the_filled_in_form_for_those_who_may_record(client, cup_of, club, member_with):
    cup, user = cup_of(), member_with(Role.MEMBER)
    cup.pair()
    Player.objects.filter(name="D").update(user=user)
    client.force_login(user)
    response = client.get(f"{cup.url}rounds/1/")
    assert record_links(response) == [
        {
            "game": [str(club.game().pk)],
            "player": [str(club.player(name).pk) for name in "BD"],
            "tournament": [str(cup.tournament.pk)],
            "next": [f"{cup.url}rounds/1/#table-2"],
        }
    ]
    assert 'name="result"' not in response.text
    assert client.post(f"{cup.url}entrants/", {"names": "E"}).status_code == 403


def test_results_take_one_tap_and_stale_taps_are_explained(admin, cup_of, club):
    cup = cup_of()
    for _ in range(2):
        assert admin.post(f"{cup.url}rounds/1/pair/").url == f"{cup.url}rounds/1/"
    assert "2 tables have no result" in admin.post(f"{cup.url}rounds/2/pair/", follow=True).text
    stale = cup.table(1, "AC").id
    take_back_round(cup.actor, cup.tournament, 1)
    assert admin.post(f"{cup.url}rounds/1/take-back/").url == cup.url
    cup.pair()
    report, table = f"{cup.url}rounds/1/report/", cup.table(1, "AC").id
    assert "taken back" in admin.post(report, {"result": f"{stale} draw"}, follow=True).text
    assert "not at this table" in admin.post(report, {"result": f"{table} x"}, follow=True).text
    admin.post(report, {"forfeit": f"{table} {club.player('C').pk}"})
    assert (cup.points()["C"], Match.objects.get().forfeit) == (1, True)


def test_a_round_points_out_a_match_that_fits_no_table(admin, cup_of):
    cup = cup_of()
    cup.play_round()
    assert "to no table" not in admin.get(f"{cup.url}rounds/1/").text
    cup.play("A", "D")
    assert "1 match of this tournament belongs to no table" in admin.get(f"{cup.url}rounds/1/").text


def test_a_knockout_shows_its_bracket_and_a_conflict(admin, cup_of):
    cup = cup_of(format="knockout")
    match, _ = cup.play_round()
    cup.pair()
    update_match(cup.actor, match, cup.draft("D", "A"))
    text = admin.get(cup.url).text
    assert "Semi-finals: the result now says that D won, but A went through." in text
    assert [stage["title"] for stage in admin.get(cup.url).context["bracket"]] == ["Semi-finals", "Final"]


@pytest.mark.parametrize("format", ["free", "swiss", "round_robin", "knockout"])
def test_pages_keep_names_as_text_and_take_as_many_queries_for_any_size(admin, cup_of, format):
    def queries(cup, rounds):
        for _ in range(rounds if format != "free" else 0):
            cup.pair()
            progress = cup.progress
            for table in progress.latest.awaited:
                cup.play(*(progress.names[each] for each in table.sitting.players))
        cup.play("<i>0", "<i>guest")
        with CaptureQueriesContext(connection) as captured:
            for path in "", "entrants/", "projector/", *(["rounds/1/"] if format != "free" else []):
                response = admin.get(cup.url + path)
                assert response.status_code == 200
                assert "<i>" not in response.text
        return len(captured)

    small, large = (cup_of([f"<i>{n}" for n in range(count)], format=format, name="<i>") for count in (3, 9))
    assert queries(small, 2) == queries(large, 3)


def test_tonights_tables_stay_as_they_are_while_results_come_in(admin, club):
    ids = [club.player(name).pk for name in "ABCDEFGHI"]
    asked = {"player": ids, "sides": 2, "team_size": 2, "game": club.game().pk, "shuffle": 0}
    kept = admin.get("/c/club/tonight/", asked).url
    first, second = record_links(admin.get(kept))
    assert (first["team"], first["next"]) == (["Team 1", "Team 1", "Team 2", "Team 2"], [kept])
    names = [Player.objects.get(pk=each).name for each in first["player"]]
    club.play(tuple(names[:2]), tuple(names[2:]), at=timezone.now())
    later = admin.get(kept)
    assert record_links(later) == [second]
    assert "Recorded" in later.text
    assert len(later.context["resting"]) == 1


@pytest.mark.parametrize("bad", [{"seating": "1-1"}, {"seating": "x"}, {"player": "\0"}, {"sides": 99}, {"q": "\0"}])
def test_tonight_survives_a_mangled_address(admin, club, bad):
    asked = {"player": [club.player(name).pk for name in "AB"], "sides": 2, "team_size": 1, "shuffle": 0}
    assert admin.get("/c/club/tonight/", asked | bad, follow=True).status_code == 200

"""The forms save what was typed, all of it and nothing else."""

import re
from datetime import UTC, datetime, timedelta

import time_machine

from arenas.models import Game, Tournament
from arenas.tournaments.entrants import seed_players
from arenas.tournaments.organising import update_tournament
from communities.models import Player
from tests.tabs import Tab

NEW = "/c/club/tournaments/new/"
TONIGHT = "/c/club/tonight/"


def seeds(cup):
    return "".join(cup.progress.names.values())


def test_an_old_tab_saves_only_what_was_changed_in_it(admin, cup_of, club):
    cup = cup_of()
    tab = Tab(admin, f"{cup.url}edit/")
    changes = {"format": "round_robin", "planned_rounds": 2, "seed_by_rating": False, "game_id": club.game("Go").pk}
    update_tournament(cup.actor, cup.tournament, name="Open", start_level=True, **changes)
    assert tab.save(min_matches=3).answer.url == cup.url
    saved = cup.progress.tournament
    assert {name: getattr(saved, name) for name in changes} == changes
    assert (saved.arena.name, saved.arena.min_matches) == ("Open", 3)
    assert admin.get(f"{cup.url}edit/").context["form"]["start_level"].value()


def test_an_old_tab_asks_before_it_replaces_someone_elses_change(admin, cup_of):
    cup = cup_of()
    tab = Tab(admin, f"{cup.url}edit/")
    update_tournament(cup.actor, cup.tournament, planned_rounds=5)
    asked = tab.save(planned_rounds=3)
    assert "Someone changed this to “5”" in asked.answer.text
    assert cup.progress.tournament.planned_rounds == 5
    asked.save()
    assert cup.progress.tournament.planned_rounds == 3


def test_a_new_tournament_keeps_the_day_that_its_form_showed(admin):
    with time_machine.travel(datetime(2026, 3, 6, 23, 59, tzinfo=UTC)) as clock:
        tab = Tab(admin, NEW)
        clock.shift(timedelta(minutes=2))
        tab.save(name="Cup")
    assert Tournament.objects.get().arena.starts_at.day == 6


def test_a_game_is_added_from_the_form_but_not_by_a_refused_one(admin, club):
    refused = Tab(admin, NEW).save(name="Cup", new_game="Golf", low_wins="on", ends_at="2020-01-01")
    assert not Game.objects.exists()
    refused.save(ends_at="2999-01-01")
    game = Tournament.objects.get().game
    assert (game.name, game.low_wins) == ("Golf", True)
    azul = club.game()
    assert "highest score wins" in Tab(admin, "/c/club/t/cup/edit/").save(new_game="azul", low_wins="on").answer.text
    Tab(admin, "/c/club/t/cup/edit/").save(new_game="azul")
    assert Tournament.objects.get().game == azul


def test_pairing_from_the_entrants_page_saves_its_seeds_and_names(admin, cup_of, club):
    cup = cup_of(format="knockout")
    ids, ticked = list(cup.progress.names), club.player("E").pk
    typed = {"seeded": ids, "seed": [1, 2, 3, 1], "players": ticked, "names": "F", "pair": ""}
    assert admin.post(f"{cup.url}entrants/", typed).url == f"{cup.url}rounds/1/"
    assert (seeds(cup), cup.tables(1)[0]) == ("DABCEF", "D")


def test_a_refusal_keeps_the_typed_seeds_on_the_page(admin, cup_of):
    cup = cup_of()
    refused = Tab(admin, f"{cup.url}entrants/").save(seed=[1, 2, 3, 1], names="x" * 999)
    assert seeds(cup) == "ABCD"
    refused.save(names="E")
    assert seeds(cup) == "DABCE"


def test_untouched_seeds_undo_nobodys_and_go_on_following_the_ratings(admin, cup_of, club):
    cup = cup_of()
    tab = Tab(admin, f"{cup.url}entrants/")
    tab.save(names="E")
    assert cup.progress.tournament.seed_by_rating
    shown = list(cup.progress.names)
    seed_players(cup.actor, cup.tournament, [club.player("C").pk])
    admin.post(f"{cup.url}entrants/", {"seeded": shown, "seed": [1, 2, 3, 4, 5], "save_seeds": ""})
    assert seeds(cup) == "CABDE"


def test_seeds_from_an_old_tab_ask_before_they_replace_others(admin, cup_of, club):
    cup = cup_of()
    tab = Tab(admin, f"{cup.url}entrants/")
    seed_players(cup.actor, cup.tournament, [club.player("C").pk])
    cup.withdraw("B")
    asked = tab.save(seed=[1, 2, 3, 1])
    assert "Someone changed the seeds" in asked.answer.text
    assert seeds(cup) == "CAD"
    asked.save(names="")
    assert seeds(cup) == "DAC"


def test_a_newcomer_is_added_and_seated_at_tonights_tables(admin, club):
    typed = {"player": club.player("A").pk, "newcomers": "Zoe\r\n a \r\n", "sides": 2, "team_size": 1, "shuffle": 0}
    assert "errorlist" in admin.post(TONIGHT, typed | {"newcomers": "Max\r\n" + "x" * 999}).text
    [table] = admin.post(TONIGHT, typed, follow=True).context["tables"]
    assert sorted(re.findall(r">(\w+)<", str(table["sides"]))) == ["A", "Zoe"]
    assert Player.objects.count() == 2


def test_tonights_tables_are_of_the_size_that_the_club_plays(admin, club):
    def offered():
        form = admin.get(TONIGHT).context["form"]
        return form["sides"].value(), form["team_size"].value()

    assert offered() == (2, 1)
    for sides in "ABCD", "ABCD", "AB":
        club.play(*sides)
    assert offered() == (4, 1)
    for _ in range(3):
        club.play(("A", "B"), ("C", "D"))
    assert offered() == (2, 2)


def test_a_members_own_table_is_listed_first(client, cup_of, club, member_with):
    cup, user = cup_of(), member_with()
    cup.pair()
    Player.objects.filter(name="D").update(user=user)
    client.force_login(user)
    a, b, c, d = cup.progress.names
    tonight = f"{TONIGHT}?player={a}&player={b}&player={c}&player={d}&sides=2&team_size=1&seating={a}-{b}_{c}-{d}"
    for url in f"{cup.url}rounds/1/", tonight:
        assert re.findall(r">Table (\d)<", client.get(url).text) == ["2", "1"]


def test_the_form_refuses_dates_that_leave_out_a_match(admin, cup_of, club):
    cup = cup_of()
    cup.play("A", "B")
    refused = Tab(admin, f"{cup.url}edit/").save(starts_at="2999-01-01", ends_at="2999-01-01")
    assert "would stop counting" in refused.answer.context["form"].errors["starts_at"][0]
    assert len(club.board("cup")) == 2


def test_lists_are_in_dictionary_order(admin, cup_of, club):
    cup = cup_of([], format="free")
    cup.play("Zorv", "Élvo", places=[1, 1])
    club.game("Écarté"), club.game("Go")
    for url in cup.url, f"{cup.url}entrants/", TONIGHT:
        assert re.findall("Zorv|Élvo", admin.get(url).text) == ["Élvo", "Zorv"]
    assert re.findall(">(Écarté|Go)<", admin.get(NEW).text) == ["Écarté", "Go"]

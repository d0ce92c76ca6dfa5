from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from arenas.adjustments import add_adjustment
from arenas.configuring import change_rules, create_arena, update_arena
from arenas.drafts import MatchDraft
from arenas.games import update_game
from arenas.importing.undoing import undo_import
from arenas.matches import update_match
from arenas.merging import merge_players
from arenas.models import Adjustment
from arenas.rulebooks import RuleChange, rulebook_of
from arenas.seasons import open_next_seasons
from communities.founding import update_community
from communities.models import Role
from communities.permissions import Actor
from communities.players import player_named, update_player
from ratings.anonymising import anonymise_player
from ratings.verification import first_difference
from tests.club import START, Club
from tests.events.cup import Cup
from tests.imports.helpers import archive_of, bring, counts, names, other_club, results, sample, standings
from tests.imports.test_again import later_export

FILE = "date,game,winner,loser\n2024-01-01,Azul,Cy,Ada\n2024-01-02,Go,Di,Cy\n"


def test_undoing_leaves_the_community_as_it_was_and_others_alone(club):
    club.play("Ada", "Mira")
    before, other = standings(club.community), other_club()
    bring(club.community, FILE, sample("bgstats_export.json"))
    bring(other, FILE)
    undo_import(club.actor, club.community.imports.get())
    assert (standings(club.community), names(club.community)) == (before, ["Ada", "Mira"])
    assert not club.community.player_aliases.exists()
    assert other.matches.count() == 2
    assert list(
        club.community.audit_entries.filter(subject="import").values_list("verb", flat=True).order_by("id")
    ) == [
        "imported",
        "undone",
    ]


def test_players_and_games_in_use_stay(club):
    bring(club.community, FILE)
    club.play("Di", "Bo", game="Go")
    undo_import(club.actor, club.community.imports.get())
    assert (names(club.community), results(club.community)) == (["Bo", "Di"], ["Di > Bo"])
    assert club.elos("go") == {"Di": 1016, "Bo": 984}


def test_the_file_can_be_imported_again_and_gets_new_ids(club):
    bring(club.community, FILE)
    highest = club.community.matches.latest("id")
    club.community.matches.earliest("id").delete()
    undo_import(club.actor, club.community.imports.get())
    assert counts(bring(club.community, FILE), "added") == (2,)
    assert club.community.matches.earliest("id").pk > highest.pk


def test_undoing_does_not_undo_anonymising(club):
    bring(club.community, FILE)
    anonymise_player(club.actor, club.player("Cy"))
    undo_import(club.actor, club.community.imports.get())
    bring(club.community, FILE)
    assert "Cy" not in names(club.community)


def test_only_an_admin_undoes_and_only_once(club):
    bring(club.community, FILE)
    batch = club.community.imports.get()
    with pytest.raises(PermissionDenied):
        undo_import(Actor(club.community, Role.SCORER), batch)
    undo_import(club.actor, batch)
    with pytest.raises(ValidationError):
        undo_import(club.actor, batch)


def undo(club, which="latest"):
    undo_import(club.actor, getattr(club.community.imports.filter(state="done"), which)("id"))
    club.community.refresh_from_db()
    assert first_difference(club.community) is None


def k_of(arena):
    return rulebook_of(arena).versions[-1].parameters["k"]


@pytest.fixture
def archive(db):
    home = Club(other_club("home"))
    update_community(home.actor, name="Home", description="On Fridays", timezone="Europe/Berlin")
    home.play("Ada", "Bo")
    home.play("Cy", "Di", game="Go")
    update_game(home.actor, home.game("Azul"), name="Tiles")
    update_player(home.actor, home.player("Ada"), external_id="home:1", retired=True)
    change_rules(home.actor, home.arena(), RuleChange(parameters={"k": 40}))
    add_adjustment(home.actor, home.arena(), home.player("Bo").pk, 5, "From home")
    for name in "Duels", "Races":
        create_arena(home.actor, "custom", name=name)
    create_arena(home.actor, "season", name="Year", starts_at=START, repeat="yearly")
    Cup(home, "EFGH").play_round()
    return archive_of(home.community)


@pytest.fixture(params=["this release", "1.0.0"])
def restored(request, club, archive):
    assert not bring(club.community, archive)["errors"]
    if request.param == "1.0.0":
        forget_changes(club)
    return club


def forget_changes(club):
    """Leaves what release 1.0.0 stored of an import."""
    batch = club.community.imports.get()
    club.community.audit_entries.filter(id__in=batch.created.pop("changes", ())).delete()
    batch.created.pop("game_aliases", None)
    batch.save()


def slugs(club):
    return set(club.community.arenas.values_list("slug", flat=True))


def test_later_rules_and_adjustments_stay_with_their_arenas_and_players(restored):
    club = restored
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 55}))
    change_rules(club.actor, club.arena("go"), RuleChange(parameters={"k": 12}))
    add_adjustment(club.actor, club.arena("duels"), club.player("Cy").pk, -10, "Late")
    undo(club)
    assert (k_of(club.arena()), k_of(club.arena("go"))) == (55, 12)
    assert list(Adjustment.objects.filter(arena__community=club.community).values_list("reason")) == [("Late",)]
    assert (slugs(club), names(club.community), results(club.community)) == ({"main", "go", "duels"}, ["Cy"], [])


def test_an_adjustment_that_was_never_logged_stays_too(restored):
    Adjustment.objects.create(arena=restored.arena("races"), player=restored.player("Di"), amount=1, reason="Admin")
    undo(restored)
    assert (slugs(restored), list(restored.board("races"))) == ({"main", "races"}, ["Di"])


def test_edited_arenas_games_and_players_stay(restored):
    club = restored
    update_arena(club.actor, club.arena("races"), min_matches=3)
    update_game(club.actor, club.game("Go"), name="Baduk")
    update_player(club.actor, club.player("Di"), name="Diana")
    merge_players(club.actor, club.player("Robert"), club.player("Bo"))
    undo(club)
    assert (slugs(club), names(club.community)) == ({"main", "races", "go"}, ["Bo", "Diana"])
    assert [player_named(club.community, name).name for name in ("Di", "Robert")] == ["Diana", "Bo"]
    assert k_of(club.arena()) == 32


def test_a_tournament_that_has_gone_on_stays_whole(restored):
    cup = restored.community.tournaments.get()
    restored.play("E", "H", at=START + timedelta(days=1), tournament_id=cup.pk)
    undo(restored)
    assert (cup.matches.count(), restored.community.matches.count(), cup.entrants.count()) == (3, 3, 4)
    assert not cup.rounds.get().tables.filter(match=None).exists()


def test_seasons_that_followed_an_archives_by_themselves_go_with_it(restored):
    create_arena(restored.actor, "season", name="Ours", starts_at=START, repeat="yearly")
    assert open_next_seasons()
    ours = {slug for slug in slugs(restored) if slug.startswith("ours")}
    undo(restored)
    assert (slugs(restored), len(ours) > 1) == ({"main", *ours}, True)


def test_a_corrected_match_stays_and_is_not_doubled_by_its_file(club):
    bring(club.community, FILE)
    match = club.community.matches.earliest("id")
    update_match(club.actor, match, replace(MatchDraft.of(match), played_at=START))
    undo(club)
    assert results(club.community) == ["Cy > Ada"]
    assert counts(bring(club.community, FILE), "added") == (1,)


def test_settings_and_players_that_an_archive_changed_are_put_back(club, archive):
    founder = update_player(club.actor, club.player("ada"), external_id="here:1")
    bring(club.community, archive)
    club.community.refresh_from_db()
    assert (club.community.timezone, club.player("Ada").retired) == ("Europe/Berlin", True)
    update_community(club.actor, description="Ours now")
    undo(club)
    founder.refresh_from_db()
    assert (club.community.timezone, club.community.description) == ("UTC", "Ours now")
    assert (founder.name, founder.external_id, founder.retired) == ("ada", "here:1", False)


def test_the_time_zone_before_an_import_of_the_first_release_is_taken_from_the_log(club, archive):
    update_community(club.actor, timezone="Asia/Tokyo")
    bring(club.community, archive)
    forget_changes(club)
    undo(club)
    assert club.community.timezone == "Asia/Tokyo"


def test_an_archive_can_come_again_after_an_undo_that_left_someone_anonymised(club):
    home = Club(other_club("home"))
    home.play("Ada", "Bo")
    anonymise_player(home.actor, home.player("Bo"))
    bring(club.community, archive_of(home.community))
    undo(club)
    assert counts(bring(club.community, archive_of(home.community)), "added") == (1,)


def test_a_match_that_a_later_import_updated_goes_with_that_import(club):
    bring(club.community, sample("bgstats_export.json"))
    bring(club.community, later_export())
    undo(club, "earliest")
    assert (len(results(club.community)), results(club.community)[0]) == (2, "Kofi 38.5 > Mira 58")
    undo(club)
    assert results(club.community) == []


def test_the_page_names_what_will_stay_and_what_cannot_be_put_back(restored, client, member_with):
    club, batch = restored, restored.community.imports.get()
    client.force_login(member_with(Role.ADMIN))
    url = f"/c/club/import/{batch.pk}/undo/"
    before = client.get(url).text
    assert ("so kept" in before, "The 4 matches" in before) == (False, True)
    assert ("stays Europe/Berlin" in before) == ("changes" not in batch.created)
    match = club.community.matches.earliest("id")
    update_match(club.actor, match, replace(MatchDraft.of(match), friendly=True))
    update_arena(club.actor, club.arena("races"), min_matches=3)
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 55}))
    after = client.get(url).text
    assert "The 3 matches" in after
    kept = after.partition("so kept")[2]
    assert [words in kept for words in ("main arena", "Races", f"/matches/{match.pk}/", "Duels")] == [True] * 3 + [
        False
    ]

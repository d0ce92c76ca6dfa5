import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from arenas.importing.undoing import undo_import
from communities.models import Role
from communities.permissions import Actor
from ratings.anonymising import anonymise_player
from tests.imports.helpers import bring, counts, names, other_club, results, sample, standings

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

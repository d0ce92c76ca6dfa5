import json
from datetime import timedelta

import pytest
from django.apps import apps

from arenas.adjustments import add_adjustment
from arenas.archives.sections import SECTIONS
from arenas.configuring import change_rules, create_arena
from arenas.games import update_game
from arenas.importing.undoing import undo_import
from arenas.matches import delete_match
from arenas.merging import merge_players
from arenas.rulebooks import RuleChange
from arenas.tournaments.rounds import pair_round
from communities.models import Role
from communities.players import update_player
from communities.tokens import create_bot_token
from ratings.anonymising import anonymise_player
from tests.club import START, Club
from tests.events.cup import Cup
from tests.imports.helpers import archive_of, bring, counts, names, other_club, sample, standings

LEFT_BEHIND = {
    "accounts and credentials": "User User_groups User_user_permissions Membership Claim Invitation"
    " Invitation_trusted ShareLink Token Token_barred_from Receipt AuditEntry",
    "in the archive's head": "Community",
    "the story of imports": "Import ImportFile",
    "addresses on this site": "GameRedirect",
}


@pytest.fixture
def rich_club(club):
    """Something in every section."""
    actor = club.actor
    bring(club.community, sample("bgstats_export.json"))
    delete_match(actor, club.community.matches.earliest("id"))
    for winner, loser in ("Rob", "Ada"), ("Ada", "Robert"), ("Ada", "Mira"):
        club.play(winner, loser, at=START)
    merge_players(actor, club.player("Rob"), club.player("Robert"))
    anonymise_player(actor, club.player("Noor"))
    update_player(actor, club.player("Kofi"), retired=True)
    update_game(actor, club.game("Hearts"), name="Black Lady")
    later = START + timedelta(days=30)
    change_rules(actor, club.arena(), RuleChange(parameters={"k": 50}, effective_from=later))
    create_arena(actor, "custom", RuleChange("levels"), name="Duels", games=[club.game().pk], max_sides=2)
    create_arena(actor, "season", name="Winter", starts_at=START, ends_at=later, repeat="monthly")
    add_adjustment(actor, club.arena(), club.player("Ada").pk, 25, "Carried over", START)
    cup = Cup(club, "ABC", format="swiss")
    pair_round(actor, cup.tournament)
    seated = max((table.chairs.all() for table in cup.tournament.rounds.get().tables.all()), key=len)
    cup.play(*(chair.player.name for chair in seated))
    return club


def renumbered(community):
    """The archive with each id replaced by its row's position."""
    archive, positions = json.loads(archive_of(community)), {}
    for section in SECTIONS:
        positions[section.model] = {row.pop("id", None): number for number, row in enumerate(archive[section.name])}
        for field in section.fields:
            for row in archive[section.name] if field.is_relation else ():
                row[field.name] = positions[field.related_model].get(row.get(field.name))
    return archive | {"community": archive["community"] | {"slug": ""}}


def test_no_model_is_forgotten():
    models = {model for app in ("communities", "arenas") for model in apps.get_app_config(app).get_models(True)}
    missing = {model.__name__ for model in models - {section.model for section in SECTIONS}}
    assert missing == set(" ".join(LEFT_BEHIND.values()).split())


def test_an_archive_restores_everything_and_can_be_undone(rich_club):
    home, other = rich_club.community, other_club()
    blank = renumbered(other)
    assert all(renumbered(home)[section.name] for section in SECTIONS)
    assert any(table["match"] is not None for table in renumbered(home)["tables"])
    assert not bring(other, archive_of(home))["errors"]
    assert renumbered(other) == renumbered(home)
    assert standings(other) == standings(home)

    assert counts(bring(other, sample("bgstats_export.json")), "added", "new_players") == (0, 0)
    assert counts(bring(other, archive_of(home)), "added") == (0,)

    undo_import(Club(other).actor, other.imports.get())
    left = {name for name, rows in renumbered(other).items() if rows and not blank[name]}
    assert left == {"players", "player_aliases"}
    assert list(other.players.values_list("anonymised", flat=True)) == [True]
    assert standings(other) == standings(other_club("blank"))


def test_an_archive_holds_no_accounts_or_credentials(club, member_with):
    user = member_with(Role.ADMIN, "secretive")
    player = club.player("Ada")
    player.user = user
    player.save()
    token = create_bot_token(club.actor, "Bot", Role.ADMIN)[0]
    archive = archive_of(club.community)
    assert not [word for word in ("secretive", '"user"', token.digest, "password") if word in archive]


def test_players_who_are_there_already_are_the_same_players(club):
    club.play("Ada", "Bo")
    other = Club(other_club())
    founder = other.player("ada")
    bring(other.community, archive_of(club.community))
    assert (names(other.community), other.player("Ada")) == (["Ada", "Bo"], founder)


def test_a_community_with_a_history_takes_only_the_matches(club):
    club.play("Ada", "Bo")
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 50}))
    other = Club(other_club())
    other.play("Cy", "Di")
    summary = bring(other.community, archive_of(club.community))
    assert other.elos() == {"Ada": 1016, "Cy": 1016, "Bo": 984, "Di": 984}
    assert "Only its matches" in summary["remarks"][0]["message"]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda archive: archive.update(version=2), "another version"),
        (lambda archive: archive["results"][0].update(player=10**9), "nothing with this id"),
        (lambda archive: archive["results"][0].update(score=float("nan")), "finite"),
        (lambda archive: archive["matches"][0].update(played_at="2999-01-01T00:00:00Z"), "future"),
        (lambda archive: archive["players"][0].update(user=1), "damaged"),
        (lambda archive: archive["players"][0].update(name="bo"), "contradicts itself"),
        (lambda archive: archive["rule_versions"][0]["parameters"].update(d=0), "damaged"),
        (lambda archive: archive["arenas"][1].update(slug="elsewhere"), "damaged"),
    ],
)
def test_an_edited_archive_that_makes_no_sense_is_refused_whole(club, spoil, words):
    club.play("Ada", "Bo")
    archive, other = json.loads(archive_of(club.community)), other_club()
    spoil(archive)
    (error,) = bring(other, json.dumps(archive))["errors"]
    assert words in error["message"]
    assert (names(other), other.imports.count(), other.arenas.get().versions.count()) == ([], 0, 1)

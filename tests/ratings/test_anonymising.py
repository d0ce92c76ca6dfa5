import json
from dataclasses import replace

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from arenas.adjustments import add_adjustment, delete_adjustment
from arenas.configuring import create_arena
from arenas.matches import delete_match, record_match
from arenas.merging import merge_players
from communities import receipts
from communities.claims import link_player
from communities.invitations import create_share_link
from communities.models import Community, PlayerAlias, Role
from communities.permissions import Actor
from communities.players import create_player, find_or_create_player, update_player
from communities.tokens import create_bot_token
from ratings.anonymising import anonymise_player, titles_naming
from ratings.models import Job
from ratings.verification import first_difference
from tests.club import Club

HANDLES = "зинаида", "zinny", "zee", "steam:777"


def whole_database():
    """Accounts aside, which belong to the site."""
    models = [model for model in apps.get_models() if model._meta.label != "communities.User"]
    rows = [list(model._base_manager.values_list()) for model in models]
    return json.dumps(rows, default=str, ensure_ascii=False).casefold()


def with_teams(draft, *labels):
    return replace(draft, seats=[seat._replace(team=label) for seat, label in zip(draft.seats, labels, strict=True)])


@pytest.fixture
def zinaida(club):
    """Her names are in every kind of text that a community keeps."""
    actor, main = club.actor, club.arena()
    player = update_player(actor, create_player(actor, "Zinny", "steam:777"), name="Зинаида")
    club.play("Zee", "A", reference="zee-vs-a")
    merge_players(actor, club.player("Zee"), player)
    draft = club.draft(("Зинаида", "A"), ("B", "C"))
    record_match(actor, with_teams(draft, "TeamZinny", "TeamZinny", "Not ЗИНАИДА", "Not ЗИНАИДА"))
    delete_match(actor, club.play("Зинаида", "B", reference="Zinny again"))
    add_adjustment(actor, main, club.player("A").pk, -5, "Rude to Зинаида")
    delete_adjustment(actor, add_adjustment(actor, main, player.pk, 5, "For zinny"))
    create_share_link(actor, "Zinny’s family")
    create_bot_token(actor, "Zinny’s bot", Role.SCORER)
    create_player(Actor(club.community, Role.SCORER, bot="Zinny’s bot"), "D")
    receipts.once(actor, "key", "request", lambda: {"player": {"name": "Зинаида", "external_id": "steam:777"}})
    Job.objects.create(community=club.community, arguments={"names": ["Zee"]}, result={"said": "Зинаида is new"})
    return player


def test_no_name_or_outside_id_is_left_anywhere_and_no_rating_changes(club, zinaida):
    before = {row.player_id: row.career.state for row in club.board().values()}
    assert all(handle in whole_database() for handle in HANDLES)
    anonymise_player(club.actor, zinaida)
    assert [handle for handle in HANDLES if handle in whole_database()] == []
    assert {row.player_id: row.career.state for row in club.board().values()} == before
    assert first_difference(club.community) is None


def test_two_teams_named_after_the_player_stay_two_teams(club, zinaida):
    record_match(club.actor, with_teams(club.draft(("A", "B"), ("C", "D")), "Zinny", "Zinny", "Zee", "Zee"))
    anonymise_player(club.actor, zinaida)
    assert first_difference(club.community) is None


@pytest.mark.parametrize("handle", [{"name": "ЗИНАИДА"}, {"name": "Zee"}, {"name": "New", "external_id": "steam:777"}])
def test_an_old_handle_leads_to_the_anonymised_player(club, zinaida, handle):
    anonymise_player(club.actor, zinaida)
    assert find_or_create_player(club.actor, **handle) == (zinaida, False)


def test_the_digests_work_on_another_site(club, zinaida, settings):
    anonymise_player(club.actor, zinaida)
    settings.SECRET_KEY = "another site"
    elsewhere = Club(Community.objects.create(slug="moved", name="Moved"))
    moved = elsewhere.player("Anonymous 1")
    for alias in zinaida.aliases.filter(kind=PlayerAlias.Kind.DIGEST):
        PlayerAlias.objects.create(community=elsewhere.community, player=moved, kind=alias.kind, key=alias.key)
    assert find_or_create_player(elsewhere.actor, "Зинаида") == (moved, False)


def test_a_newcomer_of_the_same_name_is_someone_else(club, zinaida):
    anonymise_player(club.actor, zinaida)
    assert create_player(club.actor, "Зинаида") != zinaida
    assert find_or_create_player(club.actor, "Zinny", "steam:888")[1]


def test_an_outside_id_seen_later_is_not_stored_either(club):
    player = anonymise_player(club.actor, club.player("Zinny"))
    assert find_or_create_player(club.actor, "Zinny", "steam:777") == (player, False)
    assert find_or_create_player(club.actor, external_id="steam:777") == (player, False)
    assert "steam:777" not in whole_database()


def test_the_account_leaves_and_is_no_longer_named_as_a_recorder(club, member_with):
    user = member_with(Role.SCORER)
    player = link_player(club.actor, club.player("Zinny"), user.pk)
    match = record_match(Actor.person(club.community, user.pk), club.draft("Zinny", "A"))
    anonymise_player(club.actor, player)
    match.refresh_from_db()
    entries = club.community.audit_entries
    assert match.recorded_by is None
    assert not (user.memberships.exists() or user.players.exists() or entries.filter(user=user).exists())
    assert not entries.filter(before__user_id=user.pk).exists()


def test_an_owner_who_is_anonymised_keeps_the_community(club, member_with):
    owner = member_with(Role.OWNER)
    anonymise_player(club.actor, link_player(club.actor, club.player("Zinny"), owner.pk))
    assert owner.memberships.get().role == Role.OWNER


def test_a_namesake_and_another_community_keep_the_name(club):
    create_player(club.actor, "Lev", "1")
    club.play("Lev", "A", reference="Lev wins")
    other = Club(Community.objects.create(slug="other", name="Other"))
    other.play("A", "B", reference="Lev (2) watched")
    anonymise_player(club.actor, create_player(club.actor, "Lev", "2"))
    assert club.community.matches.get().reference == "Lev wins"
    assert other.community.matches.get().reference == "Lev (2) watched"


def test_titles_are_pointed_out_and_left_to_an_admin(club):
    create_arena(club.actor, "custom", name="May Cup")
    assert titles_naming(club.player("May")) == ["May Cup"]


def test_an_anonymised_player_cannot_be_named_again(club):
    player = anonymise_player(club.actor, club.player("Zinny"))
    with pytest.raises(ValidationError):
        update_player(club.actor, player, name="Zinny")
    with pytest.raises(ValidationError):
        merge_players(club.actor, player, club.player("A"))

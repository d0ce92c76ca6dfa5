import json
from dataclasses import replace

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from arenas.adjustments import add_adjustment, delete_adjustment
from arenas.matches import delete_match, record_match
from arenas.merging import merge_players
from arenas.models.imports import ImportFile
from arenas.readers.records import Options
from arenas.undo import undo
from communities import receipts
from communities.claims import claim_player, link_player, unlink_player
from communities.invitations import create_share_link
from communities.members import remove_member
from communities.models import Community, Role
from communities.permissions import Actor
from communities.players import create_player, find_or_create_player, update_player
from communities.tokens import create_bot_token
from ratings.anonymising import anonymise_player, mentions_of
from ratings.downloads import download
from ratings.imports import Importer
from ratings.models import Job
from ratings.uploads import upload
from ratings.verification import first_difference
from tests.club import Club

HANDLES = "зинаида", "zinny", "zee", "steam:777"


def whole_database():
    """Accounts aside, which belong to the site."""
    models = [model for model in apps.get_models() if model._meta.label != "communities.User"]
    rows = [list(model._base_manager.values_list()) for model in models]
    return json.dumps(rows, default=str, ensure_ascii=False).casefold()


def import_file(club, text, name="results.csv"):
    assert Importer(club.actor, [(name, text.encode())], Options()).commit()


def erase_all(club, player):
    return anonymise_player(club.actor, player, [mention.key for mention in mentions_of(player)])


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
    erase_all(club, zinaida)
    assert [handle for handle in HANDLES if handle in whole_database()] == []
    assert {row.player_id: row.career.state for row in club.board().values()} == before
    assert first_difference(club.community) is None


def test_two_teams_named_after_the_player_stay_two_teams(club, zinaida):
    draft = with_teams(club.draft(("A", "B"), ("C", "D")), "Zinny", "Zinny", "Zee", "Zee")
    record_match(club.actor, draft)
    deleted = record_match(club.actor, draft)
    elos = club.elos()
    delete_match(club.actor, deleted)
    deletion = club.community.audit_entries.latest("id")
    erase_all(club, zinaida)
    assert first_difference(club.community) is None
    deletion.refresh_from_db()
    undo(club.actor, deletion)
    assert sorted(club.elos().values()) == sorted(elos.values())


def test_an_old_file_brings_back_neither_the_name_nor_its_matches(club):
    rows = "match,date,game,player,place\nZinny-1,2025-01-01,Azul,Zinny,1\nZinny-1,2025-01-01,Azul,Bo,2\n"
    import_file(club, rows)
    upload(club.actor, [SimpleUploadedFile("zinny.csv", rows.encode())], Options())
    player = anonymise_player(club.actor, club.player("Zinny"))
    assert not ImportFile.objects.exists()
    assert "zinny" not in whole_database()
    import_file(club, rows + "m2,2025-01-02,Azul,ZINNY,1\nm2,2025-01-02,Azul,Bo,2\n")
    assert {name: row.career.matches for name, row in club.board().items()} == {player.name: 2, "Bo": 2}
    assert not club.community.player_aliases.filter(key__contains="zinny").exists()


@pytest.mark.parametrize("handle", [{"name": "ЗИНАИДА"}, {"name": "Zee"}, {"name": "New", "external_id": "steam:777"}])
def test_an_old_handle_leads_to_the_anonymised_player(club, zinaida, handle):
    anonymise_player(club.actor, zinaida)
    assert find_or_create_player(club.actor, **handle) == (zinaida, False)


def test_the_digests_survive_an_archive_moved_to_another_site(club, zinaida, settings):
    name = anonymise_player(club.actor, zinaida).name
    archive = download(club.actor, "archive", club.arena(), "csv", address="").getvalue().decode()
    settings.SECRET_KEY = "another site"
    elsewhere = Club(Community.objects.create(slug="moved", name="Moved"))
    import_file(elsewhere, archive, "archive.json")
    assert find_or_create_player(elsewhere.actor, "Зинаида") == (elsewhere.player(name), False)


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


def test_someone_who_left_before_asking_is_no_longer_named_either(club, member_with, client):
    user = member_with(Role.ADMIN, "zin1984")
    person = Actor.person(club.community, user.pk)
    claim_player(person, club.player("Zinny"))
    match = record_match(person, club.draft("Zinny", "A"))
    create_bot_token(person, "Scoreboard", Role.SCORER)
    remove_member(person, user.memberships.get())
    client.force_login(member_with(Role.OWNER))
    pages = "/c/club/log/", f"/c/club/matches/{match.pk}/"
    assert all("zin1984" in client.get(url).text for url in pages)
    anonymise_player(club.actor, club.player("Zinny"))
    assert [url for url in pages if "zin1984" in client.get(url).text] == []


def test_an_account_that_claimed_the_player_in_error_keeps_its_name_on_what_it_recorded(club, member_with):
    user = member_with(Role.ADMIN)
    person = Actor.person(club.community, user.pk)
    claim_player(person, club.player("Zinny"))
    unlink_player(person, club.player("Zinny"))
    record_match(person, club.draft("A", "B"))
    remove_member(person, user.memberships.get())
    anonymise_player(club.actor, club.player("Zinny"))
    assert club.community.matches.get().recorded_by == user
    assert not club.community.audit_entries.filter(verb__endswith="claimed", user=user).exists()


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


def test_an_anonymised_player_cannot_be_named_again(club):
    player = anonymise_player(club.actor, club.player("Zinny"))
    with pytest.raises(ValidationError):
        update_player(club.actor, player, name="Zinny")
    with pytest.raises(ValidationError):
        merge_players(club.actor, player, club.player("A"))

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from communities.claims import (
    approve_claim,
    claim_player,
    join_as_new_player,
    link_player,
    reject_claim,
    unlink_player,
    waiting_claims,
)
from communities.invitations import accept_invitation, create_invitation, revoke_invitation
from communities.models import Role, User
from communities.permissions import Actor


@pytest.fixture
def person(community, member_with):
    return lambda name, role=Role.MEMBER: Actor.person(community, member_with(role, name).pk)


def test_a_claim_waits_for_an_admin_whose_approval_ends_its_rivals(club, person):
    ada, rival = person("ada"), person("rival")
    claim = claim_player(ada, club.player("Ada"))
    claim_player(rival, club.player("Ada"))
    assert club.player("Ada").user is None
    with pytest.raises(PermissionDenied):
        approve_claim(ada, claim)
    approve_claim(club.actor, claim)
    assert club.player("Ada").user_id == ada.user_id
    assert not waiting_claims(club.community).exists()


def test_a_second_claim_replaces_the_first_and_a_rejected_one_links_nobody(club, person):
    ada = person("ada")
    claim_player(ada, club.player("Bo"))
    claim = claim_player(ada, club.player("Ada"))
    assert club.community.claims.get().player.name == "Ada"
    with pytest.raises(PermissionDenied):
        reject_claim(person("other"), claim)
    reject_claim(club.actor, claim)
    assert not waiting_claims(club.community).exists()
    assert club.player("Ada").user is None


def test_an_admin_and_a_newcomer_need_no_approval(club, person):
    admin, newcomer = person("olga", Role.ADMIN), person("new")
    assert claim_player(admin, club.player("Olga")) is None
    assert club.player("Olga").user_id == admin.user_id
    assert join_as_new_player(newcomer, "New").user_id == newcomer.user_id


def test_one_account_has_one_player_and_one_player_one_account(club, person):
    ada = person("ada")
    join_as_new_player(ada, "Ada")
    with pytest.raises(ValidationError, match="already plays as Ada"):
        join_as_new_player(ada, "Ada again")
    with pytest.raises(ValidationError, match="cannot be claimed"):
        claim_player(person("olga", Role.ADMIN), club.player("Ada"))
    assert club.community.players.count() == 1


def test_only_a_member_is_linked(club):
    with pytest.raises(ValidationError, match="not a member"):
        link_player(club.actor, club.player("Ada"), User.objects.create_user("stranger").pk)


def test_a_trusting_invitation_allows_one_pick_until_it_is_revoked(club):
    invitation = create_invitation(club.actor, skips_approval=True)
    ada, bo = users = [User.objects.create_user(name) for name in ("ada", "bo")]
    for user in users:
        accept_invitation(user, invitation)
    assert claim_player(Actor.person(club.community, ada.pk), club.player("Ada")) is None
    unlink_player(club.actor, club.player("Ada"))
    assert claim_player(Actor.person(club.community, ada.pk), club.player("Ada")) is not None
    revoke_invitation(club.actor, invitation)
    assert claim_player(Actor.person(club.community, bo.pk), club.player("Bo")) is not None

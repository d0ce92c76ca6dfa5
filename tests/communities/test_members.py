import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from arenas.matches import record_match
from communities.claims import link_player
from communities.invitations import create_invitation
from communities.members import delete_account, hand_over, remove_member, set_role
from communities.models import Role, User
from communities.permissions import Actor


@pytest.fixture
def cast(community, member_with):
    """An actor and a membership for each role."""
    users = {role: member_with(role) for role in Role}
    return {role: (Actor.person(community, user.pk), user.memberships.get()) for role, user in users.items()}


def roles(community):
    return dict(community.memberships.values_list("user__username", "role"))


def test_an_admin_neither_makes_nor_unmakes_an_owner(cast):
    admin, own_membership = cast[Role.ADMIN]
    for attempt in (
        lambda: set_role(admin, own_membership, Role.OWNER),
        lambda: set_role(admin, cast[Role.OWNER][1], Role.MEMBER),
        lambda: remove_member(admin, cast[Role.OWNER][1]),
        lambda: create_invitation(admin, Role.OWNER),
    ):
        with pytest.raises(ValidationError):
            attempt()
    with pytest.raises(PermissionDenied):
        hand_over(admin, own_membership)


def test_handing_over_leaves_the_former_owner_an_admin(cast, community):
    hand_over(cast[Role.OWNER][0], cast[Role.MEMBER][1])
    assert roles(community) == {"member": Role.OWNER, "scorer": Role.SCORER, "admin": Role.ADMIN, "owner": Role.ADMIN}


def test_anyone_but_the_owner_may_leave_and_only_admins_remove_others(cast, community):
    with pytest.raises(PermissionDenied):
        remove_member(cast[Role.SCORER][0], cast[Role.MEMBER][1])
    with pytest.raises(ValidationError, match="hand the community over"):
        remove_member(*cast[Role.OWNER])
    remove_member(*cast[Role.MEMBER])
    remove_member(cast[Role.ADMIN][0], cast[Role.SCORER][1])
    assert roles(community).keys() == {"admin", "owner"}


def test_a_demoted_admin_has_no_link_to_come_back_by(cast, community):
    (owner, _), (admin, membership) = cast[Role.OWNER], cast[Role.ADMIN]
    create_invitation(admin, Role.SCORER)
    create_invitation(owner, Role.ADMIN)
    harmless = create_invitation(owner)
    set_role(owner, membership, Role.MEMBER)
    assert list(community.invitations.all()) == [harmless]


def test_deleting_an_account_keeps_its_player_and_matches(cast, club):
    actor, membership = cast[Role.MEMBER]
    link_player(club.actor, club.player("A"), actor.user_id)
    record_match(actor, club.draft("A", "B"))
    delete_account(membership.user)
    assert not User.objects.filter(username="member").exists()
    assert club.player("A").user is None
    assert club.elos() == {"A": 1016, "B": 984}


def test_an_owners_account_is_not_deleted(cast, community):
    with pytest.raises(ValidationError, match="The Club"):
        delete_account(cast[Role.OWNER][1].user)
    assert roles(community)["owner"] == Role.OWNER

import io
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import Client

from arenas.adjustments import add_adjustment
from arenas.merging import merge_players
from arenas.models import Adjustment
from communities.founding import delete_community, update_community
from communities.invitations import (
    accept_invitation,
    create_invitation,
    create_share_link,
    revoke_invitation,
    revoke_share_link,
)
from communities.members import delete_account, hand_over, remove_member, set_role
from communities.models import Community, Membership, Player, Role, User
from communities.models.invitations import Invitation
from communities.models.tokens import Token
from communities.tokens import create_bot_token, create_personal_token, revoke_token
from config.models import Revocation
from ratings.anonymising import anonymise_player, mentions_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


@pytest.fixture
def back_up(tmp_path):
    """`restore = back_up()`. Calling that restores the backup, and returns what the command said."""

    def save(name="site.gz"):
        def restore(*options):
            call_command("restore", tmp_path / name, "--replace", *options, stdout=(said := io.StringIO()))
            return said.getvalue()

        call_command("backup", tmp_path / name)
        return restore

    return save


def as_if_upgraded():
    """With only the notes that the upgrade from 1.0.0 would make now."""
    Revocation.objects.all().delete()
    import_module("config.migrations.0003_earlier_revocations").note_revocations(apps, connection.schema_editor())


def roles():
    return dict(Membership.objects.values_list("user__username", "role"))


def names():
    return set(Player.objects.values_list("name", flat=True))


def reasons():
    return list(Adjustment.objects.order_by("id").values_list("reason", flat=True))


@pytest.mark.parametrize("is_upgraded", [False, True], ids=["noted", "found in the audit log of 1.0.0"])
def test_what_was_revoked_or_erased_stays_so(club, operator, member_with, back_up, client, is_upgraded):
    club.play("Zebulon", "Bo")
    update_community(operator, is_public=True)
    owner, member, admin = member_with(Role.OWNER), member_with(), member_with(Role.ADMIN)
    (token, secret), (_, other_secret) = (create_bot_token(operator, name, Role.SCORER) for name in "AB")
    link, invitation = create_share_link(operator, "Hall"), create_invitation(operator)
    restore = back_up()

    revoke_token(token, owner.pk)
    revoke_share_link(operator, link)
    revoke_invitation(operator, invitation)
    remove_member(operator, member.memberships.get())
    set_role(operator, admin.memberships.get(), Role.SCORER)
    anonymise_player(operator, club.player("Zebulon"))
    update_community(operator, is_public=False)
    if is_upgraded:
        as_if_upgraded()

    for _ in range(2):
        said = restore()
        statuses = [
            client.get("/api/v1/me/", HTTP_AUTHORIZATION=f"Bearer {each}").status_code
            for each in (secret, other_secret)
        ]
        assert statuses == [401, 200]
        for url in "/c/club/", link.get_absolute_url(), invitation.get_absolute_url():
            assert client.get(url).status_code == 404
        assert roles() == {"owner": Role.OWNER, "admin": Role.SCORER}
        assert "Zebulon" not in names()
        assert "revoked API tokens: 1" in said
    call_command("verify")


@pytest.mark.parametrize("is_upgraded", [False, True], ids=["noted", "changed under 1.0.0"])
def test_accounts_keep_their_present_passwords_sessions_and_tokens(member_with, back_up, is_upgraded):
    ada, gone, lost_phone = member_with(username="ada"), member_with(username="gone"), Client()
    ada.set_password("leaked")
    ada.save()
    token, _ = create_personal_token(ada.pk, "Phone", Role.MEMBER)
    lost_phone.force_login(member_with(username="bo"))
    session = lost_phone.cookies["sessionid"].value
    if is_upgraded:
        as_if_upgraded()
    restore = back_up()

    ada.set_password("safe")
    ada.save()
    revoke_token(token, ada.pk)
    delete_account(gone)
    lost_phone.logout()
    if is_upgraded:
        as_if_upgraded()

    assert "new password, address or rights: 1;" in restore()
    assert User.objects.get(username="ada").check_password("safe")
    assert set(User.objects.values_list("username", flat=True)) == {"ada", "bo"}
    assert not Token.objects.exists()
    lost_phone.cookies["sessionid"] = session
    assert lost_phone.get("/account/").status_code == 302


def test_a_one_time_invitation_stays_used(operator, back_up):
    invitation = create_invitation(operator, Role.ADMIN)
    restore = back_up()
    accept_invitation(User.objects.create_user("ada"), invitation)
    restore()
    assert not Invitation.objects.usable().exists()


@pytest.mark.parametrize("heir_is_in_backup", [True, False])
def test_an_owner_who_handed_over_and_left_does_not_return(operator, member_with, back_up, heir_is_in_backup):
    owner = member_with(Role.OWNER)
    member_with()
    heir = member_with(username="heir") if heir_is_in_backup else None
    restore = back_up()
    hand_over(operator, (heir or member_with(username="heir")).memberships.get())
    remove_member(operator, owner.memberships.get())
    said = restore()
    assert roles() == {"member": Role.MEMBER} | ({"heir": Role.OWNER} if heir_is_in_backup else {})
    assert ("owner_link club" in said) != heir_is_in_backup


def test_the_texts_that_the_admin_erased_or_kept_stay_as_chosen(club, operator, back_up):
    club.play("May", "Bo")
    for reason in "Won the May league", "Helped May move":
        add_adjustment(operator, club.arena(), club.player("Bo").pk, 5, reason)
    restore = back_up()
    may = club.player("May")
    anonymise_player(operator, may, [each.key for each in mentions_of(may) if "move" in each.text])
    chosen = reasons()
    restore()
    assert reasons() == chosen == ["Won the May league", f"Helped Anonymous {may.pk} move"]


def test_texts_that_the_first_release_left_when_anonymising_are_left_again(club, operator, back_up):
    club.play("May Quux", "Bo")
    update_community(operator, name="May Club")
    restore = back_up()
    player = anonymise_player(operator, club.player("May Quux"))
    player.aliases.filter(kind="part_digest").delete()  # it kept none
    restore()
    assert "May Quux" not in names()
    assert Community.objects.get().name == "May Club"


def test_a_nickname_that_was_erased_stays_erased(club, operator, back_up):
    club.play("Zebulon", "Bo")
    add_adjustment(operator, club.arena(), club.player("Zebulon").pk, 5, "Well done, Sparky")
    restore = back_up()
    player = anonymise_player(operator, club.player("Zebulon"), also="Sparky")
    restore()
    assert reasons() == [f"Well done, Anonymous {player.pk}"]


def test_texts_about_a_player_who_was_merged_into_a_later_one_stay_erased(club, operator, back_up):
    club.play("Zebulon", "Bo")
    add_adjustment(operator, club.arena(), club.player("Bo").pk, 5, "Helped Zebulon")
    restore = back_up()
    club.play("Quux", "Bo")
    player = merge_players(operator, club.player("Zebulon"), club.player("Quux"))
    anonymise_player(operator, player, [each.key for each in mentions_of(player)])
    restore()
    assert reasons()[0].startswith("Helped Anonymous")


def test_a_player_who_was_merged_and_then_anonymised_is_nameless_in_both_halves(club, operator, back_up):
    club.play("Zebulon", "Bo")
    club.play("Zeb Quux", "Bo")
    restore = back_up()
    anonymise_player(operator, merge_players(operator, club.player("Zeb Quux"), club.player("Zebulon")))
    restore()
    assert {name.split()[0] for name in names()} == {"Anonymous", "Bo"}


def test_a_deleted_community_comes_back_with_its_members_but_not_what_it_had_erased(
    club, operator, member_with, back_up
):
    club.play("Zebulon", "Bo")
    member_with(Role.OWNER)
    restore = back_up()
    anonymise_player(operator, club.player("Zebulon"))
    delete_community(operator)
    assert "are back: club" in restore()
    assert roles() == {"owner": Role.OWNER}
    assert "Zebulon" not in names()


def test_going_back_and_forward_again_loses_nobody(member_with, back_up):
    ada = member_with(username="ada")
    restore_old = back_up("old.gz")
    member_with(username="later")
    ada.set_password("newer")
    ada.save()
    restore_new = back_up("new.gz")
    restore_old()
    restore_new()
    assert roles().keys() == {"ada", "later"}
    assert User.objects.get(username="ada").check_password("newer")


def test_another_sites_revocations_touch_nothing(community, operator, member_with, back_up):
    member = member_with()
    restore = back_up()
    community.created_at = community.created_at.replace(year=2001)  # as if it only shared the ids
    community.save()
    remove_member(operator, member.memberships.get())
    restore()
    assert roles() == {"member": Role.MEMBER}


def test_the_operator_can_ask_for_all_of_it_back(operator, member_with, back_up):
    member = member_with()
    restore = back_up()
    remove_member(operator, member.memberships.get())
    restore("--revive")
    assert roles() == {"member": Role.MEMBER}


def test_an_empty_site_says_what_it_cannot_know(operator, back_up):
    restore = back_up()
    assert "cannot know" not in restore()
    delete_community(operator)
    assert "cannot know what was revoked" in restore()

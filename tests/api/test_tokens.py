import re
from io import StringIO

import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError, call_command
from django.urls import reverse

from communities.members import remove_member, set_role
from communities.models import Community, Membership, Role
from communities.models.tokens import Token
from communities.permissions import Actor
from communities.tokens import create_bot_token, create_personal_token, revoke_token
from tests.api.client import Api, answer

PAGE = "/c/club/tokens/"


def secret_on(response):
    return re.search(r"lh_[0-9a-f]{40}", response.text)[0]


def role_of(api):
    return answer(api.get(""))["role"]


@pytest.mark.parametrize(
    ("role", "statuses"), [("member", (200, 403, 403)), ("scorer", (200, 201, 403)), ("admin", (200, 201, 201))]
)
def test_the_command_prints_a_token_of_that_role_and_nothing_else(community, duel, role, statuses):
    out = StringIO()
    call_command("create_token", "club", "--role", role, stdout=out)
    assert re.fullmatch(r"lh_\w+\n", out.getvalue())
    api = Api(community, out.getvalue().strip())
    responses = api.get("matches/"), api.post("matches/", duel()), api.post("arenas/", {"name": "A", "kind": "custom"})
    assert tuple(response.status_code for response in responses) == statuses
    assert api.delete("").status_code == 403


def test_the_command_names_a_missing_community(db):
    with pytest.raises(CommandError, match="nowhere"):
        call_command("create_token", "nowhere", "--role", "admin")


def test_a_token_is_shown_once_and_stored_hashed(client, community, member_with):
    client.force_login(member_with(Role.SCORER))
    made = client.post(PAGE, {"name": "Phone", "role": Role.SCORER.value})
    secret = secret_on(made)
    assert "no-store" in made["Cache-Control"]
    assert role_of(Api(community, secret)) == "scorer"
    listing = client.get(PAGE).text
    assert "Phone" in listing
    assert secret[8:] not in listing + str([*Token.objects.values(), dict(client.session)])


def test_a_revoked_token_stops_at_once_even_on_a_public_community(client, community, member_with):
    Community.objects.update(is_public=True)
    client.force_login(member_with())
    api = Api(community, secret_on(client.post(PAGE, {"name": "Phone", "role": Role.MEMBER.value})))
    client.post(reverse("token-revoke", args=["club", Token.objects.get().pk]))
    assert answer(api.get("players/"), 401)["code"] == "not_authenticated"


def test_the_form_offers_no_role_above_ones_own_and_no_bot_to_a_scorer(client, member_with):
    client.force_login(member_with(Role.SCORER))
    client.post(PAGE, {"name": "Too strong", "role": Role.ADMIN.value})
    client.post(PAGE, {"name": "Mine", "role": Role.SCORER.value, "acts_as": "bot"})
    assert list(Token.objects.values_list("name", "is_bot")) == [("Mine", False)]


def test_a_bot_cannot_be_an_owner(client, member_with):
    client.force_login(member_with(Role.OWNER))
    refused = client.post(PAGE, {"name": "Bot", "role": Role.OWNER.value, "acts_as": "bot"})
    assert list(refused.context["form"].errors) == ["role"]
    assert not Token.objects.exists()


@pytest.mark.parametrize("is_bot", [False, True])
def test_a_token_is_never_stronger_than_its_owner_is_now(community, operator, member_with, is_bot):
    user = member_with(Role.ADMIN)
    if is_bot:
        api = Api(community, create_bot_token(Actor.person(community, user.pk), "Bot", Role.ADMIN)[1])
    else:
        api = Api.person(community, user)
    assert role_of(api) == "admin"
    set_role(operator, user.memberships.get(), Role.SCORER)
    assert role_of(api) == "scorer"
    remove_member(operator, user.memberships.get())
    assert api.get("").status_code == (401 if is_bot else 404)


def test_a_token_is_never_stronger_than_it_was_made(community, member_with):
    assert role_of(Api.person(community, member_with(Role.OWNER), Role.MEMBER)) == "member"


def test_a_deactivated_account_has_no_working_token(community, member_with):
    user = member_with()
    api = Api.person(community, user)
    user.is_active = False
    user.save()
    assert api.get("").status_code == 401


def test_a_personal_token_works_in_one_community_or_in_all(client, community, member_with):
    user, other = member_with(), Community.objects.create(slug="other", name="Other")
    Membership.objects.create(community=other, user=user, role=Role.ADMIN)
    client.force_login(user)
    here = secret_on(client.post(PAGE, {"name": "Here", "role": Role.MEMBER.value}))
    everywhere = secret_on(client.post(reverse("account-tokens"), {"name": "All", "role": Role.OWNER.value}))
    assert Api(other, here).get("").status_code == 404
    assert (role_of(Api(community, everywhere)), role_of(Api(other, everywhere))) == ("member", "admin")
    caller = {"name": "Here", "bot": False, "username": "member", "community": "club", "highest_role": "member"}
    assert answer(Api(other, here).get("/api/v1/me/")) == caller


def test_admins_see_and_revoke_bots_but_not_other_peoples_tokens(client, community, operator, member_with):
    scorer = member_with(Role.SCORER)
    bot, _ = create_bot_token(operator, "Chat bot", Role.MEMBER)
    personal, _ = create_personal_token(scorer.pk, "Her phone", Role.SCORER, community)
    with pytest.raises(PermissionDenied):
        revoke_token(bot, scorer.pk)
    client.force_login(member_with(Role.ADMIN))
    assert [token.name for token in client.get(PAGE).context["tokens"]] == ["Chat bot"]
    assert client.post(reverse("token-revoke", args=["club", personal.pk])).status_code == 404
    assert client.post(reverse("account-token-revoke", args=[personal.pk])).status_code == 404
    client.post(reverse("token-revoke", args=["club", bot.pk]))
    assert list(Token.objects.all()) == [personal]
    assert [entry.verb for entry in community.audit_entries.filter(subject="token").order_by("id")] == [
        "created",
        "revoked",
    ]


def test_a_session_is_no_token(client, member_with):
    client.force_login(member_with(Role.ADMIN))
    assert client.get("/api/v1/communities/club/players/").status_code == 401

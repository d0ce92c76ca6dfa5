from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.urls import reverse

from arenas.configuring import create_arena
from arenas.matches import update_match
from arenas.models import Arena, Match
from communities.founding import update_community
from communities.models import AuditEntry, Community, Membership, Player, Role, User
from tests.club import START, Club
from tests.tabs import Tab


def match_form(club, rows, **fields):
    form = {
        "community": club.community.pk,
        "game": club.game().pk,
        "played_at_0": f"{START:%Y-%m-%d}",
        "played_at_1": f"{START:%H:%M:%S}",
        "results-TOTAL_FORMS": len(rows),
        "results-INITIAL_FORMS": sum("id" in row for row in rows),
    }
    return form | {f"results-{n}-{key}": value for n, row in enumerate(rows) for key, value in row.items()} | fields


def stored_rows(match):
    return [{"id": each.pk, "player": each.player_id, "place": each.place} for each in match.results.all()]


def test_a_match_added_corrected_and_deleted_here_is_rated_and_logged(club, admin_client):
    rows = [{"player": club.player(name).pk, "place": place} for place, name in enumerate("AB", 1)]
    assert admin_client.post(reverse("admin:arenas_match_add"), match_form(club, rows)).status_code == 302
    assert club.elos() == {"A": 1016, "B": 984}

    match = Match.objects.get()
    rows = stored_rows(match)
    rows[0]["place"] = 3
    admin_client.post(reverse("admin:arenas_match_change", args=[match.pk]), match_form(club, rows))
    assert club.elos() == {"B": 1016, "A": 984}

    admin_client.post(reverse("admin:arenas_match_delete", args=[match.pk]), {"post": "yes"})
    assert club.elos() == {}
    verbs = AuditEntry.objects.filter(subject="match").order_by("id").values_list("verb", flat=True)
    assert list(verbs) == ["created", "changed", "deleted"]


def test_saving_a_match_unchanged_keeps_its_microseconds(club, admin_client):
    match = club.play("A", "B", at=START + timedelta(microseconds=7))
    url = reverse("admin:arenas_match_change", args=[match.pk])
    assert admin_client.post(url, match_form(club, stored_rows(match))).status_code == 302
    assert Match.objects.get().played_at == match.played_at


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({}, "Give every side a score"),
        ({"score": 1, "place": 0}, "the best is 1"),
        ({"score": 1, "player": "stranger"}, "another community"),
    ],
)
def test_bad_results_are_refused_with_a_message(club, admin_client, second, message):
    stranger = Club(Community.objects.create(slug="other", name="Other")).player("Z")
    second = {**second, "player": stranger.pk if "player" in second else club.player("B").pk}
    rows = [{"player": club.player("A").pk, "score": 3}, second]
    assert message in admin_client.post(reverse("admin:arenas_match_add"), match_form(club, rows)).text
    assert not Match.objects.exists()


def test_a_namesake_is_refused_with_a_message(club, admin_client):
    club.player("Иван")
    page = admin_client.post(reverse("admin:communities_player_add"), {"community": club.community.pk, "name": "иван"})
    assert "already a player here" in page.text
    assert Player.objects.count() == 1


def test_the_main_arena_cannot_be_deleted(club, admin_client):
    choice = {"action": "delete_selected", "_selected_action": club.arena().pk, "post": "yes"}
    assert admin_client.post(reverse("admin:arenas_arena_changelist"), choice).status_code == 403
    assert Arena.objects.exists()


def test_a_community_can_be_deleted_whole(club, admin_client):
    club.play("A", "B")
    admin_client.post(reverse("admin:communities_community_delete", args=[club.community.pk]), {"post": "yes"})
    assert not Community.objects.exists()


def test_every_list_and_row_opens(club, admin_client):
    club.play("A", "B")
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert admin_client.get(reverse(f"{name}_changelist"), {"q": "a"}).status_code == 200
        for row in model.objects.all()[:1]:
            assert admin_client.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200


def test_an_owners_account_cannot_be_deleted_but_a_members_can(admin_client, member_with):
    for role, status in (Role.OWNER, 403), (Role.MEMBER, 302):
        url = reverse("admin:communities_user_delete", args=[member_with(role).pk])
        assert admin_client.post(url, {"post": "yes"}).status_code == status
    assert list(Membership.objects.values_list("role", flat=True)) == [Role.OWNER]


def test_a_team_is_one_side_however_its_name_is_typed(club, admin_client):
    seats = {"A": ("Red", 1), "B": ("red ", 1), "C": ("", 2)}
    rows = [{"player": club.player(name).pk, "team": team, "place": place} for name, (team, place) in seats.items()]
    assert admin_client.post(reverse("admin:arenas_match_add"), match_form(club, rows)).status_code == 302
    assert club.elos() == {"A": 1016, "B": 1016, "C": 984}


@pytest.mark.parametrize("field", ["external_id", "user"])
def test_what_another_player_holds_is_refused_with_a_message(club, admin_client, member_with, field):
    taken = {field: member_with().pk}
    Player.objects.filter(pk=club.player("A").pk).update(**taken)
    url = reverse("admin:communities_player_change", args=[club.player("B").pk])
    assert admin_client.post(url, {"name": "B", **taken}).context["errors"]
    assert admin_client.post(url, {"name": "B"}).status_code == 302


def change_page(client, row):
    return Tab(client, reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk]))


def test_every_write_is_in_the_audit_log(club, admin_client, admin_user):
    def add(model, **fields):
        assert admin_client.post(reverse(f"admin:{model}_add"), fields).status_code == 302
        return apps.get_model(*model.split("_")).objects.latest("id")

    def logged():
        entries = AuditEntry.objects.filter(user=admin_user)
        found = [f"{subject} {verb}" for subject, verb in entries.order_by("id").values_list("subject", "verb")]
        entries.delete()
        return found

    here = {"community": club.community.pk}
    game, player = add("arenas_game", name="Go", **here), add("communities_player", name="Ada", **here)
    membership = add("communities_membership", user=User.objects.create_user("ada").pk, role=1, **here)
    when = {"at_0": "2025-01-01", "at_1": "12:00"}
    adjustment = add("arenas_adjustment", arena=club.arena().pk, player=player.pk, amount=5, reason="Help", **when)
    assert logged() == ["game created", "player created", "membership joined", "adjustment created"]

    changes = {game: {"low_wins": "on"}, player: {"name": "Ada L"}, membership: {"role": 2}, adjustment: {"amount": 6}}
    for row, typed in (changes | {club.community: {"is_public": "on"}}).items():
        assert change_page(admin_client, row).save(**typed).answer.status_code == 302
    assert logged() == [
        "game changed", "player changed", "membership changed", "adjustment deleted", "adjustment created",
        "community changed",
    ]  # fmt: skip

    for row in player.adjustments.get(), membership, player, game, create_arena(club.actor, "custom", name="Duels"):
        url = reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_delete", args=[row.pk])
        assert admin_client.post(url, {"post": "yes"}).status_code == 302
    assert logged() == ["adjustment deleted", "membership removed", "player deleted", "game deleted", "arena deleted"]
    assert not LogEntry.objects.exists()


def test_an_old_tab_undoes_nothing_and_asks_about_a_conflict(club, admin_client):
    update_community(club.actor, is_public=True)
    tab = change_page(admin_client, club.community)
    update_community(club.actor, is_public=False, name="Theirs")
    assert "Someone changed this to “Theirs”" in tab.save(name="Mine").answer.text
    tab.save(description="Tuesdays")
    assert Community.objects.values_list("is_public", "name", "description").get() == (False, "Theirs", "Tuesdays")


def test_an_old_tab_of_an_account_gives_no_rights_back(admin_client):
    user = User.objects.create_superuser("olga")
    tab = change_page(admin_client, user)
    User.objects.filter(pk=user.pk).update(is_superuser=False)
    tab.save(first_name="Olga")
    assert User.objects.values_list("first_name", "is_superuser").get(pk=user.pk) == ("Olga", False)


def test_an_old_tab_of_a_match_undoes_no_correction(club, admin_client):
    match = club.play("A", "B")
    tab = change_page(admin_client, match)
    update_match(club.actor, match, club.draft("B", "A"))
    assert "Someone changed the results" in tab.save(reference="Table 2").answer.text
    assert club.elos() == {"B": 1016, "A": 984}


def test_the_owner_cannot_be_demoted_only_replaced(admin_client, member_with):
    owner, heir = (member_with(role).memberships.get() for role in (Role.OWNER, Role.MEMBER))
    assert "hand the community over first" in change_page(admin_client, owner).save(role=1).answer.text
    change_page(admin_client, heir).save(role=Role.OWNER.value)
    assert list(Membership.objects.order_by("id").values_list("role", flat=True)) == [Role.ADMIN, Role.OWNER]

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from communities.founding import delete_community, found_community, update_community
from communities.models import Role, User
from communities.permissions import Actor
from tests.access.world import furnish
from tests.club import Club


def test_a_founder_owns_a_private_community_with_a_main_arena(db):
    user = User.objects.create_user("olga")
    community = found_community(user, " Клуб  игр ", timezone="Europe/Moscow")
    assert (community.name, community.slug, community.is_public) == ("Клуб игр", "klub-igr", False)
    assert Actor.person(community, user.pk).role == Role.OWNER
    assert community.arenas.get().slug == "main"
    assert found_community(user, "Клуб игр").slug == "klub-igr-2"


@pytest.mark.parametrize(
    "wrong", [{"slug": "CLUB"}, {"slug": "a b"}, {"name": " "}, {"timezone": "Mars/Olympus"}, {"description": "\0"}]
)
def test_bad_settings_are_refused_by_field(community, wrong):
    other = Actor.operator(found_community(None, "Other"))
    for attempt in lambda: found_community(None, **{"name": "New"} | wrong), lambda: update_community(other, **wrong):
        with pytest.raises(ValidationError) as refusal:
            attempt()
        assert refusal.value.message_dict.keys() == wrong.keys()


def test_the_log_holds_only_the_settings_that_changed(operator, community):
    update_community(operator, name="The Club", is_public=True)
    entry = community.audit_entries.get()
    assert (entry.before, entry.after) == ({"is_public": False}, {"is_public": True})


def test_only_the_owner_deletes(community, member_with):
    with pytest.raises(PermissionDenied):
        delete_community(Actor.person(community, member_with(Role.ADMIN).pk))


def row_counts():
    models = apps.get_models(include_auto_created=True)
    return {model._meta.label: model._base_manager.count() for model in models if model is not User}


def test_deleting_a_community_leaves_nothing_of_it_and_all_of_another(club):
    furnish(club)
    before = row_counts()
    doomed = Club(found_community(None, "Doomed"))
    furnish(doomed)
    delete_community(doomed.actor)
    User.objects.get(username="regular-of-doomed").tokens.get(community=None).delete()  # the account’s, so it stays
    connection.check_constraints()
    assert row_counts() == before | {"config.Revocation": 1}  # of that token, for a later restore


def test_deleting_takes_the_same_queries_however_long_the_history(db):
    counts = []
    for matches in 1, 10:
        club = Club(found_community(None, "Doomed"))
        for number in range(matches):
            club.play("A", f"B{number}", game=f"Game {number}")
        with CaptureQueriesContext(connection) as queries:
            delete_community(club.actor)
        counts.append(len(queries))
    assert counts[0] == counts[1]

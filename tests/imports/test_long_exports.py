"""Exports at their real limits."""

from communities.models import Community, Membership, Role, User
from tests.imports.helpers import bring, counts


def public_history(slug, matches, sides):
    """Friendlies, which spare the test their rating."""
    community = Community.objects.create(slug=slug, name=slug, is_public=True)
    rows = (f"m{match},2025-01-01,Go,P{side},{side + 1},yes" for match in range(matches) for side in range(sides))
    sheet = "\n".join(["match,date,game,player,place,friendly", *rows])
    assert counts(bring(community, sheet), "added") == (matches,)
    return community


def sign_in(client, community):
    user = User.objects.create_user(community.slug)
    Membership.objects.create(community=community, user=user, role=Role.MEMBER)
    client.force_login(user)


def test_a_paused_download_keeps_nobody_waiting(db, client):
    downloads = []
    for slug in "one", "other":
        sign_in(client, public_history(slug, 1001, 2))
        downloads += [client.get(f"/c/{slug}/export/matches/") for _ in range(3)]
    assert [each.status_code for each in downloads] == [200] * 6
    assert [each.getvalue().count(b"\n") for each in downloads] == [2003] * 6


def test_a_strangers_workbook_is_limited_in_seats(db, client):
    community = public_history("races", 101, 200)
    refused = client.get("/api/v1/communities/races/exports/matches/?format=xlsx", REMOTE_ADDR="192.0.2.1")
    assert refused.status_code == 400
    assert "Export CSV instead" in refused.json()["message"]
    sign_in(client, community)
    assert client.get("/c/races/export/matches/?format=xlsx").getvalue().startswith(b"PK")

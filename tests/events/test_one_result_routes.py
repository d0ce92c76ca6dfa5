"""A table's second result, through the pages and the API."""

from django.utils import timezone

from arenas.matches import delete_match
from arenas.models import Match
from communities.models import Player, User
from tests.api.client import Api, answer


def body(cup, names):
    results = [{"player": cup.club.player(name).pk, "place": place} for place, name in enumerate(names, 1)]
    return {"game": cup.tournament.game_id, "tournament": cup.tournament.pk, "results": results}


def test_the_api_answers_409_on_every_route(cup, club, community):
    api = Api.bot(community)
    deleted = cup.play("C", "A")
    delete_match(cup.actor, deleted)
    entry = community.audit_entries.get(verb="deleted")
    first, other = cup.play("A", "C"), cup.play("A", "B")
    for response in (
        api.post("matches/", body(cup, "CA")),
        api.post("matches/batch/", {"matches": [body(cup, "BD"), body(cup, "CA")]}),
        api.patch(f"matches/{other.pk}/", body(cup, "CA")),
        api.post(f"tournaments/cup/tables/{cup.table(1, 'AC').id}/result/", {"winner": club.player("C").pk}),
        api.post(f"audit/{entry.pk}/undo/"),
    ):
        refusal = answer(response, 409)
        assert refusal["code"] == "table_has_result"
        assert f"match {first.pk}." in refusal["message"]
    twice = answer(api.post("matches/batch/", {"matches": [body(cup, "BD"), body(cup, "DB")]}), 409)
    assert list(twice["fields"]) == ["matches.1.tournament"]
    assert Match.objects.count() == 2
    answer(api.patch(f"matches/{first.pk}/", body(cup, "CA")))
    assert cup.points()["C"] == 1


def test_the_django_admin_adds_no_second_result(client, cup, club):
    client.force_login(User.objects.create_superuser("root"))
    now = timezone.now()
    fields = {
        "community": club.community.pk,
        "game": cup.tournament.game_id,
        "tournament": cup.tournament.pk,
        "played_at_0": f"{now:%Y-%m-%d}",
        "played_at_1": f"{now:%H:%M:%S}",
        "results-TOTAL_FORMS": 2,
        "results-INITIAL_FORMS": 0,
    }
    for number, name in enumerate("AC"):
        fields |= {f"results-{number}-player": club.player(name).pk, f"results-{number}-place": number + 1}
    assert client.post("/admin/arenas/match/add/", fields).status_code == 302
    assert "has a result already" in client.post("/admin/arenas/match/add/", fields | {"reference": "again"}).text
    assert Match.objects.get().pk == cup.table(1, "AC").match_id


def save(client, cup, scores, **more):
    """The record form, as its script sends it."""
    players = [cup.club.player(name).pk for name in scores]
    fields = {"game": cup.tournament.game_id, "mode": "scores", "player": players, "score": list(scores.values())}
    return client.post("/c/club/record/", fields | more, headers={"Accept": "application/json"}).json()


def test_the_second_member_at_a_table_is_asked_to_keep_or_replace(client, cup, member_with):
    for name, scores in ("A", {"A": 71, "C": 64}), ("C", {"A": 64, "C": 71}):
        user = member_with(username=name)
        Player.objects.filter(name=name).update(user=user)
        client.force_login(user)
        reply = save(client, cup, scores, tournament=cup.tournament.pk)
    assert (Match.objects.count(), cup.points()["A"]) == (1, 1)
    save(client, cup, scores, tournament=cup.tournament.pk, confirmed=reply["question"]["token"])
    assert (Match.objects.count(), cup.points()["C"]) == (1, 1)


def test_the_main_record_form_sees_the_open_table(admin, cup):
    asked = save(admin, cup, {"A": 71, "C": 64})
    assert not Match.objects.exists()
    save(admin, cup, {"A": 71, "C": 64}, confirmed=asked["question"]["token"])
    assert "has a result" in save(admin, cup, {"A": 71, "C": 64}, tournament=cup.tournament.pk)["question"]["text"]
    assert Match.objects.get().pk == cup.table(1, "AC").match_id


def test_two_people_who_enter_a_knockouts_second_draw_store_it_once(admin, cup_of):
    cup = cup_of("AB", format="knockout")
    cup.pair()
    cup.play("A", "B", scores=[1, 1])

    def draw(**more):
        return save(admin, cup, {"A": 1, "B": 1}, tournament=cup.tournament.pk, **more)

    token = draw()["question"]["token"]
    draw(confirmed=token)
    assert "has 2 drawn games already" in draw(confirmed=token)["question"]["text"]
    assert Match.objects.count() == 2

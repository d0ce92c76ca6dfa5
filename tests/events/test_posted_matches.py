"""How a match that is posted to the API meets a table."""

from arenas.models import Match
from tests.api.client import Api, answer


def body(cup, names, places=(1, 2), **more):
    results = [{"player": cup.club.player(name).pk, "place": place} for name, place in zip(names, places, strict=True)]
    return {"game": cup.tournament.game_id, "results": results, **more}


def test_a_match_that_names_no_tournament_settles_its_open_table(cup, club, community):
    api = Api.bot(community)
    foreseen = answer(api.post("matches/dry-run/", body(cup, "CA")))
    single = answer(api.post("matches/", body(cup, "CA")), 201)
    batch = answer(api.post("matches/batch/", {"matches": [body(cup, "BD"), body(cup, "AB")]}), 201)["matches"]
    assert [each["tournament"] for each in (single, *batch)] == [cup.tournament.pk, cup.tournament.pk, None]
    assert foreseen["results"] == single["results"]
    report = f"tournaments/cup/tables/{cup.table(1, 'AC').id}/result/"
    assert answer(api.post(report, {"winner": club.player("C").pk}), 201) == {"match": single["id"]}
    assert Match.objects.count() == 3


def test_a_null_tournament_keeps_a_match_outside(cup, community):
    assert answer(Api.bot(community).post("matches/", body(cup, "CA", tournament=None)), 201)["tournament"] is None
    assert cup.table(1, "AC").is_awaited


def test_a_table_that_someone_else_has_reported_is_not_rated_again(cup, community):
    api = Api.bot(community)
    cup.play("C", "A")
    for route in "matches/", "matches/dry-run/":
        refusal = answer(api.post(route, body(cup, "CA")), 409)
        assert (refusal["code"], '"tournament": null' in refusal["message"]) == ("table_has_result", True)
    assert Match.objects.count() == 1


def test_a_bot_that_posts_every_game_loses_no_rematch(cup, community):
    posted = answer(Api.bot(community).post("matches/batch/", {"matches": [body(cup, "CA"), body(cup, "AC")]}), 201)
    assert [each["tournament"] for each in posted["matches"]] == [cup.tournament.pk, None]


def test_a_knockouts_further_draw_names_the_one_before(cup_of, community):
    cup, api = cup_of("AB", format="knockout"), Api.bot(community)
    cup.pair()
    draw = body(cup, "AB", (1, 1), tournament=cup.tournament.pk)
    first = answer(api.post("matches/", draw), 201)["id"]
    assert f'"after_draw": {first}' in answer(api.post("matches/", draw), 409)["message"]
    second = answer(api.post("matches/", draw | {"after_draw": first}), 201)["id"]
    answer(api.post("matches/", draw | {"after_draw": first}), 409)
    assert (Match.objects.count(), cup.table(1, "AB").match_id) == (2, second)

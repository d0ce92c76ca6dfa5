from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from arenas.models import Match
from communities.models import Receipt, Role
from communities.tokens import create_bot_token
from tests.api.client import Api, answer, refused_fields


def test_a_repeat_gets_the_first_answer_however_ratings_have_moved(scorer, club, duel):
    first = scorer.post("matches/", duel(), idempotency_key="k")
    club.play("Boris", "Ada")
    again = scorer.post("matches/", duel(), idempotency_key="k")
    assert answer(again, 201) == answer(first, 201)
    assert first.json()["results"][0]["changes"]
    assert (first.get("Idempotent-Replayed"), again["Idempotent-Replayed"]) == (None, "true")
    assert Match.objects.count() == 2


def test_another_body_or_route_with_the_key_is_refused(scorer, duel):
    scorer.post("matches/", duel(), idempotency_key="k")
    assert answer(scorer.post("matches/", duel("Boris", "Ada"), idempotency_key="k"), 409)["code"] == "key_reused"
    assert scorer.post("players/", {"name": "Cy"}, idempotency_key="k").status_code == 409
    assert Match.objects.count() == 1


def test_a_rematch_and_another_tokens_key_are_no_repeats(api, scorer, duel):
    for client, key in (scorer, "k"), (scorer, "k2"), (api, "k"), (scorer, ""), (scorer, ""):
        answer(client.post("matches/", duel(), idempotency_key=key), 201)
    assert Match.objects.count() == 5


def test_a_refusal_does_not_use_the_key_up(scorer, duel):
    assert refused_fields(scorer.post("matches/", duel(game=999_999), idempotency_key="k")) == ["game"]
    answer(scorer.post("matches/", duel(), idempotency_key="k"), 201)


def test_an_overlong_key_is_refused(scorer, duel):
    assert refused_fields(scorer.post("matches/", duel(), idempotency_key="k" * 256)) == ["Idempotency-Key"]


def test_a_stored_answer_forgets_someone_who_is_anonymised(api, club):
    results = [{"external_id": "chat:4711", "name": "Zenobia", "score": 2}, {"player": None, "score": 1}]
    body = {"game": club.game().pk, "results": results}
    player = answer(api.post("matches/", body, idempotency_key="k"), 201)["results"][0]["player"]
    answer(api.post(f"players/{player}/anonymise/"))
    again = api.post("matches/", body, idempotency_key="k")
    assert answer(again, 201)["results"][0]["player"] == player
    assert not [
        each for each in ("Zenobia", "4711") if each in again.text + str(list(Receipt.objects.values("answer")))
    ]


def at_once(community, operator, requests):
    secret, start = create_bot_token(operator, "Bot", Role.SCORER)[1], Barrier(len(requests))

    def send(request):
        start.wait()
        try:
            return request(Api(community, secret))
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


@pytest.mark.django_db(transaction=True)
def test_twins_that_arrive_at_once_record_one_match(community, operator, duel):
    body = duel()
    responses = at_once(community, operator, [lambda api: api.post("matches/", body, idempotency_key="k")] * 6)
    assert [answer(response, 201) for response in responses] == [responses[0].json()] * 6
    assert Match.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_of_editors_who_save_at_once_one_wins(community, operator, scorer, club):
    url = f"matches/{club.play('A', 'B').pk}/"
    seen = scorer.get(url)["ETag"]
    edits = [lambda api, n=n: api.patch(url, {"reference": f"edit {n}"}, if_match=seen) for n in range(4)]
    assert sorted(response.status_code for response in at_once(community, operator, edits)) == [200, 412, 412, 412]


@pytest.mark.django_db(transaction=True)
def test_matches_posted_at_once_all_count(community, operator, club, duel):
    bodies = duel("A", "B"), duel("A", "C")
    at_once(community, operator, [lambda api, body=body: api.post("matches/", body) for body in bodies])
    assert club.elos()["A"] == 1031.26

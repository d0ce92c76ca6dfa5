"""Query parameters and conditional headers are understood or refused, never dropped."""

import re

import pytest

from tests.api.client import Api, answer, refused_fields
from tests.api.contract import operations, specification
from tests.api.furnished import Furnished


def test_every_route_refuses_a_parameter_that_it_does_not_document(db):
    furnished = Furnished("club")
    api = Api(furnished.community, furnished.secret)
    for method, path, _described in operations():
        url = path.format(**furnished.parameters(path) | {"slug": "club"})
        assert refused_fields(api.send(method, f"{url}?updated_since=2026-01-01")) == ["updated_since"], (method, path)


def test_the_refusal_lists_what_the_route_takes(api):
    refusal = answer(api.get("exports/board/?at=2026-01-01"), 400)
    assert refusal["message"] == "at: There is no such parameter. This route takes: arena, format."
    assert api.client.head(f"{api.base}exports/archive/?arena=&format=").status_code == 200


def test_a_parameter_with_two_values_is_refused(api):
    assert refused_fields(api.get("matches/?player=1&player=2")) == ["player"]


def test_an_outsider_learns_nothing_from_a_wrong_parameter(stranger):
    assert stranger.get("matches/?x=1").status_code == 401


@pytest.mark.parametrize("encoding", ["gzip", "zstd", "br"])
def test_a_tag_that_a_proxy_has_marked_still_matches(scorer, duel, encoding):
    def marked(response):
        return f'{response["ETag"][:-1]}-{encoding}"'

    url = f"matches/{answer(scorer.post('matches/', duel()), 201)['id']}/"
    seen, board = marked(scorer.get(url)), marked(scorer.get("arenas/main/leaderboard/"))
    assert scorer.get("arenas/main/leaderboard/", if_none_match=board).status_code == 304
    assert scorer.patch(url, {"friendly": True}, if_match=seen).status_code == 200
    assert scorer.patch(url, {"friendly": False}, if_match=seen).status_code == 412
    assert scorer.get("arenas/main/leaderboard/", if_none_match=board).status_code == 200


def test_the_document_quotes_no_docstring_that_is_meant_for_maintainers():
    described = [each for *_, each in operations()] + list(specification()["components"]["schemas"].values())
    inner = re.compile(r"self\.|Refuses a field")
    assert not [each["description"] for each in described if inner.search(each.get("description", ""))]

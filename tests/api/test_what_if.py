import pytest

from tests.api.client import answer, refused_fields

ROUTE = "arenas/main/what-if/"


def test_a_reader_may_try_a_match_between_newcomers(reader):
    results = answer(reader.post(ROUTE, {"results": [{"score": 1}, {"score": 7}]}))["results"]
    assert [(each["place"], each["figures"]["elo"], round(each["rating"], 4)) for each in results] == [
        (2, 984, 1.8990),
        (1, 1016, 63.8977),
    ]
    assert "still catching up" in results[0]["explanation"]


@pytest.mark.parametrize(
    ("results", "field"),
    [
        ([{}], "results"),
        ([{}] * 13, "results"),
        ([{}, {"deviation": 50}], "results.1.deviation"),
        ([{}, {"rating": 1e9}], "results.1.rating"),
        ([{"place": 0}, {"place": 1}], "results.0.place"),
    ],
)
def test_nonsense_is_refused_by_field(reader, results, field):
    assert refused_fields(reader.post(ROUTE, {"results": results})) == [field]

import pytest

from tests.systems.folding import contest


@pytest.mark.parametrize(
    ("result", "ranks", "shared_by_scores"),
    [
        ({"scores": [-1.5, 7, 7]}, [3, 1, 1], True),
        ({"scores": [-1.5, 7, 7], "low_wins": True}, [1, 2, 2], True),
        ({"places": [1, 1, 2]}, [1, 1, 3], False),
        ({"places": [1, 2, 3], "scores": [9, 5, 1]}, [1, 2, 3], True),
        ({"places": [1, 2, 3], "scores": [9, 9, 1]}, [1, 2, 3], False),
        ({"places": [1, None, None], "scores": [None, 1, 5]}, [1, 3, 2], False),
        ({"places": [1, None, None], "scores": [9, None, 5]}, [1, 2, 2], False),
    ],
)
def test_who_beat_whom(result, ranks, shared_by_scores):
    outcome = contest(*"ABC", **result).outcome
    assert (outcome.ranks, outcome.scores is not None) == (ranks, shared_by_scores)

import pytest
from django.utils import translation

from config.templatetags import hall


@pytest.mark.parametrize(("value", "text"), [(0.5, "1"), (2.5, "3"), (-0.5, "0"), (-1.5, "−1"), (1234.4, "1234")])
def test_a_rating_rounds_halves_up(value, text):
    assert hall.rating(value) == text


@pytest.mark.parametrize(
    ("value", "digits", "text"), [(12.4, 0, "+12"), (-3, 0, "−3"), (-0.4, 0, "0"), (-0.04, 1, "0.0"), (1.25, 1, "+1.3")]
)
def test_a_change_carries_a_sign_unless_it_shows_as_zero(value, digits, text):
    assert hall.signed(value, digits) == text


@pytest.mark.parametrize(("value", "text"), [(71.0, "71"), (-0.25, "−0.25"), (1e300, "1e+300"), (0, "0"), (None, "")])
def test_a_score_reads_as_it_was_typed(value, text):
    assert hall.score(value) == text


def test_decimals_follow_the_language():
    with translation.override("ru"):
        assert (hall.score(1.5), hall.signed(1.5, 1)) == ("1,5", "+1,5")

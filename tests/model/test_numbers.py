import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bdr_workbench.errors import InputError
from bdr_workbench.model.numbers import exact_number, number_from_log, parse_number, short_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("5", 5), (" -2.5 ", -2.5), ("−3", -3), ("0,25", 0.25), ("0,125", 0.125), ("1e-12", 1e-12),
        ("1/4", 0.25), ("30%", 0.3), ("inf", math.inf), ("∞", math.inf), ("Infinity", math.inf),
    ],
)  # fmt: skip
def test_numbers_are_read_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "high", "nan", "-inf", "1/0", "1e999", "1_0", "=1+1", "1,2,3"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="not a number"):
        parse_number(text)


def test_a_comma_that_could_group_thousands_is_not_guessed_at():
    with pytest.raises(InputError, match=r"could be 1000 or 1\.000"):
        parse_number("1,000")


@settings(derandomize=True, max_examples=200)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_exact_text_parses_back_to_the_same_number(value):
    assert parse_number(exact_number(value)) == value


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (-0.0, "0"), (1 / 3, "0.333"), (4201.7, "4202"), (-2e-5, "−2e−5"), (3e9, "3e9")],
)
def test_short_numbers(value, text):
    assert short_number(value) == text


def test_a_likelihood_beyond_floating_point_is_still_shown():
    assert number_from_log(-5000) == "3.4e−2172"  # −5000 / ln 10 = −2171.47

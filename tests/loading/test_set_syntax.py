import pytest

from sim.loading.set_syntax import parse_overrides


@pytest.mark.parametrize(
    ("text", "path", "value"),
    [
        ("rules.turns=8", ("rules", "turns"), 8),
        (" a . b = 1_000 ", ("a", "b"), 1000),
        ('units."7.5cm PaK=x".points=50.5', ("units", "7.5cm PaK=x", "points"), 50.5),
        ("units.střelci.x=true", ("units", "střelci", "x"), True),
        ("a=weakest", ("a",), "weakest"),
        ("a=2d6", ("a",), "2d6"),
        ("a=inf", ("a",), "inf"),
        ('a="8"', ("a",), "8"),
        ("a=x >= 3", ("a",), "x >= 3"),
        ("a={target=weakest, n=[1, two]}", ("a",), {"target": "weakest", "n": [1, "two"]}),
    ],
)
def test_keys_and_values_are_toml_with_bare_words_as_text(text, path, value):
    assert parse_overrides([text]) == [(path, value)]

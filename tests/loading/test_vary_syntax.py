import pytest

from sim.loading.vary_syntax import parse_axes
from tests.support import refusal


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a,b, 3", ["a", "b", 3]),
        ('{a=1,b=2},[1,2],"x,y",min(1,2)', [{"a": 1, "b": 2}, [1, 2], "x,y", "min(1,2)"]),
        ("-1..2", [-1, 0, 1, 2]),
        ("0..10:5", [0, 5, 10]),
        ("0.1..0.7:0.1", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
        ("0..1:0.5", [0.0, 0.5, 1.0]),
        ("1.0..2.0", [1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2.0]),
    ],
)
def test_values_to_vary(text, values):
    (axis,) = parse_axes([f"a.b={text}"])
    assert repr(axis.values()) == repr(values)
    assert parse_axes({"a.b": axis.as_typed()}) == [axis]


@pytest.mark.parametrize(
    "vary", [[], ["a=5..1"], ["a=1..5:0"], ["a=1.."], ["a=x..y"], ["a=1,,2"], ["a.b=1", "a=2"], {"a": 5}, {"a": []}]
)
def test_bad_values_to_vary(vary):
    assert "--vary" in refusal(parse_axes, vary)

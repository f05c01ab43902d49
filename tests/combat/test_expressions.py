import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.combat import range_bands
from sim.combat.expressions import ExpressionError, parse
from sim.combat.range_bands import TICKS, band_ends

NAMES = {"attacker.skill": 4, "target.class": "horse", "weapon.síla": 2, "cover": True, "weapon.range": math.inf}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - -4", 11),
        ("7 / 2", Fraction(7, 2)),
        ("-7 // 2", -4),
        ("0.1 * 30 == 3", True),
        ("1 / 3 * 3", 1),
        ("attacker.skill + cover + cover", 6),
        ("3 if target.class == 'horse' else 5", 3),
        ('target.class != "d6"', True),
        ("weapon.síla", 2),
        ("1 < attacker.skill <= 4 < 5", True),
        ("not cover or(false and missing)", False),
        ("cover and 6", 6),
        ("min(3, 2, 5) + max(1, 2) + abs(-1) + floor(2.5) + ceil(2.5)", 10),
        ("1 if cover else 1 / 0", 1),
        ("12 <= weapon.range / 2", True),
        ("1 +\n 2", 3),
    ],
)
def test_values(text, value):
    assert parse(text).evaluate(NAMES) == value


def test_each_die_is_its_own_roll_but_a_chain_rolls_once():
    assert parse("d2 - D2").evaluate({}) == {-1: 0.25, 0: 0.5, 1: 0.25}
    assert parse("1 < d4 < 4").evaluate({}) == {False: 0.5, True: 0.5}


@pytest.mark.parametrize(
    "text",
    [
        *("", "1 +", "(1", "1 2", "1) + (2", "2 ** 8", "5 % 2", "1 # 2", "a = 1", "[1]", "a[0]", "a.b.c", "1, 2", "()"),
        *("open('x')", "lambda: 1", "a in b", "a is b", "min(1)", "abs(1, 2)", "max(*a)", "1e9", "d0", "4+", "'a' 'b'"),
        *("1" * 501, "(" * 240 + "1" + ")" * 240),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_allowed_is_refused_when_read(text):
    with pytest.raises(ExpressionError):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "1 / 0",
        "1 // (d2 - 1)",
        "target.class * 3",
        "target.class < 1",
        "floor(weapon.range)",
        "weapon.range * 0",
        "nothing",
    ],
)
def test_what_has_no_value(text):
    with pytest.raises(ExpressionError):
        parse(text).evaluate(NAMES)


@given(st.text("d6+-*/<>=(), .'\"abmin01", max_size=12))
def test_any_text_gives_a_value_or_a_clear_error(text):
    try:
        results = parse(text).results({"a": 1, "b": "text"})
    except ExpressionError as error:
        message = str(error)
        assert message
    else:
        assert sum(results.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("range <= 12", [12 * TICKS]),
        ("range < 12", [12 * TICKS - 1]),
        ("range == 7.25", [7.25 * TICKS - 1, 7.25 * TICKS]),
        ("(range - 10) * (range - 10) <= 0.01", [9.9 * TICKS - 1, 10.1 * TICKS]),
        ("d3 + range // 16", [16 * TICKS - 1]),
        ("range > weapon.range / 2", []),
        ("range == 'far'", []),
    ],
)
def test_bands_end_exactly_where_an_expression_changes(text, ends):
    assert band_ends(parse(text), NAMES, 0, 30 * TICKS) == {*map(round, ends), 30 * TICKS}


formulas = st.recursive(
    st.sampled_from(["range", "range", "1", "2.5", "7", "weapon.range"]),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "//", "<", "<=", "==", "!=", "and"]), inner).map(
            lambda parts: "({} {} {})".format(*parts)
        ),
        st.tuples(st.sampled_from(["abs", "floor", "ceil", "-"]), inner).map(lambda parts: "{}({})".format(*parts)),
        st.tuples(st.sampled_from(["min", "max"]), inner, inner).map(lambda parts: "{}({}, {})".format(*parts)),
    ),
    max_leaves=5,
)


@given(formulas)
def test_an_expression_has_one_effect_all_through_a_band(text):
    def effect(tick):
        try:
            value = expression.evaluate(NAMES | {"range": Fraction(tick, 8)})
        except ExpressionError:
            return None
        return value if isinstance(value, float) and math.isinf(value) else (math.floor(value), math.ceil(value))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(range_bands, "TICKS", 8)  # few enough to try every one
        expression = parse(text)
        ends = band_ends(expression, NAMES, 0, 80)
    assert all(effect(tick) == effect(tick + 1) for tick in range(80) if tick not in ends)

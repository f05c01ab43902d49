import math
import random

import pytest

from sim.report import figures
from sim.report.document import Axis, Column, Curve, HeatMap, Plot, estimate_columns
from sim.report.numbers import ROUGH, difference_in_words, percent, rounded
from sim.studies.stats import intervals


@pytest.mark.parametrize(
    ("kind", "numbers", "text"),
    [
        ("percent", (0.517, 0.495, 0.539), "51.7% (49.5% to 53.9%)"),
        ("percent", (0.71552, 0.7127, 0.7183), "71.6% (71.3% to 71.8%)"),
        ("percent", (0.71552, 0.71524, 0.7158), "71.55% (71.52% to 71.58%)"),
        ("percent", (0.62, 0.522, 0.709), "62% (52% to 71%)"),
        ("percent", (0.995, 0.9322, 0.9991), "99.5% (93% to 99.9%)"),
        ("percent", (0.0004, 0.0001, 0.011), "0.04% (0.01% to 1.1%)"),
        ("percent", (1.0, 0.963, 1.0), "100.0% (96.3% to 100.0%)"),
        ("percent", (0.533, 0.5021, 0.564), "53% (50.2% to 56%)"),
        ("percent", (0.529, 0.498, 0.56), "53% (50% to 56%)"),
        ("difference", (0.031, 0.01, 0.052), "+3.1 percentage points (+1.0 to +5.2)"),
        ("difference", (-0.04, -0.0797, -0.0003), "-4 percentage points (-8 to -0.03)"),
        ("difference", (0.0, 0.0, 0.0), "0.00 percentage points"),
        ("number", (6.634, 6.51, 6.758), "6.63 (6.51 to 6.76)"),
        ("number", (1241.7, 1162.2, 1321.2), "1,242 (1,162 to 1,321)"),
        ("number", (141.7, 120.2, None), "142 (120 to -)"),
        ("percent", (1 / 6,), "16.67%"),
        ("percent", (1 / 6, 1 / 6, 1 / 6), "16.67%"),
        ("percent", (6.0**-6,), "<0.01%"),
        ("percent", (1 - 6.0**-6,), ">99.99%"),
        ("percent", (1 - 1e-15,), "100.00%"),
        ("percent", (-1e-17,), "0.00%"),
        ("number", (0.001,), "<0.01"),
        ("percent", (math.nan, math.nan, math.nan), "-"),
    ],
)
def test_digits_follow_the_interval(kind, numbers, text):
    assert str(rounded(kind, *numbers)) == text


def test_an_interval_stays_on_its_side_of_any_mark():
    assert str(rounded("number", 104.2, 100.3, 108.1, mark=100)) == "104 (100.3 to 108)"
    assert str(rounded("percent", 0.66, 0.626, 0.694, mark=0.627)) == "66% (62.6% to 69%)"


def test_rounding_never_changes_what_an_interval_says():
    chance = random.Random(0)
    for _ in range(3000):
        trials = int(10 ** chance.uniform(0, 7))
        near = chance.choice([0, trials // 2 + int(0.98 * trials**0.5), trials, chance.randint(0, trials)])
        wins = min(max(near + chance.randint(-2, 2), 0), trials)
        true = [float(number) for number in intervals.rate(wins, trials)]
        value, low, high = (float(text.rstrip("%")) for text in rounded("percent", *true)[:3])
        assert low <= value <= high
        assert low < high
        assert (low <= 50 <= high) == (true[1] <= 0.5 <= true[2])
        assert (value == 0, value == 100) == (low == 0, high == 100) == (wins == 0, wins == trials)
        assert abs(value - 100 * true[0]) <= 10 * (true[2] - true[1])


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        ((0.031, 0.028, 0.034), "better by 3.1 percentage points (2.8 to 3.4)"),
        ((-0.0031, -0.0034, -0.0028), "worse by 0.31 percentage points (0.28 to 0.34)"),
        ((0.0102, 0.0002, 0.0202), "better by 1.0 percentage points (0.02 to 2.0)"),
        ((0.01, -0.001, 0.021), "too close to call, at +1.0 percentage points (-0.1 to +2.1)"),
    ],
)
def test_differences_in_words(numbers, words):
    assert difference_in_words(*numbers) == words


def test_a_rough_share_is_never_rounded_to_all_or_nothing():
    shown = [rounded("percent", share, width=ROUGH).value for share in (0, 0.003, 0.503, 0.997, 1)]
    assert shown == ["0%", "<1%", "50%", ">99%", "100%"]


def test_charts_round_as_tables_do():
    curve = Curve("", [0.6234, 0.9996], [0.5712, 0.9412], [0.6756, 0.99999])
    dots = Plot("dots", "", "dots", Axis("", ["a", "b"]), Axis("", is_share=True), [curve])
    (labels,) = figures.draw([dots]).axes[0].child_axes
    assert [label.get_text() for label in labels.get_yticklabels()] == ["62%", ">99%"]
    heat_map = HeatMap("map", "", Axis("", ["a", "b"]), Axis("", ["c"]), [[0.6234, 0.9996]], "")
    assert [text.get_text() for text in figures.draw([heat_map]).axes[0].texts] == ["62.3%", ">99.9%"]


def cells(columns):
    return [[column.shown(row) for column in columns] for row in range(len(columns[0].values))]


def test_a_column_of_shares_lines_up_and_keeps_its_values():
    estimate = [0.517, 0.9612, None], [0.495, 0.9591, None], [0.539, 0.9633, None]
    columns = estimate_columns("percent", estimate, "Score")
    assert cells(columns) == [["51.7%", "49.5%", "53.9%"], ["96.1%", "95.9%", "96.3%"], ["-", "-", "-"]]
    assert [(column.key, column.heading) for column in columns] == [
        ("score", "Score"),
        ("low", "95% from"),
        ("high", "to"),
    ]
    assert tuple(column.values for column in columns) == estimate


def test_a_narrow_interval_beside_a_wide_one_keeps_its_width():
    columns = estimate_columns("percent", ([0.6, 0.7], [0.52, 0.699], [0.68, 0.701]), "Score")
    assert cells(columns) == [["60%", "52%", "68%"], ["70.00%", "69.90%", "70.10%"]]


def test_exact_figures_show_no_interval():
    assert [column.heading for column in estimate_columns("percent", [[0.25]] * 3, "Score")] == ["Score", None, None]
    assert Column("chance", [0.25], "Chance", "percent").shown(0) == percent(0.25) == "25.00%"

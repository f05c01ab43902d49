"""The timeline, from tallies written by hand for a game that does not exist, and from real runs."""

import numpy as np
import pytest

import sim
from sim.engine.tallies import DRAWN, Schema, Series, Tallies, UnitEntry, standard_series
from sim.report.terminal import as_text
from sim.studies.run import report
from sim.studies.run.statistics import RunStatistics
from tests.support import FIREFIGHT

UNITS = (UnitEntry(0, "a", "a", 1), UnitEntry(1, "b", "b", 1))
SUPPLY, FLAGS, UNUSED, PRIZE = range(2, 6)
OWN = tuple(Series(name, name.title(), 4) for name in ("supply", "flags", "unused", "prize"))


def document():
    """Four battles: red wins one in turn 1 and one in turn 3, blue one in turn 2, and one is drawn in turn 3."""
    schema = Schema(("red", "blue"), 1, 3, ("turn_limit",), (), (*standard_series(UNITS), *OWN), UNITS, PRIZE)
    tallies = Tallies(schema, np.zeros(schema.length, np.int64))

    def change(series, side, turn, old, new, battles=1):
        tallies.changes(series)[side, turn, old] -= battles
        tallies.changes(series)[side, turn, new] += battles

    for outcome, turn in ((0, 1), (1, 2), (0, 3), (DRAWN, 3)):
        tallies.results[outcome, 0, turn] += 1
        tallies.scores[outcome, 1, 1] += 1
        for side in range(2):
            change(PRIZE, side, turn, 0, 1)
    change(SUPPLY, 1, 0, 0, 4, battles=4)
    change(SUPPLY, 1, 2, 4, 1, battles=2)
    change(FLAGS, 1, 3, 0, 2)
    return report.document(RunStatistics(tallies, 0, False), {}, "")


def test_the_table_holds_any_series_and_the_wins_so_far():
    table = next(table for table in document().tables if table.name == "timeline")
    frame = table.frame()
    assert frame["turn"].tolist() == [0, 1, 2, 3]
    assert frame["supply.blue"].tolist() == [4, 4, 2.5, 2.5]
    assert frame["flags.blue"].tolist() == [0, 0, 0, 0.5]
    assert frame["won.red"].tolist() == [0, 0.25, 0.25, 0.5]
    assert frame["won.blue"].tolist() == [0, 0, 0.25, 0.25]
    assert [column.key for column in table.visible] == ["turn", "supply.blue", "flags.blue", "won.red", "won.blue"]
    assert "Timeline" in as_text(document())


def test_the_figures_show_the_same():
    charts = {chart.name: chart for chart in document().charts}
    assert {curve.label: curve.values for curve in charts["timeline_2"].curves} == {
        "Supply": [4, 4, 2.5, 2.5],
        "Flags": [0, 0, 0, 0.5],
    }
    red = charts["won_by_turn"].curves[0]
    assert red.values == [0, 0.25, 0.25, 0.5]
    assert red.low[1] < 0.25 < red.high[1]
    assert not {"timeline_1", "unused"} & set(charts)


def test_an_exact_solution_ends_at_its_win_rates():
    found = sim.run(FIREFIGHT, exact=True).to_dict()
    for side, chances in found["won_by_turn"].items():
        assert chances == sorted(chances)
        assert chances[-1] == pytest.approx(found["outcomes"][side]["rate"])

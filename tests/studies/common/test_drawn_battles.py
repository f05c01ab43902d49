"""An even score that is made of draws is not called balance."""

import re

import pytest

import sim
from sim.studies.common.army_points import estimated_points
from tests.support import HIT_ON_4, assert_rate, custom, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

QUICK = {"trials": 400, "jobs": 1}
SAID = "Most battles are drawn"


def stalemate(turns=1, **more):
    """In one turn four models cannot kill four that have two wounds each. In 60, they all but surely do."""
    units = {name: unit(4, {}, wounds=2) for name in "ab"} | more
    return custom(units, attack=[HIT_ON_4], turns=turns, at_limit="draw")


def test_run():
    assert SAID in repr(sim.run(stalemate(), **QUICK))
    assert SAID not in repr(sim.run(stalemate(60), **QUICK))


@pytest.mark.parametrize(("study", "noun"), [(sim.compare, "variants"), (sim.sweep, "cells")])
def test_studies_of_many_cells(study, noun):
    assert f"{SAID} in 1 of the 3 {noun}, up to 100%" in repr(study(stalemate(), "rules.turns=1,50,60", **QUICK))
    assert SAID not in repr(study(stalemate(), "rules.turns=50,60", **QUICK))


def test_balance():
    result = sim.balance(stalemate(60), "rules.turns=1,60", set={"units.a.models": 6}, **QUICK)
    found = result.to_dict()
    assert (found["value"], found["drawn"], found["curve"][0]["drawn"]) == (1, 1, 1)
    assert found["written_drawn"] < 0.1
    assert f"{SAID}: 100% with the value 1. " in repr(result)
    assert f"{SAID}: 100% as written. " in repr(sim.balance(stalemate(), **QUICK))


def test_price():
    result = sim.price(stalemate(), budget=600, **QUICK)
    assert result.to_dict()["after"]["drawn"] > 0.9
    assert SAID in repr(result)


def test_the_same_draws_read_the_same_in_each_table():
    """Each side's one model kills the other in the first turn with a chance of 1 in 10, so 1 in 19 battles is drawn."""
    scenario = custom({"a": unit(1, {})}, attack=[{"name": "hit", "die": 10, "at_least": 10}], turns=200)
    for trials in (300, 1000, 3000):
        result = sim.run(scenario, trials=trials, jobs=1)
        assert_rate(result.to_dict()["outcomes"]["draw"]["count"], trials, 1 / 19)
        tables = {table.name: {column.key: column for column in table.columns} for table in result._document.tables}
        draws = tables["endings"]["draws"]
        shown = draws.shown(draws.values.index(max(draws.values)))
        assert shown == tables["outcomes"]["rate"].shown(2) == re.search(r"(\S+) are drawn", repr(result))[1]


def test_points_that_may_well_be_zero_get_no_more_digits():
    assert str(estimated_points(0.46, -7.2, 8.1)) == "0 (-7 to 8)"
    assert str(estimated_points(0.046, -0.72, 0.81)) == "0.0 (-0.7 to 0.8)"
    assert str(estimated_points(1.2, -7.2, 9.6)) == "1 (-7 to 10)"

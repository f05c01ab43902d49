"""Dashes and blanks that could give a unit more than was meant: each is read rightly, or gets one warning."""

import pytest

import sim
from tests.loading.rosters.support import CLEAN, only_warning

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


@pytest.mark.parametrize("typed", ["-", "\u2013", "n/a", "Melee", "0"])
def test_a_sword_does_not_reach(load, typed):
    loaded = load(CLEAN.replace("pistol,6", f"sword,{typed}"))
    assert (loaded.spec.units["horse"].weapons["sword"].range, loaded.warnings) == (0, ())
    assert "sword: melee" in sim.check(loaded).profiles.set_index("name").profile["horse"]


def test_a_dash_keeps_the_range_of_a_base_but_not_that_of_the_defaults(load):
    rows = "name,base,points,models,WS,kind,weapon,range,power\nline,,100,10,4,foot,musket,12,1\n"
    rows += "guard,line,120,,,,,-,2\npike,,80,10,4,foot,pike,-,1\nold_pike,pike,90,,3,,,,"
    loaded = load(rows, more="rules.defaults.weapon.range = 24")
    assert [weapon.range for unit in loaded.spec.units.values() for weapon in unit.weapons.values()] == [12, 12, 0, 0]
    assert loaded.warnings == ()


def test_melee_in_a_game_with_typed_keys(tmp_path):
    (file := tmp_path / "units.csv").write_text("name,base,range\npikes,line_infantry,Melee")
    assert sim.load("napoleon", set={"roster": file}).spec.units["pikes"].range == 0


@pytest.mark.parametrize(
    ("heading", "cell", "message"),
    [
        ("attacks", "-", "cells I2 and I3: a dash is no value, so attacks has its default, 1"),
        ("wounds", "n/a", "wounds has its default, 1"),
        ("count", "-", "is carried by every model"),
    ],
)
def test_a_dash_that_becomes_more_than_nothing(load, heading, cell, message):
    assert message in only_warning(load(CLEAN.replace("power", f"power,{heading}").replace("1\n", f"1,{cell}\n")))


def test_a_dash_that_becomes_nothing_needs_no_warning(load):
    assert load(CLEAN.replace("power", "power,move,limit").replace("1\n", "1,-,-\n")).warnings == ()


def test_a_dash_in_a_column_of_ticks_whose_default_is_yes(tmp_path):
    (file := tmp_path / "units.csv").write_text("name,base,takes ground\nmilitia,infantry,-")
    assert "takes_ground has its default, true" in only_warning(sim.load("memoir44", set={"roster": file}))


def test_a_blank_range_among_others_is_unlimited_with_a_warning(load):
    loaded = load(CLEAN.replace("pistol,6", "sword,"))
    assert "cell G3: the weapon has no range, so it reaches any distance" in only_warning(loaded)
    assert "sword: any range" in repr(sim.check(loaded))
    assert load(CLEAN.replace(",6,", ",,").replace(",12,", ",,")).warnings == ()

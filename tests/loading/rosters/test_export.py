"""The sheet that `sim new` writes reads back as the same units."""

import csv

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import sim
from sim.errors import dotted, shown
from tests.loading.rosters.support import ASHFALL, units_of
from tests.support import MISPRICED

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "scenario", [MISPRICED, ASHFALL, *(row["scenario"] for row in sim.list().to_dict()["scenarios"])]
)
def test_a_new_roster_reads_back_as_the_same_units(tmp_path, scenario, suffix):
    loaded, file = sim.load(scenario), sim.new(scenario, tmp_path / f"units.{suffix}")
    again = sim.load(scenario, set={"roster": file, "prefer_roster": True})
    assert (units_of(again), again.roster.warnings) == (units_of(loaded), [])
    assert again.roster.units.keys() == loaded.spec.units.keys()
    assert not again.roster.scenario.get("units")


def test_the_short_shape(tmp_path):
    header, *rows = csv.reader(sim.new("custom", tmp_path / "units.csv").read_text("utf-8-sig").splitlines())
    assert (header[:3], header[-2:], len(header)) == (["Unit Name", "Base", "Points"], ["Weapons", "Special Rules"], 11)
    assert rows[4][-2] == "pistol (Range 6, Min Range: 1, Power: 1), sword (Melee, A2, Power: 1)"


NAMES = st.sampled_from(
    ["gun", "Big Axe", "axes", "axe", "2 pdr", "Mk x2", "a, b", "Gun (hot)", "gun #2", "\u00c9p\u00e9e"]
)
OWN = st.sampled_from([0, 2, -1, 1.125, True, False, "red", "4+", "yes", "a, b", "d6", "-", "Melee", 'say "x"'])
WEAPONS = st.fixed_dictionaries(
    {},
    optional={
        "range": st.sampled_from([0, 12, 1.125]),
        "attacks": st.sampled_from([0, 2, "D3", "2d6+1", "1 + moved", "max(1, 2)"]),
        "count": st.integers(0, 5),
        "group": st.sampled_from(["hands", 1, "7", "two words"]),
        **dict.fromkeys(["power", "Hue", "a", "melee", "two_words"], OWN),
    },
)
UNITS = st.fixed_dictionaries(
    {"weapons": st.dictionaries(NAMES, WEAPONS, max_size=3)},
    optional={"models": st.integers(1, 4), **dict.fromkeys(["size", "cost", "keywords", "brave"], OWN)},
)


@settings(max_examples=60, phases=[Phase.generate])
@given(UNITS, UNITS)
def test_any_unit_and_its_variant_read_back(tmp_path_factory, base, variant):
    folder = tmp_path_factory.mktemp("export")
    units = {"first": {"models": 4} | base, "second": {"base": "first"} | variant}
    rules = 'format = 1\ngame = "custom"\nsides.a.army.first = 1\nsides.b.army.second = 1\n'
    rules += 'rules.attack = [{ name = "hit", die = 6, at_least = "4 + (weapon.power == 2)" }]\n'
    rules += "rules.defaults.weapon.power = 0\n"
    (folder / "a.toml").write_text(
        rules + "".join(f"{dotted(('units', name))} = {shown(unit)}\n" for name, unit in units.items()), "utf-8"
    )
    (folder / "b.toml").write_text(rules + 'roster = "units.csv"')
    sim.new(folder / "a.toml", folder / "units.csv")
    assert units_of(sim.load(folder / "b.toml")) == units_of(sim.load(folder / "a.toml"))

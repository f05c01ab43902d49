import re

import numpy as np
import pytest

import sim
from tests.support import FIREFIGHT, refusal


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules.turns", "takes PATH=VALUE"),
        ("rules.turns=", "takes PATH=VALUE"),
        ("rules..turns=1", "takes PATH=VALUE"),
        ("rules.turns={", "check its quotes"),
        ("rules.truns=8", 'set rules.truns: unknown key; did you mean "turns"'),
        ("rule.turns=8", 'did you mean "rules"'),
        ("turns=8", "only part of a path; did you mean rules.turns?"),
        ("dragoons.models=8", "did you mean units.dragoons.models?"),
        ("player=random", "did you mean sides.red.player or sides.blue.player?"),
        ("colour=red", "unknown key; choose from"),
        ("rules.turns.x=8", "has no keys"),
        ("units.dragons.skill=5", 'did you mean "dragoons"'),
        ("units.dragoons.weapons.carbin.power=5", 'did you mean "carbine"'),
        ("rules.attack.hti.die=6", 'has no "hti"'),
        ("sides.rde.player=random", 'has no "rde"'),
        ("game=memoir44", "cannot be overridden"),
    ],
)
def test_a_bad_override(text, message):
    assert message in refusal(sim.load, FIREFIGHT, set=[text])


def test_a_variant_follows_its_base_unless_it_says_otherwise():
    changes = ["units.musketeers.models=9", "units.musketeers.skill=1", "units.veterans.weapons.musket.range=20"]
    units = sim.load("custom/skirmish", set=changes).spec.units
    assert (units["veterans"].models, units["veterans"].skill, units["veterans"].weapons["musket"].power) == (9, 5, 2)
    assert [units[name].weapons["musket"].range for name in ("musketeers", "veterans")] == [18, 20]


def test_a_table_replaces_the_old_one_even_if_that_was_inherited():
    spec = sim.load("custom/skirmish", set=["units.veterans.weapons={club={}}", "sides.crown.army={gun=2}"]).spec
    assert list(spec.units["veterans"].weapons) == ["club"]
    assert spec.sides["crown"].army == {"gun": 2}


def test_changing_a_side_s_count_leaves_the_named_army_alone():
    spec = sim.load("custom/skirmish", set=["sides.rebels.army=foot", "sides.rebels.army.gun=3"]).spec
    assert spec.sides["rebels"].army == spec.sides["crown"].army | {"gun": 3} != spec.sides["crown"].army


def test_a_loaded_scenario_is_not_changed_by_overrides():
    scenario = sim.load(FIREFIGHT)
    changed = sim.load(scenario, set={"rules.attack.hit.die": np.int64(6), "units.new.base": "dragoons"})
    assert (str(changed.spec.rules.attack[0].die), changed.spec.units["new"].models) == ("d6", 12)
    assert scenario == sim.load(FIREFIGHT)


@pytest.mark.parametrize(
    ("scenario", "settings", "side", "unit", "key", "value"),
    [
        ("flames-of-war", {}, "defender", "german_pak40_1", "position", [20, 30]),
        ("napoleon", {}, "french", "gun_2", "position", [20, 30]),
        ("fire-and-sword", {}, "poles", "dragoons", "position", [20, 30]),
        ("memoir44", {"sides.allies": {"army": {"armor": 2}}}, "allies", "armor_1", "position", [8, 0]),
        ("custom/firefight", {}, "red", "musketeers_1", "models_left", 1),
    ],
)
def test_the_advice_on_placing_a_unit_of_the_army_works(scenario, settings, side, unit, key, value):
    before = sim.load(scenario, set=settings)
    advice = re.findall("`(.*?)`", refusal(sim.load, before, set={f"sides.{side}.units.{unit}.{key}": value}))
    after = sim.load(before, set=advice).spec
    assert after.sides[side].units[unit].model_dump(mode="json")[key] == value
    assert sorted(each.type for each in after.fielded()) == sorted(each.type for each in before.spec.fielded())


def test_an_empty_table_says_how_to_add_to_it():
    assert "`sides.french.units.new={...}`" in refusal(sim.load, "napoleon", set={"sides.french.units.new.facing": 0})


@pytest.mark.parametrize(
    ("scenario", "setting", "meant"),
    [
        ("napoleon", "sides.french.deployment=listed", "sides.french.tactics.deployment"),
        ("flames-of-war", "sides.defender.deployment=listed", "sides.defender.tactics.deployment"),
        ("custom/firefight", "sides.red.gain_to_close=1", "sides.red.weights.gain_to_close"),
        ("custom/firefight", "sides.red={army={dragoons=1}, stance=hold}", "sides.red.tactics.stance"),
    ],
)
def test_a_key_that_belongs_one_level_down_is_suggested(scenario, setting, meant):
    """A side of Flames of War also has the similar `deployment_depth`."""
    assert refusal(sim.load, scenario, set=[setting]).endswith(f"unknown key; did you mean {meant}?")

import re

import numpy as np
import pytest

import sim
from sim.loading.set_syntax import parse_overrides
from sim.loading.vary_syntax import parse_axes
from tests.support import FIREFIGHT, refusal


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

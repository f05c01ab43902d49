"""Nothing unchecked reaches a kernel: each fault is refused, at its key, in the designer's terms."""

import pytest

import sim
from tests.support import BOARDING, FIREFIGHT, HIT_ON_4, custom, refusal, unit

MUSKET = "units.musketeers.weapons.musket"
HIT = "rules.attack.hit"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("units.musketeers.models=0", "units.musketeers.models: found 0, but it must be at least 1"),
        ("units.musketeers.models=201", "at most 200"),
        ("units.musketeers.models=ten", 'found "ten", but it must be a whole number'),
        ("units.musketeers.models=true", "found true, but it must be a whole number"),
        ("units.musketeers.wounds=101", "at most 100"),
        ("units.musketeers.points=-1", "at least 0"),
        ("units.musketeers.wound=2", 'did you mean "wounds"'),
        ("units.musketeers.skil=2", 'did you mean "skill"'),
        ("units.musketeers.aura=2", "reserved"),
        ("units.musketeers.skill=[1]", "must be a number, true, false or text"),
        ("units.musketeers.skill=good", 'gives the text "good"'),
        (f"{MUSKET}.rnage=5", 'did you mean "range"'),
        (f"{MUSKET}.attacks=-1", "whole number from 0"),
        (f"{MUSKET}.attacks=167", "2,004 dice in one attack"),
        (f"{MUSKET}.damage=d6/2", "must give a whole number"),
        (f"{MUSKET}.damage=1001", "the limit is 1,000"),
        (f"{MUSKET}={{power=1,range=3,min_range=4}}", "cannot be above the range"),
        (f"{MUSKET}={{}}", 'weapons.musket: has no value "power", which rules.attack.armour.at_most needs'),
        (f"{MUSKET}={{min_range=50}}", 'has no value "power"'),
        ("units.reserve={models=1,weapons={gun={power=1}},armour=1}", 'units.reserve: has no value "skill"'),
        (
            f"{HIT}.at_most=1/(target.models_left-3)",
            'divides by zero (when "musketeers" attacks "dragoons", target.models_left = 3)',
        ),
        (f"{HIT}.at_most=atacker.skill", 'did you mean "attacker.skill"'),
        (f"{HIT}.at_most=cover", 'there is no name "cover"'),
        (f"{HIT}.at_most=attacker.wounds_left", "reserved"),
        (f"{HIT}.at_most=d6", "only these can roll: attacks, damage"),
        (f"{HIT}.at_most=1{'+1' * 250}", "501 characters"),
        (f"{HIT}.at_most=attacker.skill << 1", "check its operators"),
        (f"{HIT}.at_most=4 if attacker.name else 5", 'tests the text "musketeers"'),
        (f"{HIT}.at_most=4 + (not attacker.name)", "a flag must be true or false"),
        (f"{HIT}.at_most=attacker.name and 4", "a flag must be true or false"),
        (f"{HIT}.at_most={'9' * 400}/7", "beyond the limit"),
        (f"{HIT}.always_pass=attacker.skill > 1", "gives true, but it must give a face"),
        (f"{HIT}.critical=true", "gives true, but it must give a face"),
        ("rules.morale={die=6,at_most=weapon.power}", 'there is no name "weapon.power"'),
        ("rules.defaults.unit.base=dragoons", "base cannot be a default"),
        (f"{HIT}.at_least=3", "either at_least or at_most"),
        (f"{HIT}.die=0", "a die is a number of sides"),
        (f"{HIT}.critical=11", "makes every face critical"),
        (f"{HIT}.per_damage=true", "must come last"),
        (f"{HIT}.name=armour", "two steps have this name"),
        (f"{HIT}={{die=6,at_least=4,critical=6,critical_extra=-1}}", "from 0 to"),
        (f"{HIT}={{die=6,at_least=4,critical=6,critical_extra=200}}", "2,412 dice"),
        ("rules.attack.armour.critical=1", "a save has no criticals"),
        ("rules.conditions=[range]", "already has a meaning"),
        ("rules.initiative_die=1", "at least 2"),
        ("rules.strikes=initative", 'did you mean "initiative"'),
        ("rules.turns=201", "at most 200"),
        ("rules.start_turn=7", "the last turn is 6"),
        ("rules.distance=-1", "at least 0"),
        ("rules.morale={die=6,at_least=unit.nerve}", 'has no value "nerve"'),
        ("rules.morale={die=6,at_least=attacker.skill}", 'there is no name "attacker.skill"'),
        ("sides.red.conditions=[cover]", "is not in rules.conditions"),
        ("sides.red.units={x={type=dragoons,models_left=13}}", "has only 12 models"),
        ("sides.red.rerolls=-1", "at least 0"),
        ("units.musketeers.points=0", "no share to compare"),
    ],
    ids=lambda text: text[:50],
)
def test_refused(setting, message):
    assert message in refusal(sim.load, FIREFIGHT, set=[setting])


def test_no_roll_is_worked_out_from_a_step_already_refused():
    changes = ["rules.attack.wound.save=true", "units.walker.weapons.shell.attacks=1000"]
    (line,) = refusal(sim.load, "custom/hit-wound-save", set=changes).splitlines()
    assert "a save has no criticals" in line


def test_a_bad_default_is_blamed_once():
    (line,) = refusal(sim.load, FIREFIGHT, set=["rules.defaults.unit.wounds=0"]).splitlines()
    assert "rules.defaults.unit.wounds: found 0, but it must be at least 1" in line


def test_dividing_by_an_unlimited_range_gives_a_whole_number():
    assert sim.odds(custom({"a": unit(1, {"attacks": "2 - range // weapon.range"})}), "a", "a").mean_damage == 2


def test_too_many_weapons():
    assert "the limit is 16" in refusal(custom, {"a": unit(weapons={f"w{number}": {} for number in range(17)})})


def test_too_many_tables():
    units = {"a": unit(200, {"attacks": 10, "damage": "d6"}, wounds=100)}
    assert "256 MB" in refusal(custom, units, attack=[HIT_ON_4], spill=False)


def test_a_fault_at_a_range_counts_only_if_units_can_get_there():
    step = HIT_ON_4 | {"at_least": "36 / range"}
    assert sim.odds(custom({"a": unit(6, {})}, attack=[step], distance=9), "a", "a").mean_damage == pytest.approx(3)
    assert "range = 0" in refusal(custom, {"a": unit(6, {}, move=1)}, attack=[step], distance=9)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("units.brutes.colour=green", 'no rule reads this, so it has no effect: "colour"'),
        ("rules.attack.hit.always_fail=0", "d6 cannot show 0"),
        ("rules.attack.hit.critical=7", "d6 cannot show 7"),
        ("rules.attack.hit.reroll_failed=1", "for one face use reroll_face"),
        ("rules.strikes=simultaneous", 'rerolls: has no effect unless rules.strikes = "initiative"'),
        ("rules.conditions=[cover,night]", 'no expression reads "night"'),
        ("units.brutes.weapons.cannon.count=4", "so all carry it"),
    ],
)
def test_warned_of(setting, message):
    with pytest.warns(sim.InputWarning, match=message):
        sim.load(BOARDING, set=[setting])


@pytest.mark.filterwarnings("error")
def test_notes_are_ignored_and_defaults_fill_gaps():
    changes = {"units.brutes.notes": "big", "rules.defaults.unit.wounds": 9, "units.brutes.wounds": None}
    units = sim.load(BOARDING, set=changes).spec.units
    assert (units["brutes"].wounds, units["troopers"].wounds) == (9, 2)

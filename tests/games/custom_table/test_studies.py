"""The studies that have something of their own to do in this game."""

import pytest

import sim
from tests.support import refusal

WOOD = {"table.random": {}, "table.areas.wood": {"type": "woods", "position": [24, 24], "radius": 4}}
FACING = {
    "rules.at_limit": "losses",
    "sides.garrison.army": {},
    "sides.garrison.units": {
        "rifles": {"type": "guards", "position": [24, 12]},
        "tube": {"type": "mortar", "position": [24, 6]},
    },
    "sides.warband.army": {},
    "sides.warband.units": {"mob": {"type": "marauders", "position": [24, 34]}},
}


def test_behind_a_wood_only_indirect_fire_has_odds():
    scenario = sim.load("custom-table/crossroads", set=WOOD | FACING)
    assert "rifles cannot shoot, since it cannot see the target" in refusal(sim.odds, scenario, "rifles", "mob")
    shells, hits, blast, unblocked = 2, 1 / 2, 3, 4 / 6
    assert sim.odds(scenario, "tube", "mob").to_dict()["mean_damage"] == pytest.approx(
        shells * hits * blast * unblocked
    )


def test_a_placed_copy_starts_as_the_first_battle_of_the_original_does(tmp_path):
    placed = sim.new("custom-table/river-raid", tmp_path / "placed.toml", placed=True)
    original, copy = (sim.replay(each).events for each in ("custom-table/river-raid", placed))
    assert list(copy.text[copy.turn == 0]) == list(original.text[original.turn == 0])


def test_check_tells_the_conditions_of_steps_and_the_rules_of_morale():
    text = str(sim.check("custom-table/crossroads"))
    assert "of at least 5, only if target.regeneration" in text
    assert "at a strength of at most 0.5, and on losing a melee." in text
    assert "Its second chance is a roll on d6, of at least 4, if unit.fearless." in text
    assert "An aura reaches 6." in text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"units.reeve.tags": "Leader, Aura(Nerve(9))"}, "every unit of its side has its own nerve"),
        ({"units.reavers.weapons.axe": {"attacks": 2}}, "give a range, or 0 for melee, to axe"),
    ],
)
def test_warnings_of_a_first_draft(change, words):
    with pytest.warns(sim.InputWarning, match=words):
        sim.load("custom-table/river-raid", set=change)
    assert not sim.load("custom-table/river-raid", set={"units.reeve.tags": "Leader, Aura(Nerve(+1))"}).warnings


@pytest.mark.parametrize("both", [False, True])
def test_tune_says_that_there_is_only_the_deployment_to_search(both):
    def is_said(**options):
        return "no tactics to tune except its deployment" in str(sim.tune("custom-table", both=both, **options))

    assert is_said(trials=20, jobs=1)
    assert not is_said(vary={"sides.garrison.weights.caution": [0, 2]}, trials=20, jobs=1)


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_set_changes_one_value_of_a_table_that_the_game_fills_in():
    written = sim.load("custom-table/river-raid").data["rules"]
    plain = sim.load("custom-table/river-raid", set={"rules": {k: v for k, v in written.items() if k != "actions"}})
    rules = sim.load(plain, set={"rules.actions.rush.move": 15, "rules.dangerous.at_least": 3}).spec.rules
    assert list(rules.actions) == ["hold", "advance", "rush", "charge"]
    assert rules.actions["rush"].move != plain.spec.rules.actions["rush"].move
    assert rules.dangerous.die == plain.spec.rules.dangerous.die


def test_an_aura_that_needs_a_weapon_names_those_who_lack_it():
    first, second, *_ = next(iter(sim.load("custom-table").spec.sides.values())).army
    with pytest.warns(sim.InputWarning, match=f"brings no weapon, so impact does nothing for .*{second}"):
        sim.load("custom-table", set={f"units.{first}.tags": "Impact(1), Aura(Impact(+1))", f"units.{second}.tags": ""})

"""Scenarios of the three table games that can be played, but probably not as their authors meant."""

import pytest

import sim
from sim import games

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

HILL = {"objectives": {"hill": {"position": [50, 85], "radius": 3}}}
STILL = {"speeds.infantry": {"arm": "foot", "move": 0}, "weapons.musket.ranges": [5], "rules.base_size": 1}


def guarded_gun(x):
    """The gun is 5 wide and the guard 15, so at x = 42 they are 12 apart."""
    units = {"gun": {"type": "gun", "position": [20, 5]}, "guard": {"type": "guard", "position": [x, 5]}}
    return {f"sides.french.units.{name}": unit for name, unit in units.items()}


def water(x, y, width, depth=2):
    return {"type": "water", "position": [x, y], "size": [width, depth]}


@pytest.mark.parametrize("game", ["napoleon", "fire-and-sword", "flames-of-war"])
def test_built_in_scenarios_have_no_warning(game):
    for file in games.find(game).scenarios.glob("*.toml"):
        assert sim.load(f"{game}/{file.stem}").warnings == ()


@pytest.mark.parametrize(
    ("scenario", "settings", "words"),
    [
        ("napoleon/vanguards", {"sides.french.tactics.reroll": "never"}, "tactics.reroll: has no effect"),
        ("napoleon/vanguards", {"sides.austrian.spent.cavalry": 1}, "does not give double actions"),
        ("napoleon/vanguards", {"rules.merge_floor": "ten"}, "neither side's command gives merging"),
        ("napoleon/vanguards", {"rules.staff_price": 9}, "neither side has a general staff"),
        ("napoleon/firefight", {"rules.tether": 9}, "neither side has a guard"),
        ("napoleon/vanguards", {"rules.guards_per": "game"}, "no more than 2 guards between them"),
        ("napoleon/firefight", guarded_gun(44), "guard starts about 14 from gun, which it protects"),
        ("napoleon/firefight", {"sides.french.command_position": [9, 9]}, "no command unit"),
        ("napoleon", {"units.gun.range": 0, "units.gun.canister_range": 0, "units.gun.canister_dice": 0}, "never"),
        ("napoleon", {"units.cuirassiers.move": 0}, "units.cuirassiers: can never attack"),
        ("napoleon/firefight", {"sides.french.units.line.position": [60, 5]}, "no unit can come within range"),
        ("fire-and-sword", {"units.pikemen.melee": 0}, "units.pikemen: can never attack"),
        ("fire-and-sword", {"units.pikemen.impetus": 3}, "has no horses"),
        ("fire-and-sword/battle", {"weapons.mortar.ranges": [9]}, "can never fire"),
        ("fire-and-sword/firefight", {"units.musketeers.ammunition": 1}, "a salvo uses 2 rounds"),
        ("fire-and-sword/firefight", {"sides.red.tactics.caracole": "never"}, "no unit of the side has caracole"),
        ("fire-and-sword/firefight", {"rules.deployment_depth": 9}, "no army deploys"),
        ("fire-and-sword/firefight", STILL | {"rules.turns": 1}, "no unit can come within range"),
        ("fire-and-sword/firefight", STILL | HILL | {"rules.turns": 1}, "hill: no unit can reach it"),
        ("fire-and-sword/firefight", HILL | {"table.areas": {"a": water(50, 85, 20, 16)}}, "keeps red and blue from"),
        ("fire-and-sword/firefight", HILL | {"table.areas": {"a": water(50, 50, 100, 0.1)}}, "keeps red from"),
        ("flames-of-war/tank-duel", {"teams.panzer_iv": {"kind": "gun"}}, "german_panzer_iv: can never attack"),
        ("flames-of-war", {"teams.mortar.anti_tank": 9}, "the team has no range"),
        ("flames-of-war", {"units.us_rifles.massed": True}, "fewer than 15"),
        ("flames-of-war", {"rules.night_move": 4}, "it is day"),
        ("flames-of-war", {"rules.over_the_wire": True}, "neither side has wire or minefields"),
        ("flames-of-war", {"rules.remove_objectives_on": [5, 6, 7]}, "the attacker placed 2 objectives"),
        ("flames-of-war", {"rules.remove_objectives_on": [6, 8]}, "turn 8 has no effect"),
        ("flames-of-war", {"rules.win_from": 9}, "holding an objective never wins"),
        ("flames-of-war/no-mans-land", {"rules.reserves_from": 13}, "reserves never arrive"),
        ("flames-of-war/mirror", {"objectives.mill.placed_by": "red"}, "blue placed none"),
        ("flames-of-war", {"rules.turns": 2}, "objectives.bridge: no unit of attacker can reach it"),
    ],
)
def test_warnings(scenario, settings, words):
    (warning,) = sim.load(scenario, set=settings).warnings
    assert words in warning


@pytest.mark.parametrize(
    ("scenario", "settings"),
    [
        ("napoleon/vanguards", {"sides.austrian.tactics.reroll": "never", "rules.small_command_price": 9}),
        ("napoleon/firefight", {"sides.french.units.line.position": [60, 28.5]}),
        ("napoleon/firefight", guarded_gun(42)),
        ("napoleon/firefight", guarded_gun(44) | {"rules.start_turn": 3}),
        ("napoleon/meeting", {"rules.guards_per": "game"}),
        ("fire-and-sword/firefight", HILL | {"table.areas": {"a": water(20, 50, 40), "b": water(72, 50, 56)}}),
        ("fire-and-sword/firefight", HILL | {"table.areas": {"a": water(50, 85, 5, 5)}}),
        ("flames-of-war", {"rules.turns": 3}),
        ("flames-of-war", {"rules.light": "dawn", "rules.night_move": 4}),
    ],
)
def test_what_only_just_works_has_no_warning(scenario, settings):
    assert sim.load(scenario, set=settings).warnings == ()


@pytest.mark.parametrize("game", ["napoleon", "fire-and-sword", "flames-of-war"])
def test_counter_labels_name_counters_and_keep_points_for_armies(game):
    loaded = sim.load(game)
    counters, labels = (
        loaded.game_definition.prepare(loaded.spec).schema.counters,
        loaded.game_definition.counter_labels,
    )
    assert set(labels) <= set(counters)
    assert all("Order points" in labels[name] for name in counters if "points" in name)


@pytest.mark.parametrize("scenario", ["napoleon", "fire-and-sword", "memoir44", "flames-of-war/tank-duel"])
def test_deployment_has_no_effect_once_every_unit_is_placed(scenario, tmp_path):
    side = sim.load(scenario).sides[0]
    settings = {f"sides.{side}.tactics.deployment": "listed"}
    placed = sim.load(sim.new(scenario, tmp_path / "placed.toml", placed=True), set=settings)
    (warning,) = placed.warnings
    assert warning.endswith(f"sides.{side}.tactics.deployment: has no effect, since all the side's units are placed")
    settings[f"sides.{side}.army"] = {next(placed.spec.fielded()).type: 1}
    assert not any("deployment" in each for each in sim.load(placed, set=settings).warnings)


@pytest.mark.parametrize(("go_for", "is_idle"), [("weakest", False), ("nearest", True)])
def test_a_placed_attacker_s_deployment_may_still_choose_its_objective(go_for, is_idle):
    units = {"tanks": {"type": "us_sherman", "position": [36, 4]}}
    side = {"units": units, "tactics": {"deployment": "listed", "go_for": go_for}}
    warnings = sim.load("flames-of-war", set={"sides.attacker": side}).warnings
    assert any("tactics.deployment: has no effect" in each for each in warnings) == is_idle

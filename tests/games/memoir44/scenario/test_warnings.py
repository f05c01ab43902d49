"""Scenarios that can be played, but not as their authors meant."""

import contextlib

import pytest

import sim
from sim.games.memoir44 import GAME
from sim.games.memoir44.rules.hexes import POSITIONS, named
from sim.loading import pipeline
from tests.games.memoir44.board import each, scenario
from tests.games.memoir44.files import official

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

WIDE_RIVER = " ".join(named(position) for position in POSITIONS if position[0] in (3, 4))
GOAL = {"objectives": {"over": {"side": "allies", "hexes": each("2,14")}}}


def problems(*arguments, **keywords):
    return [str(problem) for problem in pipeline.check(GAME, scenario(*arguments, **keywords))[1]]


def test_touching_bridges_and_the_objective_behind_them():
    bridges, objective = problems("5,11", "0,0", more=GOAL, river=WIDE_RIVER, bridge="4,12 3,13")
    assert "between the bridges at 3,13 4,12; board.spans" in bridges
    assert objective.startswith("objectives.over: allies can never score it")


@pytest.mark.parametrize(
    "more",
    [
        {"board": {"spans": [each("5,11 4,12 3,13 2,14")], "hexes": {"bridge": each("4,12 3,13")}}},
        {"sides": {"allies": {"paradrop": {"units": 1}}}},
        {"sides": {"allies": {"paradrop": {"units": 1, "aim": [6, 12]}}}},
        {"terrain": {"river": {"closed_to": ["armor"]}}},
    ],
)
def test_any_way_across_is_enough(more):
    assert problems("5,11", "0,0", more=GOAL | more, river=WIDE_RIVER) == []


@pytest.mark.parametrize(("kind", "warnings"), [("infantry", 0), ("armor", 1)])
def test_an_objective_must_be_open_to_one_of_the_sides_arms(kind, warnings):
    assert len(problems(f"5,11:{kind}", more=GOAL, bunker="2,14")) == warnings


def test_an_objective_needs_enough_hexes_in_reach_and_enough_units():
    def goal(hold):
        return {"objectives": {"line": {"side": "allies", "hexes": each("2,0 2,2 2,4"), "hold": hold}}}

    assert problems("8,0 8,2", more=goal(2), river="2,0") == []
    assert "can reach 2,0" in problems("8,0 8,2 8,4", more=goal(3), river="2,0")[0]
    assert "never hold 3 hexes, with 2 units" in problems("8,0 8,2", more=goal(3))[0]


def test_units_that_no_enemy_can_come_near_are_named():
    moat = " ".join(named(position) for position in POSITIONS if position[0] in (3, 4, 5))
    allies, axis = problems("8,0 8,2:artillery 8,4:armor", "0,0", river=moat)
    assert ("8,0 and 8,4 can never attack" in allies, "0,0 can never attack" in axis) == (True, True)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("units.armor.dice=[0]", "armor_1 and armor_2 can never attack"),
        ("units.artillery.move_and_battle=2", "units.artillery.move_and_battle: found 2, but move = 1"),
        ("units.artillery.overruns=true", "units.artillery.overruns: has no effect"),
        ("terrain.cliff.stop=true", "terrain.cliff: has no effect in a battle"),
        ("terrain.marsh={stop=true}", "terrain.marsh: has no effect in a battle"),
        ("terrain.town.emplacement=true", "terrain.town.emplacement: has no effect"),
        ("terrain.open.protects=axis", "terrain.open.protects: has no effect"),
        ("terrain.town.battle=false", "terrain.town.penalty: has no effect"),
        ("sides.axis.paradrop.aim=[4,4]", "sides.axis.paradrop: has no effect"),
        ("sides.axis.air_spotters=[[0,22]]", "sides.axis.air_spotters: has no effect"),
        ("objectives={} sides.axis.tactics.objectives=2", "sides.axis.tactics.objectives: has no effect"),
    ],
)
def test_a_key_that_can_have_no_effect(settings, words):
    assert words in sim.load("memoir44", set=settings.split()).warnings[0]


@pytest.mark.parametrize("name", ["crossroads", "landing", "counterattack"])
def test_a_built_in_scenario_has_no_warning_even_when_written_out(name, tmp_path):
    assert sim.load(sim.new(f"memoir44/{name}", tmp_path / "mine.toml")).warnings == ()


def test_the_publishers_other_scenarios_raise_no_false_alarm():
    specs = []
    for file in official("expansions/2-PegasusBridge").parent.glob("*.m44"):
        with contextlib.suppress(sim.InputError):
            specs.append(sim.load(file).spec)
    assert len(specs) >= 18
    assert [problem for spec in specs for problem in GAME.review(spec)] == []


def test_units_are_not_checked_against_a_board_that_is_wrong():
    (problem,) = problems("4,12", forest="4,12", river="4,12")
    assert "one ground" in problem


def test_a_paradrop_that_is_left_in_a_position():
    drop = {"sides.allies.paradrop.units": 2}
    assert not sim.load("memoir44", set=drop).warnings
    (warning,) = sim.load("memoir44", set=drop | {"rules.start_turn": 4}).warnings
    assert "sides.allies.paradrop.units: they still drop as turn 4 begins" in warning

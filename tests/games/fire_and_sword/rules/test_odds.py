"""`sim odds` against the rules' worked figures, against Icepool, and against the battles."""

import icepool
import pytest

import sim
from sim.engine.tallies import CASUALTIES
from sim.games.fire_and_sword.enums import Counter
from tests.games.fire_and_sword.position import Position, at
from tests.support import assert_rate, refusal


def odds(attacker, target, distance, conditions="", scenario="fire-and-sword"):
    return sim.odds(scenario, attacker, target, range=distance, conditions=conditions.split())


def test_the_worked_example_and_its_workings():
    result = odds("musketeers", "reiters", 15, "cover")
    assert result.to_dict()["mean_damage"] == pytest.approx(1.08)
    assert "hitting on 2 or less (Skill 4, cover -1, long range -1)" in " ".join(str(result).split())


@pytest.mark.parametrize(
    ("attacker", "target", "distance", "conditions", "dice", "needed", "save"),
    [
        ("musketeers", "pancerni", 10, "", 6, 4, 3),
        ("musketeers", "pancerni", 10, "cover works", 6, 2, 3),
        ("musketeers", "tatars", 10, "poor_visibility in_melee", 6, 1, 1),
        ("musketeers", "pikemen", 40, "moved cover", 6, 1, 1),
        ("musketeers", "pikemen", 20, "countermarch moved", 12, 3, 1),
        ("musketeers", "pikemen", 10, "salvo moved", 12, 4, 1),
        ("reiters", "pikemen", 5, "caracole", 6, 3, 2),
        ("reiters", "pikemen", 5, "caracole cramped", 6, 2, 2),
        ("pancerni", "winged_hussars", 10, "", 2, 2, 6),
        ("winged_hussars", "pancerni", 0, "", 6, 5, 5),
        ("winged_hussars", "pancerni", 0, "charge", 6, 6, 2),
        ("pikemen", "reiters", 0, "disorganised", 8, 3, 2),
        ("musketeers", "pikemen", 41, "", 0, 1, 1),
        ("mortar", "pikemen", 9, "", 0, 1, 1),
    ],
)
def test_against_icepool(attacker, target, distance, conditions, dice, needed, save):
    wounds = dice @ ((icepool.d10 <= needed) @ (icepool.d10 > save))
    result = odds(attacker, target, distance, conditions).to_dict()
    assert result["damage"] == pytest.approx([float(wounds.probability(count)) for count in range(dice + 1)])
    bases = sim.load("fire-and-sword").spec.units[target].models
    removed = wounds.map(lambda count: min(count, 3 * bases))
    assert result["mean_wounds_removed"] == pytest.approx(float(removed.mean()))
    assert result["mean_losses"] == pytest.approx(float(wounds.map(lambda count: min(count // 3, bases)).mean()))


def test_wounds_beyond_the_targets_own_are_not_removed():
    """A salvo is 12 dice that hit on 4, against a save of 1. A gun is one base of 3 wounds."""
    removed = (12 @ ((icepool.d10 <= 4) @ (icepool.d10 > 1))).map(lambda count: min(count, 3))
    result = odds("musketeers", "light_gun", 10, "salvo").to_dict()
    assert result["wounds_removed"] == pytest.approx([float(removed.probability(count)) for count in range(4)])
    assert result["mean_damage"] == pytest.approx(12 * 0.4 * 0.9)


@pytest.mark.parametrize(
    ("attacker", "distance", "conditions", "message"),
    [
        ("musketeers", 11, "salvo", "short range"),
        ("musketeers", 5, "salvo countermarch", "choose one"),
        ("dragoons", 5, "countermarch", "no ability"),
        ("reiters", 5, "cramped", "add the condition caracole"),
        ("reiters", 0, "cover", "round of melee"),
        ("reiters", 5, "charge", "range=0"),
        ("light_gun", 0, "charge", "cannot charge"),
        ("commander", 0, "charge", "cannot charge"),
    ],
)
def test_conditions_that_cannot_be(attacker, distance, conditions, message):
    assert message in refusal(odds, attacker, "pikemen", distance, conditions)


@pytest.mark.parametrize(
    ("attacker", "condition", "settings", "message"),
    [
        ("musketeers", "salvo", {"units.musketeers.ammunition": 1}, "uses 2 rounds"),
        ("dragoons", "caracole", {"units.dragoons.abilities": ["caracole"]}, "on horseback"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*a salvo uses 2 rounds:sim.InputWarning")
def test_ways_to_fire_that_a_battle_would_not_allow(attacker, condition, settings, message):
    assert message in refusal(odds, attacker, "pikemen", 5, condition, sim.load("fire-and-sword", set=settings))


@pytest.mark.parametrize(("mounted", "skill"), [(False, 4), (True, 3)])
def test_foot_on_their_wagons_are_in_cover_as_in_a_battle(mounted, skill):
    red, blue = {"unit": at("musketeers", 50, 26, order="defence")}, {"foe": at("dragoons", 50, 44, mounted=mounted)}
    position = Position(red, blue, more={"units": {"dragoons": {"rides": "wagon"}}})
    settings = {"units.dragoons.rides": "wagon", "sides.blue.units": blue}
    result = odds("musketeers", "foe", 10, scenario=sim.load("fire-and-sword/firefight", set=settings))
    assert position.volley(position.unit)[1] == skill
    assert result.to_dict()["mean_damage"] == pytest.approx(6 * skill / 10 * 0.9)


def test_a_volley_in_battle_has_the_same_odds():
    """In one turn red countermarches at 15 cm, at a target that cannot move or answer."""
    blue = {"order_points": 0, "units": {"foe": {"type": "pancerni", "position": [50, 57], "ammunition": 0}}}
    settings = {"rules.turns": 1, "rules.boost_shots": False, "sides.red.tactics.drill": "countermarch"}
    loaded = sim.load("fire-and-sword/firefight", set=settings | {"sides.blue": blue})
    tallies, trials = loaded.game_definition.prepare(loaded.spec).play(3, 0, 300_000), 300_000
    assert tallies.counters[Counter.COUNTERMARCHES, 0] == trials
    expected = odds("musketeers", "pancerni", 15, "countermarch").to_dict()
    assert_rate(tallies.counters[Counter.WOUNDS, 0], 12 * trials, expected["mean_damage"] / 12)
    losses = tallies.finals(CASUALTIES)[1].sum(axis=0)
    for count, chance in zip(losses[: len(expected["losses"])], expected["losses"], strict=True):
        assert_rate(count, trials, chance)

"""What a command requires of an army, what it costs, and what else a scenario is refused for."""

import pytest

import sim
from sim.games.napoleon import GAME
from sim.games.napoleon.scenario.troops import armies_of
from tests.support import refusal

FOR_A_STAFF = {"line_infantry": 3, "hussars": 3, "gun": 3}
FOR_A_SMALL_COMMAND = {"line_infantry": 2, "hussars": 2, "gun": 1}
SMALL_UNITS = {
    "units.company": {"base": "line_infantry", "models": 19},
    "units.troop": {"base": "hussars", "models": 6},
}


def loaded(command, army, **settings):
    french = {"sides.french.command": command, "sides.french.army": army}
    return sim.load("napoleon/mirror", set=SMALL_UNITS | french | settings)


@pytest.mark.parametrize(
    ("command", "army", "unit"),
    [
        ("staff", FOR_A_STAFF, ["general_staff"]),
        ("rerolls", FOR_A_SMALL_COMMAND, ["small_command"]),
        ("double_actions", FOR_A_SMALL_COMMAND | {"guard": 2}, ["small_command"]),
        ("merging", FOR_A_STAFF, ["small_command"]),
        ("none", {"gun": 1, "guard": 1}, []),
    ],
)
def test_an_army_that_qualifies_gets_its_command_unit_for_nothing(command, army, unit):
    troops, _ = armies_of(loaded(command, army).spec)
    assert [troop.fielded.id for troop in troops if troop.profile.arm == "command"] == unit
    assert all(troop.men == troop.profile.models for troop in troops)


@pytest.mark.parametrize(
    ("command", "army", "told"),
    [
        ("staff", FOR_A_STAFF | {"gun": 2}, "for a general staff the army needs 1 more gun (it has 2 of 3)"),
        ("staff", FOR_A_STAFF | {"line_infantry": 2, "company": 1}, "1 more infantry unit of 20 or more"),
        ("staff", FOR_A_STAFF | {"hussars": 1, "troop": 2}, "2 more cavalry units of 7 or more (it has 1 of 3)"),
        ("staff", FOR_A_STAFF | {"line_infantry": 2, "guard": 1}, "guards do not count"),
        ("rerolls", FOR_A_SMALL_COMMAND | {"line_infantry": 1}, "for a small command the army needs 1 more infantry"),
        ("merging", {"line_infantry": 2, "hussars": 1}, "(it has 1 of 2) and 1 more gun (it has 0 of 1)"),
        ("staff", FOR_A_STAFF | {"guard": 3}, "has 3 guard detachments, but the limit is 2"),
        ("none", {"gun": 1, "guard": 2}, "each guard protects a command unit or a gun of its own"),
        ("none", {"gun": 1, "general_staff": 1}, "set the side's command"),
    ],
)
def test_an_army_is_told_what_it_lacks(command, army, told):
    assert told in refusal(loaded, command, army)


def test_guards_protect_the_command_unit_and_then_a_gun():
    for command, wards in ("staff", ["general_staff", "gun_1"]), ("none", ["gun_1", "gun_2"]):
        outline = GAME.outline(loaded(command, FOR_A_STAFF | {"guard": 2}).spec)
        assert [line.split()[-1][:-1] for line in outline if line.startswith("french guard")] == wards


@pytest.mark.parametrize(("price", "sizes"), [(2, [20, 20, 20]), (3, [19, 20, 20]), (50, [16, 17, 17])])
def test_a_command_with_a_price_is_paid_for_in_infantrymen(price, sizes):
    settings = {"rules.staff_price": price, "units.line_infantry.points": 100, "sides.austrian.command": "none"}
    troops, _ = armies_of(loaded("staff", FOR_A_STAFF, **settings).spec)
    assert [troop.men for troop in troops if troop.profile.arm == "infantry"] == sizes


@pytest.mark.parametrize(
    ("own", "army", "command"),
    [
        ("staff", FOR_A_STAFF, "staff"),
        ("staff", FOR_A_SMALL_COMMAND, "double_actions"),
        ("rerolls", FOR_A_STAFF, "rerolls"),
        ("staff", {"hussars": 5}, "none"),
        ("staff", {"hussars": 5, "guard": 1}, None),
    ],
)
def test_a_generated_army_gets_the_best_command_for_which_it_qualifies(own, army, command):
    keys = GAME.muster(loaded(own, FOR_A_STAFF).spec, 0, army)
    assert (keys and keys["command"]) == command


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"rules.staff_price": 5000}, "cannot pay that"),
        ({"rules.ranks_firing": [1, 2]}, "each of the die's 6 faces"),
        ({"rules.deployment_depth": 41}, "the centre line is 40 from"),
        ({"units.line_infantry.models": 41}, "units.line_infantry.models"),
        ({"units.guard.models": 21}, "two ranks of 10 at most"),
        ({"units.hussars.models": 21}, "42 dice, but the limit is 40"),
        ({"units.hussars.range": 5}, "is only for infantry and artillery"),
        ({"units.gun.canister_range": 70}, "its range is 60"),
        ({"units.gun.canister_dice": 0}, "canister needs both"),
        ({"units.general_staff.points": 10}, "rules.staff_price"),
        ({"sides.french.spent.cavalry": 3}, "a side has only 2"),
        ({"sides.french.command_position": [1, 1]}, "sides.french.command_position"),
        ({"sides.french.units.a": {"type": "gun", "position": [9, 30], "formation": "march"}}, "no march formation"),
        ({"sides.french.units.a": {"type": "gun", "position": [9, 30], "models_left": 5}}, "gun has 4"),
        ({"table.width": 16}, "no room for it"),
    ],
)
def test_refusals(settings, told):
    assert told in refusal(sim.load, "napoleon/mirror", set=settings)


def test_the_largest_armies_play():
    army = {"line_battalion": 20, "hussars": 20, "gun": 22, "guard": 2}
    settings = {"armies.corps": army, "table.width": 500, "rules.deployment_depth": 30}
    for player in "heuristic", "random":
        run = sim.run("napoleon/mirror", set=settings | {"sides.french.player": player}, trials=50).to_dict()
        assert sum(run["endings"].values()) == 50


def test_results_say_that_the_base_rules_are_our_own():
    assert "the base rules under them are this project's own" in str(sim.run("napoleon/firefight", trials=10))

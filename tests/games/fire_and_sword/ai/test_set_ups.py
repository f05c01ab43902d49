"""Deployment by role."""

import itertools
import math

import pytest

import sim
from sim.games.fire_and_sword import GAME
from sim.games.fire_and_sword.ai.set_ups import set_ups
from sim.tabletop.blocks import collide
from tests.games.fire_and_sword.battles import loaded, match_of
from tests.games.fire_and_sword.position import area


def starts(match, trials):
    """The units of each battle, before its first turn."""
    for trial in range(trials):
        battle = match.replay(0, trial).snapshots[0]
        yield battle, battle.units[: battle.settings.unit_count]


def test_the_order_of_an_armys_keys_means_nothing():
    army = loaded("take-and-hold").spec.sides["poles"].army
    usual, backwards = (
        match_of("take-and-hold", **{"sides.poles.army": dict(order(army.items()))}).play(0, 0, 200).flat
        for order in (iter, reversed)
    )
    assert usual.tolist() == backwards.tolist()


@pytest.mark.parametrize(("deployment", "is_drawn"), [("best", True), ("listed", False)])
def test_battles_draw_their_set_ups_unless_the_army_is_listed(deployment, is_drawn):
    match = match_of("mirror", **{"sides.red.tactics.deployment": deployment})
    seen = {tuple(unit.at.x for unit in units if unit.side == 0) for _, units in starts(match, 30)}
    assert len(seen) >= 3 if is_drawn else len(seen) == 1


def test_foot_stand_inside_light_horse_and_the_officer_behind():
    for set_up in set_ups(loaded("take-and-hold").spec)[0]:
        line = sorted((name for name in set_up if name != "commander_1"), key=lambda name: set_up[name].x)
        assert {line[0], line[-1]} == {"cossack_horse_1", "cossack_horse_2"}
        assert all(set_up["commander_1"].y < set_up[name].y for name in line)


def test_the_line_faces_the_most_valuable_objective():
    """The squares of the victory points weight the places 75 and 25 by 9 and 1, which gives 70."""
    mill, barn = {"position": [75, 50], "radius": 5, "victory_points": 3}, {"position": [25, 50], "radius": 5}
    for (set_up,) in set_ups(loaded("caracole", objectives={"mill": mill, "barn": barn}).spec):
        assert [block.x + 50 for block in set_up.values()] == pytest.approx([70])


def test_a_gun_takes_cover_that_is_near_its_place():
    settings = {"sides.horse.army": {"light_gun": 1}, "sides.horse.tactics": {}}
    settings["table.areas.redoubt"] = area("works", 53, 33, 3, 6)
    best = set_ups(loaded("caracole", **settings).spec)[0][0]["light_gun_1"]
    assert abs(best.x - 3) < 1.5


def test_any_two_set_ups_fit_together_in_a_zone_that_both_sides_share():
    zone = {"position": [50, 50], "size": [70, 60]}
    red, blue = set_ups(loaded("mirror", **{"sides.red.zone": zone, "sides.blue.zone": zone}).spec)
    assert len(red) > 1
    for ours, theirs in itertools.product(red, blue):
        assert not any(collide(*pair) for pair in itertools.combinations([*ours.values(), *theirs.values()], 2))


def test_in_every_set_up_a_unit_has_the_nearest_colonel():
    army = {"musketeers": 3, "reiters": 3, "general": 1, "colonel": 2}
    for battle, units in starts(match_of("mirror", **{"sides.red.army": army}), 10):
        colonels = {place: units[battle.sides[0].officers[place].unit].at for place in (1, 2)}
        for unit in (unit for unit in units if unit.side == 0 and not unit.is_officer):
            ways = {place: math.hypot(at.x - unit.at.x, at.y - unit.at.y) for place, at in colonels.items()}
            assert ways[unit.colonel] == pytest.approx(min(ways.values()))


@pytest.mark.parametrize("name", ["take-and-hold", "ambush"])
def test_a_set_up_that_is_written_out_is_the_best_one(name):
    scenario = loaded(name)
    sides = GAME.placed_sides(scenario.spec)
    written = {f"sides.{side}.{key}": value for side, keys in sides.items() for key, value in keys.items()}
    for (placed,), drawn in zip(set_ups(sim.load(scenario, set=written).spec), set_ups(scenario.spec), strict=True):
        assert placed == {unit: pytest.approx(block, abs=1e-5) for unit, block in drawn[0].items()}


def test_an_army_that_fits_its_zone_gets_no_deeper_one():
    """Packed tightly, eight companies and an officer fill the zone, but no plan by role does."""
    settings = {"rules.deployment_depth": 8, "sides.horse": {"army": {"musketeers": 8, "commander": 1}}}
    for set_up in set_ups(loaded("caracole", **settings).spec)[0]:
        assert max(block.y + block.half_depth for block in set_up.values()) == pytest.approx(-42)


def test_an_army_that_fits_only_in_some_orders_is_accepted():
    """Each row of the zone holds one unit 12 cm wide and one 8 cm wide. By name, the narrow ones would share a row."""
    units = {"units.a": {"base": "pikemen"}, "units.z": {"base": "musketeers"}}
    side = {"zone": {"position": [50, 10], "size": [20, 16]}, "army": {"z": 2, "a": 2}}
    assert len(set_ups(loaded("caracole", **units, **{"sides.horse": side}).spec)[0][0]) == 4


def test_a_longer_line_closes_up():
    """Companies are 12 cm wide. Three have the usual gaps of 3 cm, and four close up to 50 cm in all."""

    def width(companies):
        side = {"army": {"musketeers": companies}}
        blocks = set_ups(loaded("caracole", **{"sides.horse": side}).spec)[0][0].values()
        return max(block.x + block.half_width for block in blocks) - min(block.x - block.half_width for block in blocks)

    assert [width(3), width(4)] == pytest.approx([42, 50])

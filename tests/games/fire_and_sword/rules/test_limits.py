"""The most units and areas that a scenario may have, far from the centre of the largest table.

There single precision is at its worst, and every bit of the sets of units and areas is in use.
"""

import itertools

import pytest

import sim
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import NOBODY
from sim.games.fire_and_sword import GAME
from sim.games.fire_and_sword.enums import Order
from sim.games.fire_and_sword.rules import arcs_and_targets
from sim.tabletop.blocks import EPSILON, Block, collide
from sim.tabletop.scenario import MAX_AREAS, MAX_LENGTH
from sim.tabletop.validation import fits_on_table, overlaps_area
from tests.games.fire_and_sword.position import at
from tests.support import assert_rate

KINDS = "musketeers", "reiters", "tatars", "pancerni"
RULES = {"turns": 3, "loss_points": 20}  # so that a few lost bases decide a battle


def opposite(x, y):
    return round(MAX_LENGTH - x, 1), round(MAX_LENGTH - y, 1)


def crowded(player="heuristic", kinds=KINDS):
    """Two fights, in opposite corners. The table looks the same from both sides."""
    red, blue, areas = {}, {}, {}
    for number in range(MAX_UNITS):
        x, y, kind = 12.3 + 19.1 * (number // 4), 10.7 + 15.3 * (number % 2), kinds[number // 2 % len(kinds)]
        spot = (x, y) if number % 4 < 2 else opposite(x + 3.3, y + 52.2)
        red[f"red_{number}"], blue[f"blue_{number}"] = at(kind, *spot), at(kind, *opposite(*spot))
    for number in range(MAX_AREAS):
        spot, kind = (9.9 + 12.7 * (number // 2), 44.4), ("woods", "hill", "water")[number // 2 % 3]
        shape = {"radius": 2.1} if number % 4 < 2 else {"size": [4.3, 2.9], "facing": 25}
        areas[f"area_{number}"] = at(kind, *(opposite(*spot) if number % 2 else spot), **shape)
    settings = {"table": {"width": MAX_LENGTH, "depth": MAX_LENGTH, "areas": areas}, "rules": RULES}
    for name, units in ("red", red), ("blue", blue):
        settings[f"sides.{name}"] = {"units": units, "player": player, "order_points": 20}
    return sim.load("fire-and-sword/firefight", set=settings).spec


@pytest.mark.parametrize("player", ["heuristic", "random"])
def test_units_keep_off_each_other_and_find_their_nearest_targets(player):
    spec = crowded(player)
    battle = GAME.prepare(spec).replay(1, 0).snapshots[-1]
    units = [unit for unit in battle.units if unit.is_present]
    blocks = [Block(*unit.at.item()) for unit in units]
    close = (pair for pair in itertools.combinations(blocks, 2) if abs(pair[0].x - pair[1].x) < 26)
    assert not any(collide(*pair) for pair in close)
    assert all(fits_on_table(spec.table, block) for block in blocks)
    assert not any(
        overlaps_area(spec.table, block, area) for block in blocks for area in spec.table.impassable_areas(spec.terrain)
    )
    found = 0
    for unit in (unit for unit in units if arcs_and_targets.charger_of(battle, unit) == NOBODY):
        reach = unit.weapon.maximum
        enemies = (enemy for enemy in units if enemy.side != unit.side and abs(enemy.at.x - unit.at.x) < 2 * reach + 20)
        nearest = min(
            (arcs_and_targets.aim_at(battle, unit, enemy, reach).range for enemy in enemies),
            default=arcs_and_targets.INF,
        )
        assert arcs_and_targets.nearest_aim(battle, unit, reach).range == pytest.approx(nearest, abs=3 * EPSILON)
        found += nearest <= reach
    assert found > 10


def test_every_unit_of_a_full_side_is_planned_for():
    """The last is the sign bit of a set. With nothing to shoot and far to go, each should want to move."""
    battle = GAME.prepare(crowded(kinds=("pikemen",))).replay(1, 0).snapshots[4]
    assert [unit.ai.wanted_order for unit in battle.units] == [Order.MOVE] * 2 * MAX_UNITS


def test_the_sides_are_even():
    red, blue, _ = GAME.prepare(crowded()).play(0, 0, 3000).outcomes
    assert red + blue > 100
    assert_rate(red, red + blue, 0.5)

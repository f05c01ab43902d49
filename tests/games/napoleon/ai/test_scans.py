"""The quick SIMD tests against the exact geometry, with units strewn over the table at random."""

import itertools
import random

import pytest

from sim.games.napoleon.ai import scans
from sim.games.napoleon.rules import broad_phase
from sim.games.napoleon.rules.collision import place_unit
from sim.games.napoleon.rules.line_of_sight import blocks_line
from sim.jit import scratch
from sim.tabletop.blocks import heading
from sim.tabletop.geometry import block_of, direction, extent, gap, in_arc, separation
from tests.games.napoleon.position import Position

ARMY = {"line_battalion": 4, "hussars": 4, "gun": 3}


def strewn(seed, army=ARMY, spread=45):
    """Units may overlap. Two have fallen, so their places in the index are empty."""
    rng, side = random.Random(seed), {"command": "staff", "army": army}
    position = Position(side, side, {"table": {"width": 400}})
    battle = position.battle
    units = list(battle.units[: battle.settings.unit_count])
    for unit in units:
        x, y, (dx, dy) = rng.uniform(-spread, spread), rng.uniform(-spread, spread), heading(rng.uniform(0, 360))
        place_unit(battle, unit, block_of(unit.at)._replace(x=x, y=y, dx=dx, dy=dy))
    for unit in rng.sample(units, 2):
        position.kill(unit, unit.men)
    return battle, [unit for unit in units if unit.men]


def listed(scan, *arguments):
    found = scratch(scans.LIST_LENGTH)
    return set(found[: scan(*arguments, found)])


@pytest.mark.parametrize("seed", range(3))
def test_a_place_is_taken_only_if_another_unit_overlaps_it(seed):
    battle, units = strewn(seed)
    taken = [broad_phase.is_taken(battle, unit, block_of(unit.at)) for unit in units]
    for unit, is_taken in zip(units, taken, strict=True):
        least = min(separation(block_of(unit.at), block_of(other.at)) for other in units if other is not unit)
        assert least < 0 if is_taken else least > -0.01
    assert set(taken) == {True, False}


@pytest.mark.parametrize("seed", range(3))
def test_a_target_is_screened_only_if_a_third_unit_is_in_the_line(seed):
    battle, units = strewn(seed)
    pairs = list(itertools.pairwise(units))
    blocked = [any(blocks_line(u, one, two) for u in units if u is not one and u is not two) for one, two in pairs]
    assert [broad_phase.is_screened(battle, *pair) for pair in pairs] == blocked
    assert set(blocked) == {True, False}


@pytest.mark.parametrize("seed", range(3))
def test_the_lists_of_enemies_miss_none(seed):
    battle, units = strewn(seed)
    for unit in units:
        here, in_reach, in_range = block_of(unit.at), set(), set()
        enemies = {other.number: block_of(other.at) for other in units if other.side != unit.side}
        for number, block in enemies.items():
            ux, uy, distance = direction(block.x - here.x, block.y - here.y)
            if distance - here.half_depth - extent(block, ux, uy) <= 20:
                in_reach.add(number)
            if gap(here, block) <= unit.range and in_arc(here, block):
                in_range.add(number)
        assert listed(scans.enemies_in_reach, battle, unit, 20.0) == in_reach
        assert in_range <= listed(scans.enemies_in_range, battle, unit) <= set(enemies)


def test_a_list_has_room_for_the_largest_army():
    battle, units = strewn(0, ARMY | {"gun": 56})
    battle.unit_index.half_width[: battle.settings.unit_count] = 1.0  # as if none had fallen
    assert len(listed(scans.enemies_in_reach, battle, units[0], 1000.0)) == 65

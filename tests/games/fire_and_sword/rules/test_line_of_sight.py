"""The quick test of what terrain hides never rules out a unit that can be seen."""

import math
import random

from sim.games.fire_and_sword.rules.formation import set_footprint
from sim.games.fire_and_sword.rules.line_of_sight import can_see, in_shadow
from sim.tabletop.blocks import Block
from sim.tabletop.unit_index import load_blocks
from tests.games.fire_and_sword.position import Position, area, at


def test_a_unit_in_shadow_cannot_be_seen():
    areas = [{"type": "hill", "position": [40, 50], "radius": 12}, area("woods", 65, 50, 20, 12) | {"facing": 25}]
    position = Position({"red": at("musketeers", 10, 6)}, areas=areas)
    rng, battle, target, shadowed = random.Random(0), position.battle, position.blue, 0
    for _ in range(1500):
        x, y, to_x, to_y = (rng.uniform(-30, 30) for _ in range(4))
        angle, size = rng.uniform(0, math.tau), (2.0 * rng.randint(1, 4), 2.0 * rng.randint(1, 3))
        set_footprint(battle, target, Block(to_x, to_y, math.sin(angle), math.cos(angle), *size))
        if in_shadow(battle, x, y, load_blocks(battle.unit_index, target.number)) & 1:
            shadowed += 1
            assert not can_see(battle, position.red, target, x, y, False)
    assert shadowed > 100

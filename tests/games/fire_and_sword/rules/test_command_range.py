"""The quick bounds on an officer's distance give the band that measuring would."""

import math
import random

from sim.games.fire_and_sword.rules.command_range import _bands_between
from sim.games.fire_and_sword.rules.formation import form_up
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import block_of, gap
from tests.games.fire_and_sword.position import Position, at


def test_at_any_distance_and_facing():
    position = Position({"red": at("musketeers", 10, 6)})
    rng, officer, unit, found = random.Random(0), position.red, position.blue, set()
    for _ in range(500):
        for each, size in (officer, (2.0, 2.0)), (unit, (2.0 * rng.randint(1, 4), 2.0 * rng.randint(1, 3))):
            x, y, angle = rng.uniform(-25, 25), rng.uniform(-25, 25), rng.uniform(0, math.tau)
            form_up(position.battle, each, Block(x, y, math.sin(angle), math.cos(angle), *size), 1)
        found.add(bands := _bands_between(officer, unit))
        assert bands == max(math.ceil(gap(block_of(officer.at), block_of(unit.at)) / 20), 1)
    assert found == {1, 2, 3}

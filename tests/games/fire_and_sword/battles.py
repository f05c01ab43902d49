"""Built-in scenarios, made ready to play whole battles."""

import itertools
import math

import numpy as np

import sim
from sim.games.fire_and_sword import GAME
from sim.games.fire_and_sword.state import is_active
from sim.tabletop.blocks import Block, collide
from sim.tabletop.validation import fits_on_table, overlaps_area


def loaded(name, *players, **settings):
    scenario = sim.load(f"fire-and-sword/{name}", set=settings)
    return sim.load(scenario, set={f"sides.{s}.player": p for s, p in zip(scenario.sides, players, strict=False)})


def match_of(name, *players, **settings):
    return GAME.prepare(loaded(name, *players, **settings).spec)


def states_of(name, player, trials, **settings):
    """At the end of each turn."""
    scenario = loaded(name, player, player, **settings)
    match = GAME.prepare(scenario.spec)
    for trial in range(trials):
        for battle in match.replay(7, trial).snapshots[::4]:
            units = [unit for unit in battle.units[: battle.settings.unit_count] if unit.is_present]
            yield scenario.spec, battle, units


def assert_legal(spec, battle, units):
    blocks = [Block(*unit.at.item()) for unit in units]
    close = (pair for pair in itertools.combinations(blocks, 2) if math.dist(pair[0][:2], pair[1][:2]) < 26)
    assert not any(collide(*pair) for pair in close)
    assert all(fits_on_table(spec.table, block) for block in blocks)
    assert not any(
        overlaps_area(spec.table, block, area) for block in blocks for area in spec.table.impassable_areas(spec.terrain)
    )
    indexed = np.array([getattr(battle.unit_index, name) for name in Block._fields]).T[battle.unit_index.half_width > 0]
    assert np.array_equal(indexed, np.array(blocks, np.float32).reshape(-1, 6))
    assert all(battle.active_fighters[unit.number] == (unit.fights and is_active(unit)) for unit in units)
    assert all(unit.ammunition >= 0 for unit in units)

"""Room to stand and sliding, against the plain Python checks that validate a scenario."""

from types import SimpleNamespace

import numpy as np
import pytest

from sim.jit import dtype_of
from sim.tabletop.blocks import Block, collide, heading
from sim.tabletop.collision import has_room, slide_limit
from sim.tabletop.geometry import moved
from sim.tabletop.scenario import Tabletop, Terrain, TerrainFlags
from sim.tabletop.terrain import TerrainMap, packed_terrain
from sim.tabletop.unit_index import UnitIndex, packed_unit_index
from sim.tabletop.validation import fits_on_table, overlaps_area


class Flagged(Terrain):
    effects: TerrainFlags

    def flags(self):
        return self.effects


KINDS = {
    "water": Flagged(effects=TerrainFlags(impassable=True)),
    "woods": Flagged(effects=TerrainFlags(cover=True, blocks_sight=True)),
    "wall": Flagged(effects=TerrainFlags(cover=True, impassable=True)),
}
AREAS = {
    "pond": {"type": "water", "position": [50, 50], "radius": 12},
    "wood": {"type": "woods", "position": [20, 70], "size": [30, 30]},
    "wall": {"type": "wall", "position": [70, 20], "size": [40, 1], "facing": 20},
}
TABLE = Tabletop.model_validate({"areas": AREAS})
TERRAIN = np.frombuffer(packed_terrain(TABLE, KINDS), dtype_of(TerrainMap))[0]


def random_blocks(seed, count):
    rng = np.random.default_rng(seed)
    return [Block(*rng.uniform(-50, 50, 2), *heading(rng.uniform(0, 360)), *rng.uniform(1, 6, 2)) for _ in range(count)]


def is_passable(block):
    return fits_on_table(TABLE, block) and not any(overlaps_area(TABLE, block, name) for name in ("pond", "wall"))


def test_terrain_flags_become_sets_of_areas():
    assert (TERRAIN.cover, TERRAIN.blocks_sight, TERRAIN.impassable) == (0b110, 0b010, 0b101)
    assert list(TABLE.impassable_areas(KINDS)) == ["pond", "wall"]
    assert TABLE.impassable_areas(KINDS)["pond"] == (0, 0, 0, 1, 12, 12)


def test_a_unit_has_room_on_passable_ground_that_no_other_unit_covers():
    blocks = random_blocks(1, 12)
    units = [SimpleNamespace(at=block, number=number) for number, block in enumerate(blocks)]
    index = np.frombuffer(packed_unit_index(blocks), dtype_of(UnitIndex))[0]
    battle, answers = SimpleNamespace(terrain=TERRAIN, unit_index=index, units=units), []
    for unit, block in [*zip(units, blocks, strict=True), *((units[0], block) for block in random_blocks(2, 200))]:
        answers.append(is_passable(block) and not any(collide(block, each.at) for each in units if each is not unit))
        assert has_room(battle, unit, block) == answers[-1]
    assert any(answers[:12])
    assert 40 < sum(answers) < 170


def test_a_slide_stops_at_the_edge_or_at_impassable_terrain():
    runs = []
    for block in filter(is_passable, random_blocks(3, 60)):
        blocked = (step for step in np.arange(0, 20, 0.1) if not is_passable(moved(block, 0.6, -0.8, step)))
        runs.append(slide_limit(TERRAIN, block, 0.6, -0.8, 20.0))
        assert runs[-1] == pytest.approx(next(blocked, 20), abs=0.101)
    assert 5 < runs.count(20) < len(runs) - 5

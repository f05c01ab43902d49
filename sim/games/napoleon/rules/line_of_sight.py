"""Whether one unit has a line of fire to another. It runs between their centres."""

from sim.engine.state import NOBODY
from sim.games.napoleon.state import ALL_UNITS, Battle, Unit, unit_at
from sim.jit import inline, kernel, scratch, unsigned
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, block_of, crosses, direction, in_arc
from sim.tabletop.terrain import line_of_sight
from sim.tabletop.terrain_index import areas_between
from sim.tabletop.unit_index import units_along


@inline
def blocks_line(blocker: Unit, unit: Unit, target: Unit) -> bool:
    """Whether the line between two units' centres runs more than EPSILON / 2 inside a third."""
    at = blocker.at
    grown = Block(at.x, at.y, at.dx, at.dy, at.half_width + EPSILON / 2, at.half_depth + EPSILON / 2)
    return crosses(grown, unit.at.x, unit.at.y, target.at.x, target.at.y)


@kernel
def blocker_between(battle: Battle, unit: Unit, target: Unit) -> int:
    """A unit that stands between the two, or NOBODY."""
    ux, uy, distance = direction(target.at.x - unit.at.x, target.at.y - unit.at.y)
    line, near = (unit.at.x, unit.at.y, ux, uy, distance), scratch(ALL_UNITS)
    for place in range(units_along(battle.unit_index, line, 0.0, (unit.number, target.number), near)):
        if blocks_line(unit_at(battle, near[unsigned(place)]), unit, target):
            return near[unsigned(place)]
    return NOBODY


@inline
def is_open_to_fire(battle: Battle, unit: Unit, target: Unit) -> bool:
    """The target is in the front arc and not in close combat, and no terrain lies between their centres."""
    if target.combats or not in_arc(block_of(unit.at), block_of(target.at)):
        return False
    x, y, to_x, to_y = unit.at.x, unit.at.y, target.at.x, target.at.y
    areas = areas_between(battle.terrain.index, battle.terrain.blocks_sight, (x, y), (to_x, to_y), (0.0, 0.0))
    return not areas or line_of_sight(battle.terrain, areas, x, y, to_x, to_y, INF)


@kernel
def can_hit(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Whether there is a line of fire. It does not check the range."""
    return is_open_to_fire(battle, unit, target) and blocker_between(battle, unit, target) == NOBODY

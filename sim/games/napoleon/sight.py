"""Whether one unit has a line of fire to another. It runs between their centres."""

from sim.engine.state import NOBODY
from sim.games.napoleon.state import ALL_UNITS, Battle, Unit, unit_at
from sim.jit import inline, kernel, scratch, unsigned
from sim.tabletop.blocks import HAIR, Block
from sim.tabletop.chart import units_along
from sim.tabletop.geometry import NEVER, block_of, crosses, direction, in_arc
from sim.tabletop.terrain import areas_near, sees


@inline
def hides(screen: Unit, unit: Unit, target: Unit) -> bool:
    """Whether the line between two units' centres runs more than half a hair inside a third."""
    at = screen.at
    grown = Block(at.x, at.y, at.dx, at.dy, at.half_width + HAIR / 2, at.half_depth + HAIR / 2)
    return crosses(grown, unit.at.x, unit.at.y, target.at.x, target.at.y)


@kernel
def screen_between(battle: Battle, unit: Unit, target: Unit) -> int:
    """A unit that hides one from the other, or NOBODY."""
    ux, uy, distance = direction(target.at.x - unit.at.x, target.at.y - unit.at.y)
    line, near = (unit.at.x, unit.at.y, ux, uy, distance), scratch(ALL_UNITS)
    for place in range(units_along(battle.chart, line, 0.0, (unit.number, target.number), near)):
        if hides(unit_at(battle, near[unsigned(place)]), unit, target):
            return near[unsigned(place)]
    return NOBODY


@inline
def is_open_to_fire(battle: Battle, unit: Unit, target: Unit) -> bool:
    """The target is in the front arc and not in close combat, and no terrain lies between their centres."""
    if target.combats or not in_arc(block_of(unit.at), block_of(target.at)):
        return False
    x, y, to_x, to_y = unit.at.x, unit.at.y, target.at.x, target.at.y
    areas = areas_near(battle.surface, battle.rules.blocks_sight, x, y, to_x, to_y, 0.0)
    return not areas or sees(battle.surface, areas, x, y, to_x, to_y, NEVER)


@kernel
def can_hit(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Range aside."""
    return is_open_to_fire(battle, unit, target) and screen_between(battle, unit, target) == NOBODY

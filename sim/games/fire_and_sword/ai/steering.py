"""How the heuristic player points a unit at its goal, and takes it round friends and impassable terrain."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.rules.blocking_and_passing import ENEMY_CLEARANCE, clear_path
from sim.games.fire_and_sword.rules.movement import follow_path, make_turn, path_ahead, wheel
from sim.games.fire_and_sword.state import Battle, Unit, turns_left, unit_at, weights_of
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import Quadrant, block_of, direction, extent, faced, rotated, to_local, to_world
from sim.tabletop.terrain import AreaShape, sweep_to_areas

Course = tuple[float, float, float]  # a point, and by how much a unit may miss it

_CLEARANCE = 2.0  # by which a unit means to miss impassable terrain


@kernel
def _wheel_to(battle: Battle, tables: Tables, unit: Unit, right: float, ahead: float) -> None:
    """Wheel to a direction in the unit's own frame: forward if there is room, and else backward."""
    ux, uy, _ = direction(right * unit.at.dy + ahead * unit.at.dx, ahead * unit.at.dy - right * unit.at.dx)
    for backward in (False, True):
        if wheel(battle, tables, unit, ux, uy, backward):
            return


@kernel
def head_for(battle: Battle, tables: Tables, unit: Unit, x: float, y: float, slack: float) -> None:
    """Turn towards a point. Wheels are costly, so the unit turns only until its path comes within `slack` of it."""
    (right, ahead), weights = to_local(block_of(unit.at), x, y), weights_of(battle, unit)
    if ahead < -abs(right):
        make_turn(battle, tables, unit, Quadrant.REAR.value)
    elif abs(right) > weights.steer_turn * abs(ahead) + slack + unit.at.half_width and unit.ranks == unit.frontage:
        make_turn(battle, tables, unit, Quadrant.RIGHT.value if right > 0 else Quadrant.LEFT.value)
    right, ahead = to_local(block_of(unit.at), x, y)
    if ahead <= 0:
        _wheel_to(battle, tables, unit, right, ahead)
    elif abs(right) > slack + weights.steer_width * unit.at.half_width:
        _wheel_to(battle, tables, unit, right - math.copysign(weights.steer_short * slack, right), ahead)


@kernel
def advance_or_detour(battle: Battle, tables: Tables, unit: Unit, distance: float, goal: int) -> None:
    """Go straight ahead, or round a friend or impassable terrain that would stop the unit well short."""
    at, wanted, weights = unit.at, min(distance, unit.turn_flags.move_left), weights_of(battle, unit)
    if wanted <= EPSILON:
        return
    through = unit.ai.distance > weights.far_distance or turns_left(battle) == 0
    path = path_ahead(battle, unit, wanted, through)
    is_blocked = path.met == NOBODY or (path.met != goal and unit_at(battle, path.met).side == unit.side)
    if is_blocked and path.run < weights.detour_share * wanted and distance - path.run > weights.detour_gain:
        best, most, sine = 0.0, path.run + weights.detour_gain, weights.detour_sine
        cosine = math.sqrt(1 - sine * sine)
        for aside in (sine, -sine):
            ux, uy = rotated(at.dx, at.dy, aside, cosine)
            run = clear_path(battle, unit, ux, uy, wanted, ENEMY_CLEARANCE, through).run
            if run > most:
                best, most = aside, run
        if best:
            _wheel_to(battle, tables, unit, best, cosine)
        path = path_ahead(battle, unit, wanted, through or best == 0)
    follow_path(battle, tables, unit, path)


@inline
def _point_beside(battle: Battle, unit: Unit, block: Block, area: AreaShape) -> tuple[float, float]:
    """Where a unit can pass an area that is in front of `block`, its footprint if it faced its goal.

    It takes the nearer end, unless that is off the table. The way that it faces now counts too, or it would dither.
    """
    shape = block_of(area.at)
    right, ahead = to_local(block, shape.x, shape.y)
    width = (area.radius or extent(shape, block.dy, -block.dx)) + block.half_width + _CLEARANCE
    ahead = max(ahead - (area.radius / 2 or extent(shape, block.dx, block.dy)) - block.half_depth, _CLEARANCE)
    aside = math.copysign(width, right + to_local(block_of(unit.at), shape.x, shape.y)[0])
    x, y = to_world(block, right - aside, ahead)
    is_on_table = max(abs(x) - battle.terrain.half_width, abs(y) - battle.terrain.half_depth) < -block.half_width
    return (x, y) if is_on_table else to_world(block, right + aside, ahead)


@kernel
def _course_round_terrain(battle: Battle, unit: Unit, goal: Course, way: float) -> Course:
    """Impassable terrain within the `way` that a unit has to go leaves it no slack, and may give it another point."""
    terrain, at, areas = battle.terrain, unit.at, battle.terrain.impassable
    (x, y, slack), nearest = goal, min(way, weights_of(battle, unit).detour_terrain)
    ux, uy, distance = direction(x - at.x, y - at.y)
    if min(nearest, distance) <= EPSILON:
        return goal
    if sweep_to_areas(terrain, areas, block_of(at), at.dx, at.dy) < nearest:
        slack = 0.0
    block = faced(block_of(at), ux, uy)
    while areas:
        number, areas = pop_lowest(areas)
        run = sweep_to_areas(terrain, 1 << number, block, ux, uy)
        if run < nearest:
            (x, y), nearest, slack = _point_beside(battle, unit, block, terrain.areas[number]), run, 0.0
    return x, y, slack


@inline
def set_course(battle: Battle, tables: Tables, unit: Unit, goal: Course, way: float) -> None:
    """`head_for` a goal, or for the way round the first impassable area that lies before it."""
    x, y, slack = _course_round_terrain(battle, unit, goal, way) if battle.terrain.impassable else goal
    head_for(battle, tables, unit, x, y, slack)

"""Where 16 moves would end, at once. It is the player's guess, in single precision: the rules make the real move."""

from sim.engine.bits import pop_lowest
from sim.games.custom_table.rules.movement import SHORTEST_MOVE
from sim.games.custom_table.rules.terrain import area_at
from sim.games.custom_table.state import Battle, Unit, unit_at
from sim.jit import inline
from sim.simd import Vector, load_wide, maximum, minimum, select, splat_wide, sqrt
from sim.tabletop.geometry import INF, block_of, to_local
from sim.tabletop.terrain import AreaShape

_TINY = 1e-6
_PASSES = 2  # over the units, since stopping short of one may leave it on another


@inline
def _slab(offset: float, speed: Vector, reach: float) -> tuple[Vector, Vector]:
    per_length = 1.0 / select(abs(speed) > _TINY, speed, _TINY)
    return per_length * -offset - abs(per_length) * reach, per_length * -offset + abs(per_length) * reach


@inline
def _circle(x: float, y: float, radius: float, ux: Vector, uy: Vector) -> tuple[Vector, Vector]:
    """As `circle_interval`, but a miss leaves where it enters."""
    along, aside = ux * x + uy * y, uy * x - ux * y
    half = sqrt(maximum(radius * radius - aside * aside, 0.0))
    return along - half, along + half


@inline
def _area(area: AreaShape, margin: float, unit: Unit, ux: Vector, uy: Vector) -> tuple[Vector, Vector]:
    at = area.at
    if area.radius:
        return _circle(at.x - unit.x, at.y - unit.y, area.radius + margin, ux, uy)
    right, ahead = to_local(block_of(at), unit.x, unit.y)
    wide = _slab(right, ux * at.dy - uy * at.dx, at.half_width + margin)
    deep = _slab(ahead, ux * at.dx + uy * at.dy, at.half_depth + margin)
    return maximum(wide[0], deep[0]), minimum(wide[1], deep[1])


@inline
def _to_enter(battle: Battle, areas: int, margin: float, unit: Unit, ux: Vector, uy: Vector) -> Vector:
    run = splat_wide(INF)
    while areas and not unit.ignores_terrain:
        number, areas = pop_lowest(areas)
        enter, leave = _area(area_at(battle, number), margin, unit, ux, uy)
        run = select((leave > enter) & (leave > SHORTEST_MOVE) & (enter < run), enter, run)
    return maximum(run, 0.0)


@inline
def move_ends(battle: Battle, unit: Unit, first: int) -> tuple[Vector, Vector, int]:
    """For the plan's candidates from `first` on: their places, and the lanes that cross dangerous ground."""
    plan, terrain = battle.plan, battle.terrain
    x, y, allowed = load_wide(plan.x, first), load_wide(plan.y, first), load_wide(plan.allowed, first)
    across, along = x - unit.x, y - unit.y
    wanted = sqrt(across * across + along * along) + _TINY
    ux, uy = across / wanted, along / wanted
    run = minimum(minimum(wanted, allowed), _slab(unit.x, ux, terrain.half_width - unit.radius)[1])
    run = minimum(run, _slab(unit.y, uy, terrain.half_depth - unit.radius)[1])
    slowed = load_wide(plan.slowed, first)
    in_the_open = _to_enter(battle, battle.difficult, 0.0, unit, ux, uy) - SHORTEST_MOVE
    run = minimum(run, maximum(in_the_open, slowed))
    run = minimum(run, _to_enter(battle, terrain.impassable, unit.radius, unit, ux, uy))
    for _ in range(_PASSES):
        units, before = plan.near_units, run
        while units:
            number, units = pop_lowest(units)
            other = unit_at(battle, number)
            to_x, to_y, is_enemy = other.x - unit.x, other.y - unit.y, other.side != unit.side
            clearance = unit.radius + other.radius + battle.settings.spacing * is_enemy
            enter, leave = _circle(to_x, to_y, clearance, ux, uy)
            bars = (abs(uy * to_x - ux * to_y) < other.radius * is_enemy) & (enter + leave > 0.0)
            run = select((enter < run) & ((run < leave) | bars), enter, run)
        if not (run < before) & (allowed > 0.0):
            break
    run, moves = maximum(run, 0.0), allowed > 0.0
    is_dangerous = _to_enter(battle, battle.dangerous, 0.0, unit, ux, uy) < run
    return select(moves, ux * run + unit.x, x), select(moves, uy * run + unit.y, y), is_dangerous & moves

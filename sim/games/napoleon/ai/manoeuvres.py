"""The steps that moves are made of: finding the nearest enemy, steering round obstacles, and changing formation."""

from sim.games.napoleon.rules.collision import DETOURS
from sim.games.napoleon.rules.guards import keeps_tether
from sim.games.napoleon.rules.movement import move_allowance, try_formation_change, try_move
from sim.games.napoleon.state import Battle, Unit, nth_unit, side_at, weights_of
from sim.jit import kernel
from sim.tabletop.geometry import INF, block_of, faced, moved
from sim.tabletop.steering import detour

_BEARINGS_TRIED = (0, 3, 4, 7, 8)  # the resolution of the search: straight, then 45 and 90 degrees to either side


@kernel
def steer(battle: Battle, unit: Unit, ux: float, uy: float, step: float) -> None:
    """Choose a move that faces in a direction and goes `step` along it, or backwards if `step` is below 0."""
    here, distance, weights = block_of(unit.at), min(abs(step), move_allowance(unit)), weights_of(battle, unit)
    turned, sign = faced(here, ux, uy), 1.0 if step >= 0 else -1.0
    if distance > weights.least_step and keeps_tether(battle, unit, moved(turned, ux, uy, sign * distance)):
        for bearing in _BEARINGS_TRIED:
            way_x, way_y = detour(sign * ux, sign * uy, DETOURS, bearing)
            if try_move(battle, unit, turned, way_x, way_y, distance / weights.detour_divisor, distance):
                return
    if ux * here.dx + uy * here.dy < weights.facing_cosine:
        try_move(battle, unit, turned, ux, uy, 0.0, 0.0)


@kernel
def nearest_enemy(battle: Battle, unit: Unit) -> Unit:
    """Measured between centres. An enemy in close combat counts only if there is no other."""
    enemies = side_at(battle, 1 - unit.side)
    nearest, least = enemies.first, 2 * INF
    for place in range(enemies.first, enemies.end):
        enemy = nth_unit(battle, place)
        x, y = enemy.at.x - unit.at.x, enemy.at.y - unit.at.y
        square = x * x + y * y + (INF if enemy.combats else 0.0)
        nearest, least = (place if square < least else nearest), min(square, least)
    return nth_unit(battle, nearest)


@kernel
def changes_formation(battle: Battle, unit: Unit, enemy: Unit, distance: float, is_advancing: bool) -> bool:
    """It forms line before it could be attacked. It marches only if that makes up for the moves spent changing."""
    weights = weights_of(battle, unit)
    spare = distance - unit.march - unit.range - weights.march_enemy_moves * enemy.move
    if unit.is_marching:
        wants_change = spare < 0 or not is_advancing
    else:
        closing = max(unit.march + weights.march_enemy_advance * enemy.move, 1.0)  # the floor avoids a division by 0
        gained = spare * unit.march / closing * (unit.march - unit.move)
        pace = unit.march * unit.move
        wants_change = is_advancing and not unit.is_guard and pace > 0 and gained > weights.march_gain * pace
    return wants_change and try_formation_change(battle, unit)

"""How the heuristic player steers a platoon round what would stop it."""

import math

from sim.engine.state import NOBODY
from sim.games.flames_of_war.movement import run_to_ground
from sim.games.flames_of_war.obstacles import first_obstacle
from sim.games.flames_of_war.state import Battle, Platoon
from sim.games.flames_of_war.terms import Action
from sim.jit import kernel
from sim.tabletop.geometry import block_of, direction, extent
from sim.tabletop.steering import detour, detours

_TURNS = detours([20, 40, 65, 90], lambda angle: (math.sin(math.radians(angle)), math.cos(math.radians(angle))))
_LOOK_AHEAD = 8.0
_COLUMN = 0.4  # the share of its frontage that a platoon keeps as it goes round something
_NEAR_ENOUGH = 4.0  # what lies so near the goal cannot be avoided


@kernel
def _shunned_obstacles(battle: Battle, platoon: Platoon) -> int:
    """Everybody shuns mines. Only guns that cannot be carried go round wire."""
    shunned, is_stopped_by_wire = 0, not (platoon.is_armoured or battle.profiles[platoon.main].is_on_foot)
    for index in range(battle.rules.obstacle_count):
        obstacle = battle.obstacles[index]
        shunned |= int((obstacle.is_minefield or is_stopped_by_wire) and not obstacle.has_gap) << index
    return shunned


@kernel
def _is_clear(battle: Battle, platoon: Platoon, areas: int, obstacles: int, ux: float, uy: float, run: float) -> bool:
    """For the middle of the platoon, and for a file on each side of it."""
    half_width = extent(block_of(platoon.box), uy, -ux) * _COLUMN
    for file in range(-1, 2):
        x, y = platoon.x + file * half_width * uy, platoon.y - file * half_width * ux
        is_obstructed = first_obstacle(battle, obstacles, x, y, ux, uy, run)[0] != NOBODY
        if is_obstructed or run_to_ground(battle, areas, x, y, ux, uy, run) < run:
            return False
    return True


@kernel
def head_for(battle: Battle, platoon: Platoon, x: float, y: float, hurries: bool) -> None:
    """Order a move to a point: by the smallest turn that gives a clear way, or else straight."""
    order = platoon.order
    order.action, order.x, order.y = Action.DOUBLE if hurries else Action.MOVE, x, y
    areas = 0 if battle.profiles[platoon.main].is_on_foot else battle.rules.difficult
    obstacles = _shunned_obstacles(battle, platoon)
    ux, uy, distance = direction(x - platoon.x, y - platoon.y)
    run = min(distance - _NEAR_ENOUGH, max(platoon.pace, _LOOK_AHEAD))
    for turn in range(len(_TURNS) if (areas or obstacles) and run > 0 else 0):
        vx, vy = detour(ux, uy, _TURNS, turn)
        if _is_clear(battle, platoon, areas, obstacles, vx, vy, run):
            if turn:
                order.action, order.spread = Action.MOVE, _COLUMN
                order.x, order.y = platoon.x + vx * distance, platoon.y + vy * distance
            return

"""How the heuristic player steers a platoon round difficult ground, wire and mines."""

import math

from sim.engine.state import NOBODY
from sim.games.flames_of_war.enums import Action
from sim.games.flames_of_war.rules.movement import distance_to_terrain
from sim.games.flames_of_war.rules.wire_and_mines import first_obstacle
from sim.games.flames_of_war.state import Battle
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel
from sim.tabletop.geometry import block_of, direction, extent
from sim.tabletop.steering import detour, detours

# The directions that are tried, in degrees to either side. They are the resolution of the search for a path.
_TURNS = detours([20, 40, 65, 90], lambda angle: (math.sin(math.radians(angle)), math.cos(math.radians(angle))))


@kernel
def is_clear(battle: Battle, platoon: Platoon, areas: int, obstacles: int, ux: float, uy: float, run: float) -> bool:
    """Whether a path is clear for the middle of the platoon, and for a file on each side of it."""
    half_width = extent(block_of(platoon.box), uy, -ux) * battle.weights[platoon.side].move_column_frontage
    for file in range(-1, 2):
        x, y = platoon.x + file * half_width * uy, platoon.y - file * half_width * ux
        is_obstructed = first_obstacle(battle, obstacles, x, y, ux, uy, run)[0] != NOBODY
        if is_obstructed or distance_to_terrain(battle, areas, x, y, ux, uy, run) < run:
            return False
    return True


@kernel
def head_for(battle: Battle, platoon: Platoon, x: float, y: float, at_the_double: bool) -> None:
    """Order a move to a point: by the smallest turn that gives a clear path, or else straight.

    Every platoon avoids mines. Only guns that cannot be carried go round wire.
    """
    order, weights = platoon.order, battle.weights[platoon.side]
    order.action, order.x, order.y = Action.DOUBLE if at_the_double else Action.MOVE, x, y
    is_on_foot = battle.profiles[platoon.main_profile].is_on_foot
    areas, obstacles = 0 if is_on_foot else battle.settings.difficult, 0
    for index in range(battle.settings.obstacle_count):
        piece = battle.obstacles[index]
        obstacles |= int((piece.is_minefield or not (platoon.is_armoured or is_on_foot)) and not piece.has_gap) << index
    ux, uy, distance = direction(x - platoon.x, y - platoon.y)
    run = min(distance - weights.move_goal_radius, max(platoon.min_move, weights.move_look_ahead))
    for turn in range(len(_TURNS) if (areas or obstacles) and run > 0 else 0):
        vx, vy = detour(ux, uy, _TURNS, turn)
        if is_clear(battle, platoon, areas, obstacles, vx, vy, run):
            if turn:
                order.action, order.spread = Action.MOVE, weights.move_column_frontage
                order.x, order.y = platoon.x + vx * distance, platoon.y + vy * distance
            return

"""The way back that every player takes with a guard that is beyond its tether. The rules require it to return."""

import numpy as np

from sim.engine.state import NOBODY
from sim.games.napoleon.enums import ActionKind
from sim.games.napoleon.rules.collision import BEARINGS, DETOURS, free_travel
from sim.games.napoleon.rules.guards import keeps_tether
from sim.games.napoleon.rules.movement import set_move
from sim.games.napoleon.state import Battle, Unit, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block, heading
from sim.tabletop.geometry import INF, block_of, direction, distance_to, faced, gap, moved
from sim.tabletop.steering import detour

# The resolution of the search
_COMPASS = np.array([heading(degrees) for degrees in range(0, 360, 5)])
_FACING_STEP = 3  # points of that compass
_DISTANCE_STEPS = 10  # parts of its move


@inline
def _compass(side: int, point: int) -> tuple[float, float]:
    """A direction as a side sees the table. Gaps between units most often run along its axes."""
    ahead = 1 - 2 * side
    return _COMPASS[point, 0] * ahead, _COMPASS[point, 1] * ahead


@kernel
def _search_all_moves(battle: Battle, guard: Unit, here: Block, ward: Block, reach: float) -> None:
    """Try every direction, distance and facing for a move that ends within the tether."""
    for step in range(_DISTANCE_STEPS, -1, -1):
        for point in range(len(_COMPASS) if step else 1):
            (ux, uy), travel = _compass(guard.side, point), reach * step / _DISTANCE_STEPS
            if distance_to(ward, here.x + ux * travel, here.y + uy * travel) - guard.radius > battle.settings.tether:
                continue
            for facing in range(0, len(_COMPASS) // 2, _FACING_STEP):
                dx, dy = _compass(guard.side, facing)
                turned = faced(here, dx, dy) if dx * here.dx + dy * here.dy >= 0 else faced(here, -dx, -dy)
                to = moved(turned, ux, uy, travel)
                if (
                    keeps_tether(battle, guard, to)
                    and free_travel(battle, guard, turned, ux, uy, travel, NOBODY) == travel
                ):
                    set_move(battle, ActionKind.MOVE, to, travel)
                    return


@kernel
def return_to_ward(battle: Battle, guard: Unit, reach: float) -> None:
    """Choose a move that ends within the tether, or else the one that ends nearest to the ward."""
    here, ward, tether = block_of(guard.at), block_of(unit_at(battle, guard.ward).at), battle.settings.tether + EPSILON
    to_x, to_y, _ = direction(ward.x - here.x, ward.y - here.y)
    nearest = gap(here, ward)
    may_get_back = distance_to(ward, here.x, here.y) - guard.radius - reach <= tether
    for bearing in range(BEARINGS):
        ux, uy = detour(to_x, to_y, DETOURS, bearing)
        travel = free_travel(battle, guard, here, ux, uy, reach, NOBODY)
        left = gap(moved(here, ux, uy, travel), ward) if travel > 0 else INF
        if left < nearest:
            nearest = left
            set_move(battle, ActionKind.MOVE, moved(here, ux, uy, travel), travel)
        if nearest <= tether:
            return
        if bearing == 0 and travel == reach:
            break
    if may_get_back:
        _search_all_moves(battle, guard, here, ward, reach)

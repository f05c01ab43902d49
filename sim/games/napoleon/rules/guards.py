"""Guard detachments: whom they protect, and how one that has been left behind gets back on its tether."""

import numpy as np

from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.enums import Arm, Happening
from sim.games.napoleon.rules.collision import BEARINGS, TURNS, clear_run, keeps_tether, plot
from sim.games.napoleon.state import Battle, Deed, Unit, centres_apart, in_line, side_at, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, heading
from sim.tabletop.geometry import INF, block_of, direction, distance_to, faced, gap, moved
from sim.tabletop.steering import detour

_COMPASS = np.array([heading(degrees) for degrees in range(0, 360, 5)])
_FACING_STEP = 3  # points of that compass
_STRIDES = 10  # parts of its move


@inline
def _compass(side: int, point: int) -> tuple[float, float]:
    """As a side sees the table. Gaps between units most often run along its axes."""
    return _COMPASS[point, 0] * (1 - 2 * side), _COMPASS[point, 1] * (1 - 2 * side)


@kernel
def _is_guarded(battle: Battle, unit: Unit) -> bool:
    ours = side_at(battle, unit.side)
    guards = 0
    for place in range(ours.first, ours.last):
        guards += in_line(battle, place).ward == unit.number
    return guards > 0


@kernel
def find_wards(battle: Battle, tables: Tables, side: int, gone: int) -> None:
    """A unit has left the table. A guard with no ward takes the nearest command unit or gun that has no guard."""
    ours = side_at(battle, side)
    for post in range(ours.first, ours.last):
        guard = in_line(battle, post)
        if not guard.is_guard or (guard.ward != gone and guard.ward != NOBODY):
            continue
        before, guard.ward, ward, nearest = guard.ward, NOBODY, NOBODY, INF
        for place in range(ours.first, ours.last):
            unit = in_line(battle, place)
            if unit.arm >= Arm.ARTILLERY and centres_apart(guard, unit) < nearest and not _is_guarded(battle, unit):
                ward, nearest = unit.number, centres_apart(guard, unit)
        guard.ward = ward
        if ward != before:
            note(battle.core, tables, Happening.NEW_WARD, side, guard.number, ward, (0, 0, 0, 0))


@kernel
def _plot_squeeze(battle: Battle, guard: Unit, reach: float) -> None:
    """Look all round, and at every facing, for room within the tether."""
    here, ward = block_of(guard.at), block_of(unit_at(battle, guard.ward).at)
    for stride in range(_STRIDES, -1, -1):
        for point in range(len(_COMPASS) if stride else 1):
            (ux, uy), run = _compass(guard.side, point), reach * stride / _STRIDES
            if distance_to(ward, here.x + ux * run, here.y + uy * run) - guard.radius > battle.rules.tether:
                continue
            for facing in range(0, len(_COMPASS) // 2, _FACING_STEP):
                dx, dy = _compass(guard.side, facing)
                turned = faced(here, dx, dy) if dx * here.dx + dy * here.dy >= 0 else faced(here, -dx, -dy)
                to = moved(turned, ux, uy, run)
                if keeps_tether(battle, guard, to) and clear_run(battle, guard, turned, ux, uy, run, NOBODY) == run:
                    plot(battle, Deed.MOVE, to, run)
                    return


@kernel
def plot_return(battle: Battle, guard: Unit, reach: float) -> None:
    """For a guard that is off its tether: a move that gets back on it, or else the one that ends nearest."""
    here, ward, tether = block_of(guard.at), block_of(unit_at(battle, guard.ward).at), battle.rules.tether + EPSILON
    to_x, to_y, _ = direction(ward.x - here.x, ward.y - here.y)
    nearest = gap(here, ward)
    may_get_back = distance_to(ward, here.x, here.y) - guard.radius - reach <= tether
    for bearing in range(BEARINGS):
        ux, uy = detour(to_x, to_y, TURNS, bearing)
        run = clear_run(battle, guard, here, ux, uy, reach, NOBODY)
        left = gap(moved(here, ux, uy, run), ward) if run > 0 else INF
        if left < nearest:
            nearest = left
            plot(battle, Deed.MOVE, moved(here, ux, uy, run), run)
        if nearest <= tether:
            return
        if bearing == 0 and run == reach:
            break
    if may_get_back:
        _plot_squeeze(battle, guard, reach)

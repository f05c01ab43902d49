"""Guard detachments: whom they protect, and how one that has been left behind gets back on its tether."""

from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ground import BEARINGS, clear_run, veered
from sim.games.napoleon.state import Battle, Deed, Unit, centres_apart, in_line
from sim.games.napoleon.terms import Arm, Happening
from sim.jit import kernel
from sim.tabletop.blocks import HAIR
from sim.tabletop.geometry import NEVER, block_of, direction, faced, gap, moved, put

_FACINGS = 4  # its own; then, if it must, with either flank or its front towards the ward
_STRIDES = 4  # parts of its move


@kernel
def _is_guarded(battle: Battle, unit: Unit) -> bool:
    ours = battle.sides[unit.side]
    guards = 0
    for place in range(ours.first, ours.last):
        guards += in_line(battle, place).ward == unit.number
    return guards > 0


@kernel
def find_wards(battle: Battle, tables: Tables, side: int, gone: int) -> None:
    """A unit has left the table. A guard with no ward takes the nearest command unit or gun that has no guard."""
    ours = battle.sides[side]
    for post in range(ours.first, ours.last):
        guard = in_line(battle, post)
        if not guard.is_guard or (guard.ward != gone and guard.ward != NOBODY):
            continue
        before, guard.ward, ward, nearest = guard.ward, NOBODY, NOBODY, NEVER
        for place in range(ours.first, ours.last):
            unit = in_line(battle, place)
            if unit.arm >= Arm.ARTILLERY and centres_apart(guard, unit) < nearest and not _is_guarded(battle, unit):
                ward, nearest = unit.number, centres_apart(guard, unit)
        guard.ward = ward
        if ward != before:
            note(battle.core, tables, Happening.NEW_WARD, side, guard.number, ward, (0, 0, 0, 0))


@kernel
def plot_return(battle: Battle, guard: Unit, reach: float) -> None:
    """For a guard that is off its tether: a move that gets back on it, or else the one that ends nearest."""
    action, tether = battle.action, battle.rules.tether
    here, ward = block_of(guard.at), block_of(battle.units[guard.ward].at)
    to_x, to_y, _ = direction(ward.x - here.x, ward.y - here.y)
    nearest = gap(here, ward)
    is_hopeless = nearest - reach - guard.radius > tether
    for facing in range(1 if is_hopeless else _FACINGS):
        dx, dy = ((here.dx, here.dy), (to_y, -to_x), (-to_y, to_x), (to_x, to_y))[facing]
        turned = faced(here, dx, dy)
        for bearing in range(BEARINGS):
            ux, uy = veered(to_x, to_y, bearing)
            for stride in range(_STRIDES if is_hopeless else 1, _STRIDES + 1):
                run = clear_run(battle, guard, turned, ux, uy, reach * stride / _STRIDES, NOBODY)
                to = moved(turned, ux, uy, run)
                left = gap(to, ward) if run >= 0 else NEVER
                is_back = left <= tether + HAIR
                if is_back or (left < nearest and facing == 0):
                    nearest, action.deed, action.run = left, Deed.MOVE, run
                    put(action.to, to)
                if is_back or (is_hopeless and bearing == 0 and run == reach):
                    return

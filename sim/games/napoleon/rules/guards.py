"""Guard detachments: the unit that each protects, called its ward, and the tether that keeps it near that unit."""

from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.enums import Arm, EventKind
from sim.games.napoleon.state import Battle, Unit, centres_apart, nth_unit, side_at, standing_count, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, block_of, distance_to, gap


@kernel
def _is_guarded(battle: Battle, unit: Unit) -> bool:
    guards = 0
    for place in range(standing_count(battle)):
        guards += nth_unit(battle, place).ward == unit.number
    return guards > 0


@kernel
def reassign_guards(battle: Battle, tables: Tables, side: int, gone: int) -> None:
    """A unit has left the table. A guard with no ward takes the nearest command unit or gun that has no guard."""
    ours = side_at(battle, side)
    for guard_place in range(ours.first, ours.end):
        guard = nth_unit(battle, guard_place)
        if not guard.is_guard or (guard.ward != gone and guard.ward != NOBODY):
            continue
        before, guard.ward, ward, nearest = guard.ward, NOBODY, NOBODY, INF
        for place in range(ours.first, ours.end):
            unit = nth_unit(battle, place)
            if unit.arm >= Arm.ARTILLERY and centres_apart(guard, unit) < nearest and not _is_guarded(battle, unit):
                ward, nearest = unit.number, centres_apart(guard, unit)
        guard.ward = ward
        if ward != before:
            note(battle.core, tables, EventKind.NEW_WARD, side, guard.number, ward, (0, 0, 0, 0))


@inline
def keeps_tether(battle: Battle, unit: Unit, block: Block) -> bool:
    """True for any unit but a guard that would stand too far from its ward."""
    if unit.ward == NOBODY:
        return True
    ward, tether = block_of(unit_at(battle, unit.ward).at), battle.settings.tether
    return distance_to(block, ward.x, ward.y) <= tether or gap(block, ward) <= tether + EPSILON

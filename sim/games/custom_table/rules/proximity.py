"""Which units may be near a point or a path, found for eight at a time. The rules then test only those exactly."""

from sim.games.custom_table.state import Battle, Unit
from sim.jit import inline, unsigned
from sim.simd import LANES, load_vector, maximum, minimum

_MARGIN = 0.01  # more than single precision can be out by, on the largest table


@inline
def set_position(battle: Battle, unit: Unit, x: float, y: float) -> None:
    discs, number = battle.discs, unsigned(unit.number)
    unit.x, unit.y = x, y
    discs.x[number], discs.y[number], discs.radius[number] = x, y, unit.radius


@inline
def near_point(battle: Battle, among: int, x: float, y: float, distance: float) -> int:
    """Every unit of a set whose edge is within a distance of the point, and perhaps some that are just beyond."""
    discs, found = battle.discs, 0
    for first in range(0, battle.settings.unit_count, LANES):
        across, along = load_vector(discs.x, first) - x, load_vector(discs.y, first) - y
        reach = load_vector(discs.radius, first) + (distance + _MARGIN)
        found |= ((across * across + along * along <= reach * reach) & among >> first) << first
    return found


@inline
def near_path(battle: Battle, among: int, unit: Unit, ux: float, uy: float, run: float, distance: float) -> int:
    """The same for the path of a unit's centre."""
    discs, found = battle.discs, 0
    for first in range(0, battle.settings.unit_count, LANES):
        x, y = load_vector(discs.x, first) - unit.x, load_vector(discs.y, first) - unit.y
        nearest = minimum(maximum(x * ux + y * uy, 0.0), run)
        across, along, reach = (
            x - nearest * ux,
            y - nearest * uy,
            load_vector(discs.radius, first) + (distance + _MARGIN),
        )
        found |= ((across * across + along * along <= reach * reach) & among >> first) << first
    return found

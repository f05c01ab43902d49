"""Which units or areas may be near a point or a path, found for 16 at a time. The rules test only those exactly."""

from sim.games.custom_table.state import Battle, Discs, Unit
from sim.jit import inline, unsigned
from sim.simd import WIDE, load_wide, maximum, minimum

MARGIN = 0.01
"""More than single precision can be out by, on the largest table."""


@inline
def set_disc(discs: Discs, number: int, x: float, y: float, radius: float) -> None:
    place = unsigned(number)
    discs.x[place], discs.y[place], discs.radius[place] = x, y, radius


@inline
def set_position(battle: Battle, unit: Unit, x: float, y: float) -> None:
    unit.x, unit.y = x, y
    set_disc(battle.discs, unit.number, x, y, unit.radius)


@inline
def near_point(discs: Discs, among: int, x: float, y: float, distance: float) -> int:
    """Every disc of a set whose edge is within a distance of the point, and perhaps some that are just beyond."""
    found = first = 0
    while True:
        across, along = load_wide(discs.x, first) - x, load_wide(discs.y, first) - y
        reach = load_wide(discs.radius, first) + (distance + MARGIN)
        found |= ((across * across + along * along <= reach * reach) & among) << first
        among, first = among >> WIDE, first + WIDE
        if not among:
            return found


@inline
def near_path(discs: Discs, among: int, unit: Unit, ux: float, uy: float, run: float, distance: float) -> int:
    """The same for the path of a unit's centre."""
    found = first = 0
    while True:
        x, y = load_wide(discs.x, first) - unit.x, load_wide(discs.y, first) - unit.y
        nearest = minimum(maximum(x * ux + y * uy, 0.0), run)
        across, along, reach = x - nearest * ux, y - nearest * uy, load_wide(discs.radius, first) + (distance + MARGIN)
        found |= ((across * across + along * along <= reach * reach) & among) << first
        among, first = among >> WIDE, first + WIDE
        if not among:
            return found

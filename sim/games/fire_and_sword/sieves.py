"""Quick searches for the units that could matter to a measurement, by the circle round each.

Most of a battle's time would go on them if they branched, so they do not. Each fills a list, which is its caller's
`scratch(EVERYONE)`, and says how long that is.
"""

from sim.games.fire_and_sword.state import EVERYONE, Battle, Unit, enemy_of, unit_at
from sim.jit import Array, inline, kernel, lowest_bit, unsigned
from sim.tabletop.blocks import HAIR
from sim.tabletop.geometry import NEVER

Line = tuple[float, float, float, float, float]  # a point, a direction and a length

_WORD = 32  # the units that are sifted into one integer's bits
_GRAIN = 1024  # rankings tell apart figures that differ by 1 over this


@inline
def is_near(other: Unit, x: float, y: float, reach: float) -> bool:
    """It fails only if the unit has gone, or all of it is farther than `reach` from the point."""
    across, along, limit = other.at.x - x, other.at.y - y, reach + other.radius + HAIR
    return (across * across + along * along <= limit * limit) & other.is_present


@inline
def enemies_near(battle: Battle, unit: Unit, reach: float, found: Array[int]) -> int:
    """Those that may be within `reach` of a unit."""
    theirs, count = enemy_of(battle, unit), 0
    for number in range(theirs.first, theirs.end):
        found[unsigned(count)] = number
        count += is_near(unit_at(battle, number), unit.at.x, unit.at.y, reach + unit.radius)
    return count


@inline
def plot(battle: Battle, unit: Unit) -> None:
    """This must follow every change of a unit's ground."""
    place = unsigned(unit.number)
    battle.plot.x[place], battle.plot.y[place] = unit.at.x, unit.at.y
    battle.plot.radius[place] = unit.radius if unit.is_present else -NEVER


@kernel
def units_along(battle: Battle, line: Line, reach: float, but: int, found: Array[int]) -> int:
    """All but one of the units that may be within `reach` of a line."""
    (x, y, ux, uy, run), circles, count = line, battle.plot, 0
    aside, middle = x * uy - y * ux, x * ux + y * uy + run / 2
    for first in range(0, battle.rules.plot_length, _WORD):
        bits = 0
        for bit in range(min(battle.rules.plot_length - first, _WORD)):
            place = unsigned(first + bit)
            x, y = circles.x[place], circles.y[place]
            off = max(abs(x * uy - y * ux - aside), abs(x * ux + y * uy - middle) - run / 2)
            bits |= int(off - circles.radius[place] < reach) << bit
        while bits:
            found[unsigned(count)] = first + lowest_bit(bits)
            count += first + lowest_bit(bits) != but
            bits &= bits - 1
    return count


@inline
def units_near(battle: Battle, x: float, y: float, reach: float, but: int, found: Array[int]) -> int:
    return units_along(battle, (x, y, 1.0, 0.0, 0.0), reach, but, found)


@inline
def others_in_lane(battle: Battle, unit: Unit, ux: float, uy: float, run: float, found: Array[int]) -> int:
    """Those that a unit may meet if it slides so far."""
    return units_along(battle, (unit.at.x, unit.at.y, ux, uy, run), unit.radius, unit.number, found)


@inline
def ranked(figure: float, number: int) -> int:
    """A unit's number with a figure to sort it by, as one integer."""
    return int(figure * _GRAIN) * EVERYONE + number


@inline
def figure_of(ranking: int) -> float:
    """To within a thousandth."""
    return ranking // EVERYONE / _GRAIN


@inline
def take_lowest(rankings: Array[int], count: int) -> int:
    """Take it out of a list, which is then one shorter."""
    lowest = rankings[unsigned(count - 1)]
    for place in range(count - 1):
        other = rankings[unsigned(place)]
        lowest, rankings[unsigned(place)] = min(lowest, other), max(lowest, other)
    return lowest

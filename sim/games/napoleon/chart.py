"""Who is in the way of a move or a shot.

Most of a battle's time would go on asking each unit in turn. These loops have no branch, so that the processor takes
several units at a time.
"""

from sim.games.napoleon.state import Battle, Chart
from sim.jit import inline, kernel, unsigned
from sim.tabletop.blocks import HAIR, Block
from sim.tabletop.geometry import NEVER, extent


@inline
def mark(chart: Chart, number: int, block: Block) -> None:
    """A little smaller than it is, so that brushing past it is a miss."""
    at = unsigned(number)
    chart.x[at], chart.y[at], chart.dx[at], chart.dy[at] = block.x, block.y, block.dx, block.dy
    chart.half_width[at], chart.half_depth[at] = block.half_width - HAIR / 2, block.half_depth - HAIR / 2


@inline
def erase(chart: Chart, number: int) -> None:
    chart.x[number] = NEVER


@inline
def _as_seen_by(chart: Chart, at: int, x: float, y: float) -> tuple[float, float]:
    """How far a vector goes to a unit's right, and how far ahead."""
    return x * chart.dy[at] - y * chart.dx[at], x * chart.dx[at] + y * chart.dy[at]


@kernel
def units_crossed(battle: Battle, x: float, y: float, end_x: float, end_y: float) -> int:
    """How many footprints a line runs through: those that no axis, their own two or the line's, parts from it."""
    chart, crossed = battle.chart, 0
    middle_x, middle_y, half_x, half_y = (x + end_x) / 2, (y + end_y) / 2, (end_x - x) / 2, (end_y - y) / 2
    for number in range(battle.rules.unit_count):
        at = unsigned(number)
        right, ahead = _as_seen_by(chart, at, middle_x - chart.x[at], middle_y - chart.y[at])
        across, along = _as_seen_by(chart, at, half_x, half_y)
        wide, deep = chart.half_width[at], chart.half_depth[at]
        is_astride = int(abs(right * along - ahead * across) < wide * abs(along) + deep * abs(across))
        crossed += is_astride & int(abs(right) < wide + abs(across)) & int(abs(ahead) < deep + abs(along))
    return crossed


@kernel
def find_in_lane(battle: Battle, block: Block, ux: float, uy: float, distance: float, own: int, goal: int) -> int:
    """List in `chart.found` the units in the lane of a sliding block, and give their count.

    It meets all of them, except perhaps those at the lane's two ends. `own` and `goal` are left out.
    """
    chart, count, met = battle.chart, battle.rules.unit_count, 0
    x, y = block.x + ux * distance / 2, block.y + uy * distance / 2
    half_width, half_length = extent(block, uy, -ux), extent(block, ux, uy) + distance / 2
    for number in range(count):
        at = unsigned(number)
        to_x, to_y, wide, deep = chart.x[at] - x, chart.y[at] - y, chart.half_width[at], chart.half_depth[at]
        across, along = _as_seen_by(chart, at, ux, uy)
        is_astride = int(abs(to_x * uy - to_y * ux) < half_width + wide * abs(along) + deep * abs(across))
        is_abreast = int(abs(to_x * ux + to_y * uy) < half_length + wide * abs(across) + deep * abs(along))
        is_met = is_astride & is_abreast & int(number != own) & int(number != goal)
        chart.found[at] = is_met
        met += is_met
    found = 0
    for number in range(count if met else 0):
        is_met = chart.found[unsigned(number)]
        chart.found[unsigned(found)] = number
        found += is_met
    return found

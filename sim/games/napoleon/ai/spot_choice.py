"""The heuristic player's move for infantry, cavalry and its command unit: it lists eight spots, and takes the best."""

from sim.dice.streams import derive, pick
from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import man_value
from sim.games.napoleon.ai.merge_choice import best_merge, try_joining
from sim.games.napoleon.ai.spot_value import Spots, spot_values
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.broad_phase import is_taken
from sim.games.napoleon.rules.guards import keeps_tether
from sim.games.napoleon.rules.movement import move_allowance, try_move
from sim.games.napoleon.state import (
    Battle,
    Unit,
    centres_apart,
    heading_and_gap,
    nth_unit,
    side_at,
    unit_at,
    weights_of,
)
from sim.jit import inline, kernel, lowest_bit
from sim.simd import ALL_LANES, LANES, Vector, load_vector, maximum, reduce_min, select, sqrt
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, block_of, direction, extent, faced, length, rotated
from sim.tabletop.terrain import contains

_STAY_LANE, _LAST_LANE = 0, LANES - 1
_MERGE_LANE = 4  # without a merger, it has the step back
_DIAGONAL = 0.8, 0.6  # the sine and cosine of a step to the side
_ADVANCE_LENGTH = 100.0  # the advance for which the weights give a value
_KEY_STEP, _NO_FRIEND = 256, 1 << 60  # a friend's key is its squared distance, and then its number


@inline
def _nearest_infantry(battle: Battle, unit: Unit) -> tuple[int, int, int]:
    """The three friends that are most likely to screen it. To sort without branches, each is one integer."""
    ours, first, second, third = side_at(battle, unit.side), _NO_FRIEND, _NO_FRIEND, _NO_FRIEND
    for place in range(ours.first, ours.end):
        friend = nth_unit(battle, place)
        if friend.arm == Arm.INFANTRY:
            x, y = friend.at.x - unit.at.x, friend.at.y - unit.at.y
            key = int(x * x + y * y) * _KEY_STEP + friend.number - NOBODY
            key = _NO_FRIEND if friend.number == unit.number else key
            first, key = min(first, key), max(first, key)
            second, third = min(second, key), min(third, max(second, key))
    return first % _KEY_STEP + NOBODY, second % _KEY_STEP + NOBODY, third % _KEY_STEP + NOBODY


@inline
def _list_step(battle: Battle, lane: int, unit: Unit, ux: float, uy: float, step: float) -> None:
    reach = move_allowance(unit)
    step = min(max(step, -reach), reach)
    battle.spots_x[lane], battle.spots_y[lane] = unit.at.x + ux * step, unit.at.y + uy * step


@kernel
def _list_point(battle: Battle, lane: int, unit: Unit, x: float, y: float) -> None:
    ux, uy, distance = direction(x - unit.at.x, y - unit.at.y)
    _list_step(battle, lane, unit, ux, uy, distance)


@inline
def _list_cover(battle: Battle, unit: Unit) -> int:
    """Towards the middle of the nearest cover that one move may reach. Returns the mask of the spots in that cover."""
    terrain, nearest, least, covered = battle.terrain, NOBODY, unit.move, 0
    areas = terrain.cover
    while areas:
        number, areas = pop_lowest(areas)
        at = terrain.areas[number].at
        distance = length(at.x - unit.at.x, at.y - unit.at.y) - max(at.half_width, at.half_depth)
        if distance < least:
            nearest, least = number, distance
    if nearest != NOBODY:
        area = terrain.areas[nearest]
        _list_point(battle, _LAST_LANE, unit, area.at.x, area.at.y)
        for lane in range(LANES):
            covered |= contains(area, float(battle.spots_x[lane]), float(battle.spots_y[lane])) << lane
    return covered


@inline
def _list_shelter(battle: Battle, lane: int, unit: Unit, friend: int, ux: float, uy: float) -> None:
    if friend == NOBODY:
        _list_step(battle, lane, unit, ux, uy, unit.move * (-0.5 if lane == _LAST_LANE else 0.5))
    else:
        screen = block_of(unit_at(battle, friend).at)
        behind = extent(screen, ux, uy) + unit.at.half_depth + weights_of(battle, unit).shelter_gap
        _list_point(battle, lane, unit, screen.x - ux * behind, screen.y - uy * behind)


@inline
def _list_moves(battle: Battle, unit: Unit, turned: Block, nearest: Unit, screens: tuple[int, ...]) -> int:
    """To the ranges that matter, back, aslant, and into cover or behind friends. Returns the mask of those in cover."""
    weights, ux, uy = weights_of(battle, unit), turned.dx, turned.dy
    gap = centres_apart(unit, nearest) - turned.half_depth - extent(block_of(nearest.at), ux, uy)
    margin, their_reach = weights.spot_margin, nearest.move + nearest.range * (nearest.arm == Arm.INFANTRY)
    _list_step(battle, _STAY_LANE, unit, ux, uy, 0.0)
    _list_step(battle, 1, unit, ux, uy, gap - max(their_reach, nearest.canister_range) - margin)
    _list_step(battle, _MERGE_LANE, unit, ux, uy, -INF)
    for lane, sign in (5, 1.0), (6, -1.0):
        way_x, way_y = rotated(ux, uy, sign * _DIAGONAL[0], _DIAGONAL[1])
        _list_step(battle, lane, unit, way_x, way_y, weights.side_step * unit.move)
    if unit.arm != Arm.INFANTRY:
        _list_step(battle, 2, unit, ux, uy, gap - weights.cavalry_approach * unit.move)
        _list_shelter(battle, 3, unit, screens[0], ux, uy)
        _list_shelter(battle, _LAST_LANE, unit, screens[1], ux, uy)
        return ALL_LANES * unit.always_in_cover
    _list_step(battle, 2, unit, ux, uy, gap - unit.range + margin)
    _list_step(battle, 3, unit, ux, uy, gap - min(battle.settings.short_range, unit.range) + margin)
    _list_step(battle, _LAST_LANE, unit, ux, uy, unit.move / 2)
    return ALL_LANES if unit.always_in_cover else _list_cover(battle, unit)


@inline
def _list_contact(battle: Battle, lane: int, unit: Unit, other: Unit) -> None:
    ux, uy, gap = heading_and_gap(unit, other)
    _list_step(battle, lane, unit, ux, uy, gap)


@inline
def _clamped(numbers: Vector, limit: float) -> Vector:
    return limit - maximum(limit - maximum(numbers, -limit), 0.0)


@inline
def _listed_spots(battle: Battle, turned: Block) -> tuple[Vector, Vector]:
    """Those that would be off the table are brought back on it."""
    x = _clamped(load_vector(battle.spots_x, 0), battle.terrain.half_width - extent(turned, 1.0, 0.0))
    return x, _clamped(load_vector(battle.spots_y, 0), battle.terrain.half_depth - extent(turned, 0.0, 1.0))


@inline
def _caution_of(battle: Battle, unit: Unit) -> float:
    """In one of search's variations, a third of the units are bold and a third are careful."""
    tactics, weights = side_at(battle, unit.side).tactics, weights_of(battle, unit)
    caution = tactics.caution * (weights.infantry_caution if unit.arm == Arm.INFANTRY else weights.rider_caution)
    if tactics.variation:
        choice = pick(derive(derive(tactics.variation, battle.core.turn), unit.dice_key), 3)
        caution *= (1.0, weights.search_bold_caution, weights.search_careful_caution)[choice]
    return caution


@inline
def _progress(battle: Battle, unit: Unit, nearest: Unit, spots: Spots) -> Vector:
    """The value of getting nearer to the nearest enemy. It is below 0 for a side that withdraws."""
    weights, x, y = weights_of(battle, unit), spots.x - nearest.at.x, spots.y - nearest.at.y
    ours = side_at(battle, unit.side)
    cavalry = weights.cavalry_advance + weights.bold_advance * ours.boldness
    share = (weights.infantry_advance, cavalry, 0.0, 0.0)[unit.arm] * ours.aggression
    left = maximum(sqrt(x * x + y * y), weights.near_enough)
    return (left[_STAY_LANE] - left) * (share * unit.men * man_value(unit, unit) / _ADVANCE_LENGTH)


@inline
def _try_spot(battle: Battle, unit: Unit, turned: Block, x: float, y: float) -> bool:
    ux, uy, distance = direction(x - turned.x, y - turned.y)
    least = weights_of(battle, unit).least_of_move * distance
    to = Block(x, y, turned.dx, turned.dy, turned.half_width, turned.half_depth)
    is_possible = not is_taken(battle, unit, to) and distance > EPSILON and keeps_tether(battle, unit, to)
    return is_possible and try_move(battle, unit, turned, ux, uy, max(least, EPSILON), distance)


@kernel
def choose_spot(battle: Battle, tables: Tables, unit: Unit, nearest: Unit) -> None:
    """A merger takes the place of one spot. If the way to a spot is blocked, it tries the next."""
    weights, screens = weights_of(battle, unit), _nearest_infantry(battle, unit)
    ux, uy, _ = heading_and_gap(unit, nearest)
    turned = faced(block_of(unit.at), ux, uy)
    covered = _list_moves(battle, unit, turned, nearest, screens)
    partner, transfer, merge_gain = best_merge(battle, unit)
    if partner != NOBODY:
        _list_contact(battle, _MERGE_LANE, unit, unit_at(battle, partner))
    x, y = _listed_spots(battle, turned)
    spots = Spots(x, y, turned, ~covered, screens)
    gain, danger = spot_values(battle, tables, unit, spots)
    costs = danger * _caution_of(battle, unit) - gain - _progress(battle, unit, nearest, spots)
    costs = select(1 << _MERGE_LANE, costs - merge_gain, costs)
    for _ in range(LANES):
        lane = lowest_bit(costs <= reduce_min(costs))
        if lane == _STAY_LANE:
            break
        if lane == _MERGE_LANE and partner != NOBODY:
            if try_joining(battle, unit, unit_at(battle, partner), transfer):
                return
        elif _try_spot(battle, unit, turned, spots.x[lane], spots.y[lane]):
            return
        costs = select(~(1 << lane), costs, INF)
    if ux * unit.at.dx + uy * unit.at.dy < weights.facing_cosine:
        try_move(battle, unit, turned, ux, uy, 0.0, 0.0)

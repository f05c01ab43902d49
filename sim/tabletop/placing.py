"""The kernels of deployment: finding each unit a free place in a zone.

This module imports no Numba: `sim check` runs them as plain Python, on lists. For a study that deploys thousands of
armies, `placing_runner` compiles them. Lengths are measured from the middle of the zone's front edge: x to the right,
and y backwards.
"""

import math
from typing import Any, NamedTuple

from sim.tabletop.blocks import EPSILON, Block, to_world

NO_PLACE = math.inf
NO_LEADER = NO_KIND = -1
_MARGIN = 0.5  # how far inside an area a unit puts its centre


class Box(NamedTuple):
    """An occupied rectangle."""

    left: float
    right: float
    front: float
    back: float


class Size(NamedTuple):
    width: float
    depth: float


class Zone(NamedTuple):
    half_width: float
    depth: float
    gap: float  # that units keep
    boxes: Any  # with room for every unit
    from_left: Any  # the boxes' indices in order


class Unit(NamedTuple):
    """The first six are as in `set_ups.Role`, and the last two as in `set_ups.Piece`."""

    wing: float
    scatter: float
    masses: int
    back: float
    priority: float
    reach: float
    interest_count: int
    width: float
    depth: float
    leader: int
    kind: int


class Interest(NamedTuple):
    """An area that matters to a unit: the box round it, its shape, and its values."""

    left: float
    right: float
    front: float
    back: float
    x: float
    y: float
    dx: float
    dy: float
    half_width: float
    half_depth: float
    is_round: int
    on: float
    ahead: float


def box_of(zone: Block, block: Block) -> Box:
    """The box round a block. Rounding gives opposite blocks in opposite zones the same box."""
    x, y = block.x - zone.x, block.y - zone.y
    middle, back = x * zone.dy - y * zone.dx, zone.half_depth - (x * zone.dx + y * zone.dy)
    sine, cosine = abs(block.dx * zone.dy - block.dy * zone.dx), abs(block.dx * zone.dx + block.dy * zone.dy)
    across = cosine * block.half_width + sine * block.half_depth
    along = sine * block.half_width + cosine * block.half_depth
    return Box(rounded(middle - across), rounded(middle + across), rounded(back - along), rounded(back + along))


def rounded(length: float) -> float:
    """To nine decimals."""
    return round(length * 1e9) / 1e9


def add_box(zone: Zone, count: int, left: float, right: float, front: float, back: float) -> None:
    """To the `count` that there are."""
    box, place = zone.boxes[count], count
    box.left, box.right, box.front, box.back = left, right, front, back
    while place and zone.boxes[zone.from_left[place - 1]].left > left:
        zone.from_left[place] = zone.from_left[place - 1]
        place -= 1
    zone.from_left[place] = count


def start_with(zone: Zone, frame: Block, taken: Any) -> int:
    """Add the boxes of the `taken` blocks. `frame` is the zone's own block."""
    for count in range(len(taken)):
        box = box_of(frame, taken[count])
        add_box(zone, count, box.left, box.right, box.front, box.back)
    return len(taken)


def nearer(best: float, anchor: float, start: float, end: float, width: float) -> float:
    """`best`, unless the opening from `start` to `end` has a place that is nearer to the anchor."""
    if end - start < width - EPSILON / 2:
        return best
    first, last = start + width / 2, end - width / 2
    place = last if anchor > last or first > last else first if anchor < first else anchor
    return place if abs(place - anchor) < abs(best - anchor) else best


def nearest_place(zone: Zone, count: int, width: float, depth: float, front: float, anchor: float) -> float:
    """The free place for a unit's middle in one row that is nearest to `anchor`, the left one of two; or `NO_PLACE`."""
    gap, limit, start, best = zone.gap, zone.half_width, -zone.half_width, NO_PLACE
    nearest, furthest = front - gap + EPSILON, front + depth + gap - EPSILON
    for place in range(count):
        box = zone.boxes[zone.from_left[place]]
        if box.front < furthest and box.back > nearest:
            if box.left > start:
                best = nearer(best, anchor, start, min(box.left - gap, limit), width)
            if box.right + gap > start:
                start = box.right + gap
    return nearer(best, anchor, start, limit, width)


def pack_rows(zone: Zone, count: int, sizes: Any, anchor: float, places: Any) -> bool:
    """Put each unit as far forward as it can go. `places` takes their middles and fronts."""
    for unit in range(len(sizes)):
        width, depth, front = sizes[unit].width, sizes[unit].depth, 0.0
        while True:
            if front + depth > zone.depth + EPSILON:
                return False
            middle = nearest_place(zone, count, width, depth, front, anchor)
            if middle != NO_PLACE:
                break
            row, front = front, math.inf
            for index in range(count):
                if row < zone.boxes[index].back + zone.gap < front:
                    front = zone.boxes[index].back + zone.gap
        add_box(zone, count, middle - width / 2, middle + width / 2, front, front + depth)
        places[2 * unit], places[2 * unit + 1], count = middle, front, count + 1
    return True


def pack_blocks(frame: Block, taken: Any, sizes: Any, gap: float, boxes: Any, from_left: Any, centres: Any) -> bool:
    """As `deployment.deploy`. `centres` takes each unit's x and y on the table."""
    for spacing, anchor in (gap, 0.0), (gap / 2, 0.0), (0.0, 0.0), (0.0, -frame.half_width):
        zone = Zone(frame.half_width, 2 * frame.half_depth, spacing, boxes, from_left)
        if pack_rows(zone, start_with(zone, frame, taken), sizes, anchor, centres):
            for unit in range(len(sizes)):
                ahead = frame.half_depth - centres[2 * unit + 1] - sizes[unit].depth / 2
                centres[2 * unit], centres[2 * unit + 1] = to_world(frame, centres[2 * unit], ahead)
            return True
    return False


def is_inside(area: Interest, x: float, y: float) -> bool:
    x, y = x - area.x, y - area.y
    if area.is_round:
        return math.hypot(x, y) < area.half_width
    return abs(x * area.dy - y * area.dx) < area.half_width and abs(x * area.dx + y * area.dy) < area.half_depth


def terrain_value(unit: Unit, interests: Any, x: float, front: float) -> float:
    """An area ahead counts by the share of the unit's front that faces it, or of its own width if that is less."""
    left, right, value = x - unit.width / 2, x + unit.width / 2, 0.0
    for index in range(len(interests)):
        area = interests[index]
        if area.right <= left or area.left >= right:
            continue
        if is_inside(area, x, front + unit.depth / 2):
            value += area.on
        elif area.front < front and area.back > front - unit.reach:
            facing = min(area.right, right) - max(area.left, left)
            value += area.ahead * facing / min(unit.width, area.right - area.left)
    return value


def anchor_by(area: Interest, number: int, wanted: float, width: float) -> float:
    """Where to look for a place: 0 in line with an area that a unit likes, 1 and 2 clear of one that it avoids."""
    anchor = NO_PLACE
    if number == 0 and (area.on > 0 or area.ahead > 0):
        middle, slack = (area.left + area.right) / 2, max(area.right - area.left - width, 0.0) / 2
        anchor = min(max(wanted, middle - slack), middle + slack)
    elif number > 0 and (area.on < 0 or area.ahead < 0):
        anchor = area.left - width / 2 if number == 1 else area.right + width / 2
    return anchor if abs(anchor - wanted) < abs(area.on) + abs(area.ahead) else NO_PLACE


def sooner_row(best: float, row: float, last: float, wanted: float, deepest: float) -> float:
    """Rows are tried from the nearest to the one that is wanted. It is `row` if that is between `last` and `best`."""
    if not 0 <= row <= deepest + EPSILON:
        return best
    distance, least, most = abs(row - wanted), abs(last - wanted), abs(best - wanted)
    is_later = distance > least or (distance == least and row > last)
    return row if is_later and (distance < most or (distance == most and row < best)) else best


def next_row(zone: Zone, count: int, unit: Unit, interests: Any, last: float) -> float:
    """The depth to try for a unit's front edge after `last`: at an edge of the zone, of a box or of a good area."""
    deepest = zone.depth - unit.depth
    wanted = unit.back * deepest
    best = sooner_row(sooner_row(NO_PLACE, 0.0, last, wanted, deepest), deepest, last, wanted, deepest)
    for index in range(count):
        best = sooner_row(best, zone.boxes[index].back + zone.gap, last, wanted, deepest)
        best = sooner_row(best, zone.boxes[index].front - zone.gap - unit.depth, last, wanted, deepest)
    for index in range(len(interests)):
        area = interests[index]
        if area.on > 0:
            best = sooner_row(best, area.front + _MARGIN - unit.depth / 2, last, wanted, deepest)
            best = sooner_row(best, (area.front + area.back - unit.depth) / 2, last, wanted, deepest)
    return best


def best_place(zone: Zone, count: int, unit: Unit, interests: Any, wanted: float) -> tuple[float, float, float]:
    """The value of the best free place, its middle and its front edge. The middle may be `NO_PLACE`."""
    deepest, most = zone.depth - unit.depth, 0.0
    for index in range(len(interests)):
        most += max(interests[index].on, interests[index].ahead, 0.0)
    best, best_x, best_front = -math.inf, NO_PLACE, 0.0
    front = unit.back * deepest if deepest >= -EPSILON else NO_PLACE
    while front != NO_PLACE:
        cost = unit.priority * abs(front - unit.back * deepest)
        if most - cost <= best:
            break
        for number in range(-1, 3 * len(interests)):
            anchor = wanted if number < 0 else anchor_by(interests[number // 3], number % 3, wanted, unit.width)
            x = NO_PLACE if anchor == NO_PLACE else nearest_place(zone, count, unit.width, unit.depth, front, anchor)
            if most - cost - abs(x - wanted) > best:
                value = terrain_value(unit, interests, x, front) - cost - abs(x - wanted)
                if value > best + EPSILON:
                    best, best_x, best_front = value, x, front
        if best >= most - cost - EPSILON:
            break
        front = next_row(zone, count, unit, interests, front)
    return best, best_x, best_front

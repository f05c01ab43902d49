"""Deployment by role: several good set-ups of an army, of which each battle draws one (see `set_up_draw`).

A *plan* lines the army up by its units' roles. Each unit then takes the best free place near the one that the plan
gives it. The plans that end with the best places are kept. Every value is a length: how far a unit would go for it.

All is worked out in the zone's own coordinates and with no regard to the side, so equal armies on a symmetric table get
exactly opposite set-ups. It imports no Numba.
"""

import bisect
import functools
import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block, to_world
from sim.tabletop.deployment import Box, box_of, free_spans, nearest_place
from sim.tabletop.scenario import Tabletop, Terrain

K = TypeVar("K", bound=Terrain)

Likes = tuple[tuple[str, float], ...]
"""Kinds of terrain, each with its value to a unit. One that it avoids has a value below 0."""

SetUp = tuple[Block, ...]

_SHIFTS = 0.0, -0.2, 0.2  # of a line from the zone's middle, as a share of the spare width; each for four plans
_SHIFT_COST = 0.25  # to each unit, for each length of that shift
_MARGIN = 0.5  # how far inside an area a unit puts its centre


class Role(NamedTuple):
    """Where a kind of unit wants to stand."""

    wing: float = 0.0  # its place in its line, from 0 in the middle to 1 at either end
    scatter: float = 0.2  # the most that a plan adds to `wing` at random, so that units with near values mix
    masses: bool = False  # whether half the plans put all such units on one wing. The others share them out evenly
    back: float = 0.0  # from 0 at the zone's front edge to 1 at its rear. Units with the same value form a line
    priority: float = 1.0  # what each length from that depth costs it. The highest choose first, and fill the line
    on: Likes = ()  # for having its centre in an area
    ahead: Likes = ()  # for having an area straight ahead, within `reach` of its front
    reach: float = 0.0


class Piece(NamedTuple):
    """A unit to deploy."""

    size: Point
    role: Role
    leader: int | None = None  # the index of a piece to stay near, which has no leader itself


class Ground(NamedTuple):
    """An area that a role may like or avoid. A game may add its own, such as objectives."""

    kind: str
    shape: Block
    is_round: bool = False


class _Area(NamedTuple):
    """A `Ground` as its zone sees it: x runs to the right, and y backwards from the zone's front edge."""

    kind: str
    box: Box
    shape: Block
    is_round: bool

    def contains(self, x: float, y: float) -> bool:
        shape = self.shape
        x, y = x - shape.x, y - shape.y
        if self.is_round:
            return math.hypot(x, y) < shape.half_width
        return (
            abs(x * shape.dy - y * shape.dx) < shape.half_width and abs(x * shape.dx + y * shape.dy) < shape.half_depth
        )


class _Interest(NamedTuple):
    """An area that matters to a role, with its values."""

    area: _Area
    on: float
    ahead: float


def likes(kinds: Mapping[str, K], value: Callable[[K], float]) -> Likes:
    """A role's `on` or `ahead`, from the scenario's kinds of terrain."""
    return tuple((name, worth) for name, kind in kinds.items() if (worth := value(kind)))


def ground_of(table: Tabletop) -> list[Ground]:
    return [Ground(area.type, table.footprint(area), area.radius is not None) for area in table.areas.values()]


def good_set_ups(
    zone: Block,
    pieces: Sequence[Piece],
    taken: Iterable[Block] = (),
    ground: Iterable[Ground] = (),
    gap: float = 1.0,
    keep: int = 4,
) -> list[SetUp]:
    """Up to `keep` different set-ups, the best first. Each has a block for each piece, facing the way the zone does.

    Pieces stay `gap` away from each other and from the `taken` blocks, if there is room for that. The order of the
    pieces only decides between those that are alike. The list is empty if no plan fits: `deployment.deploy` packs more
    tightly, so check a scenario with that, and fall back on it. Results are cached.
    """
    frame = Block(0.0, 0.0, 0.0, 1.0, zone.half_width, zone.half_depth)
    boxes = sorted(box for block in taken if _is_near(frame, box := box_of(zone, block), gap, gap))
    reach = max((piece.role.reach for piece in pieces), default=0.0)
    areas = sorted(area for each in ground if _is_near(frame, (area := _seen_from(zone, each)).box, 0.0, reach))
    return [
        tuple(
            Block(*to_world(zone, x, zone.half_depth - y), zone.dx, zone.dy, piece.size[0] / 2, piece.size[1] / 2)
            for piece, (x, y) in zip(pieces, centres, strict=True)
        )
        for centres in _best_centres(frame, tuple(pieces), tuple(boxes), tuple(areas), gap, keep)
    ]


def _is_near(zone: Block, box: Box, around: float, ahead: float) -> bool:
    is_abreast = max(box.left, -box.right) < zone.half_width + around
    return is_abreast and box.back > -ahead and box.front < 2 * zone.half_depth + around


def _seen_from(zone: Block, ground: Ground) -> _Area:
    box, shape = box_of(zone, ground.shape), ground.shape
    facing = shape.dx * zone.dy - shape.dy * zone.dx, -shape.dx * zone.dx - shape.dy * zone.dy
    centre = (box.left + box.right) / 2, (box.front + box.back) / 2
    return _Area(ground.kind, box, Block(*centre, *facing, shape.half_width, shape.half_depth), ground.is_round)


@functools.lru_cache(maxsize=4096)
def _best_centres(
    zone: Block, pieces: tuple[Piece, ...], taken: tuple[Box, ...], areas: tuple[_Area, ...], gap: float, keep: int
) -> list[tuple[Point, ...]]:
    """Without terrain or obstacles there is nothing to choose by, so only as many plans are tried as are kept."""
    interests = {role: _interests(role, areas) for role in {piece.role for piece in pieces}}
    tries = max(keep, 4 * len(_SHIFTS)) if taken or any(interests.values()) else keep
    by_piece = [interests[piece.role] for piece in pieces]
    for spacing in gap, gap / 2, 0.0:
        lines, values = _lines(zone, pieces, spacing), dict[tuple[Point, ...], float]()
        for plan in range(tries):
            shift = _SHIFTS[plan // 4 % len(_SHIFTS)] if tries > keep else 0.0
            wanted, cost = _line_up(zone, pieces, lines, spacing, plan, shift)
            if found := _take_places(zone, pieces, by_piece, wanted, list(taken), spacing):
                values.setdefault(found[0], round(found[1] - cost, 6))
        if values:
            return sorted(values, key=values.__getitem__, reverse=True)[:keep]
    return []


def _interests(role: Role, areas: Sequence[_Area]) -> list[_Interest]:
    on, ahead = dict(role.on), dict(role.ahead)
    found = (
        _Interest(
            area,
            on.get(area.kind, 0.0) * (area.box.back > 0),
            ahead.get(area.kind, 0.0) * (area.box.back > -role.reach),
        )
        for area in areas
    )
    return [interest for interest in found if interest.on or interest.ahead]


def _lines(zone: Block, pieces: Sequence[Piece], gap: float) -> list[list[int]]:
    """The pieces that stand abreast, by their priority. Those for which a line has no room form another."""

    def precedence(index: int) -> tuple[float, float, Role, Point]:
        size, role, _ = pieces[index]
        return role.back, -role.priority, role, size

    lines: list[list[int]] = []
    for _, members in itertools.groupby(sorted(range(len(pieces)), key=precedence), lambda i: pieces[i].role.back):
        room = 0.0
        for index in members:
            if (needed := pieces[index].size[0] + gap) > room + EPSILON:
                lines.append([])
                room = 2 * zone.half_width + gap
            lines[-1].append(index)
            room -= needed
    return lines


def _line_up(
    zone: Block, pieces: Sequence[Piece], lines: Sequence[list[int]], gap: float, plan: int, shift: float
) -> tuple[dict[int, float], float]:
    """How far to the right one plan wants each piece, in the order in which they choose, and what its shift costs."""
    chance, wanted = random.Random(plan), dict[int, float]()
    widths = [sum(pieces[index].size[0] + gap for index in line) - gap for line in lines]
    middle = shift * max(2 * zone.half_width - max(widths, default=0.0), 0.0)
    for line, width in zip(lines, widths, strict=True):
        places, hand = dict[int, tuple[float, int]](), 1 if plan % 2 else -1
        escorts = [index for index in line if pieces[index].leader in line]
        for index in line:
            if index not in escorts:
                role = pieces[index].role
                is_massed = role.masses and plan % 4 >= 2
                hand = hand if is_massed else -hand
                places[index] = hand * (role.wing + role.scatter * chance.random() + EPSILON), 0
        for index in escorts:  # next to the leader, on its outer side
            place = places[pieces[index].leader or 0][0]
            places[index] = place, 1 if place > 0 else -1
        wanted |= dict.fromkeys(line, 0.0)
        left = middle - width / 2
        for index in sorted(line, key=places.__getitem__):
            wanted[index] = left + pieces[index].size[0] / 2
            left += pieces[index].size[0] + gap
    return wanted, _SHIFT_COST * abs(middle) * len(pieces)


def _take_places(
    zone: Block,
    pieces: Sequence[Piece],
    interests: Sequence[list[_Interest]],
    wanted: Mapping[int, float],
    boxes: list[Box],
    gap: float,
) -> tuple[tuple[Point, ...], float] | None:
    """Each piece's centre, and the sum of their places' values. Those with a leader choose last."""
    centres, total = dict[int, Point](), 0.0
    for index in sorted(wanted, key=lambda index: pieces[index].leader is not None):
        piece = pieces[index]
        (width, depth), x = piece.size, wanted[index]
        if piece.leader is not None:
            leader_x, beside = centres[piece.leader][0], (pieces[piece.leader].size[0] + width) / 2 + gap
            x = leader_x + min(max(x - wanted[piece.leader], -beside), beside)
        if (place := _best_place(zone, piece, interests[index], x, boxes, gap)) is None:
            return None
        value, x, front = place
        bisect.insort(boxes, Box(x - width / 2, x + width / 2, front, front + depth))
        centres[index], total = (x, front + depth / 2), total + value
    return tuple(centres[index] for index in range(len(pieces))), total


def _best_place(
    zone: Block, piece: Piece, interests: Sequence[_Interest], wanted: float, boxes: Sequence[Box], gap: float
) -> tuple[float, float, float] | None:
    """The value of the best free place, its middle and its front edge. `boxes` are sorted from the left."""
    (width, depth), role = piece.size, piece.role
    deepest = 2 * zone.half_depth - depth
    anchors, most = [wanted], 0.0
    for area, on, ahead in interests:
        most += max(on, ahead, 0.0)
        for x in _anchors(area.box, on, ahead, wanted, width):
            if abs(x - wanted) < abs(on) + abs(ahead):
                anchors.append(x)
    best = None
    for front in _rows(role.back * deepest, deepest, depth, interests, boxes, gap):
        cost = role.priority * abs(front - role.back * deepest)
        if best and most - cost <= best[0]:
            break
        nearest, furthest = front - gap + EPSILON, front + depth + gap - EPSILON
        spans = free_spans(zone, [box for box in boxes if box.front < furthest and box.back > nearest], width, gap)
        for anchor in anchors if spans else ():
            x = nearest_place(spans, anchor)
            if best and most - cost - abs(x - wanted) <= best[0]:
                continue
            value = (_terrain_value(piece, interests, x, front) if interests else 0.0) - cost - abs(x - wanted)
            if not best or value > best[0] + EPSILON:
                best = value, x, front
        if best and best[0] >= most - cost - EPSILON:
            break
    return best


def _anchors(box: Box, on: float, ahead: float, wanted: float, width: float) -> Iterator[float]:
    """Where to look for a place in line with an area that a piece likes, or clear of one that it avoids."""
    if on > 0 or ahead > 0:
        middle, slack = (box.left + box.right) / 2, max(box.right - box.left - width, 0.0) / 2
        yield min(max(wanted, middle - slack), middle + slack)
    if on < 0 or ahead < 0:
        yield from (box.left - width / 2, box.right + width / 2)


def _rows(
    wanted: float, deepest: float, depth: float, interests: Sequence[_Interest], boxes: Sequence[Box], gap: float
) -> Iterator[float]:
    """The depths to try for a piece's front edge, from the nearest to the one that it wants."""
    if deepest < -EPSILON:
        return
    yield wanted
    rows = {0.0, deepest, *(box.back + gap for box in boxes), *(box.front - gap - depth for box in boxes)}
    for box in (interest.area.box for interest in interests if interest.on > 0):
        rows |= {box.front + _MARGIN - depth / 2, (box.front + box.back - depth) / 2}
    for _, row in sorted([(abs(row - wanted), row) for row in rows if 0 <= row <= deepest + EPSILON and row != wanted]):
        yield row


def _terrain_value(piece: Piece, interests: Sequence[_Interest], x: float, front: float) -> float:
    """An area ahead counts by the share of the piece's front that faces it, or of its own width if that is less."""
    (width, depth), value = piece.size, 0.0
    left, right = x - width / 2, x + width / 2
    for area, on, ahead in interests:
        box = area.box
        if box.right <= left or box.left >= right:
            continue
        if area.contains(x, front + depth / 2):
            value += on
        elif box.front < front and box.back > front - piece.role.reach:
            value += ahead * (min(box.right, right) - max(box.left, left)) / min(width, box.right - box.left)
    return value

"""Deployment by role: several good set-ups of an army, of which each battle draws one (see `set_up_draw`).

A *plan* lines the army up by its units' roles. Each unit then takes the best free place near the one that the plan
gives it. The plans that end with the best places are kept. Every value is a length: how far a unit would go for it.

All is worked out in the zone's own coordinates and with no regard to the side, so equal armies on a symmetric table get
exactly opposite set-ups. It imports no Numba.
"""

import functools
import random
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.engine.identity_cache import by_identity
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.deployment import box_of
from sim.tabletop.placing import NO_LEADER, NO_PLACE, Box, Interest, Unit
from sim.tabletop.placing_runner import Runner, runner
from sim.tabletop.plans import SHIFTS, Army, Line, Wish
from sim.tabletop.scenario import Tabletop, Terrain

K = TypeVar("K", bound=Terrain)

Likes = tuple[tuple[str, float], ...]
"""Kinds of terrain, each with its value to a unit. One that it avoids has a value below 0."""

SetUp = tuple[Block, ...]

Centres = NDArray[np.float64]
"""The x and y of each piece in each of some set-ups."""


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


def likes(kinds: Mapping[str, K], value: Callable[[K], float]) -> Likes:
    """A role's `on` or `ahead`, from the scenario's kinds of terrain."""
    return tuple((name, worth) for name, kind in kinds.items() if (worth := value(kind)))


@by_identity
def ground_of(table: Tabletop) -> tuple[Ground, ...]:
    return tuple(Ground(area.type, table.footprint(area), area.radius is not None) for area in table.areas.values())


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
    shapes = [(zone.dx, zone.dy, piece.size[0] / 2, piece.size[1] / 2) for piece in pieces]
    return [
        tuple([_block((*centre, *shape)) for centre, shape in zip(centres, shapes, strict=True)])
        for centres in good_centres(zone, pieces, taken, ground, gap, keep).tolist()
    ]


_block = functools.partial(tuple.__new__, Block)  # twice as fast as calling the class


def good_centres(
    zone: Block, pieces: Sequence[Piece], taken: Iterable[Block], ground: Iterable[Ground], gap: float, keep: int
) -> Centres:
    """`good_set_ups` as an array."""
    frame = Block(0.0, 0.0, 0.0, 1.0, zone.half_width, zone.half_depth)
    boxes = sorted(box for block in taken if _is_near(frame, box := box_of(zone, block), gap, gap))
    areas = _areas_near(zone, tuple(ground), max([piece.role.reach for piece in pieces], default=0.0))
    local = _best_centres(runner(), frame, tuple(pieces), tuple(boxes), areas, gap, keep)
    right, ahead = local[..., :1], zone.half_depth - local[..., 1:]
    return np.asarray((zone.x, zone.y) + right * (zone.dy, -zone.dx) + ahead * (zone.dx, zone.dy))


@functools.lru_cache(maxsize=256)
def _areas_near(zone: Block, ground: tuple[Ground, ...], reach: float) -> tuple[_Area, ...]:
    return tuple(sorted(area for each in ground if _is_near(zone, (area := _seen_from(zone, each)).box, 0.0, reach)))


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
    run: Runner,
    zone: Block,
    pieces: tuple[Piece, ...],
    taken: tuple[Box, ...],
    areas: tuple[_Area, ...],
    gap: float,
    keep: int,
) -> Centres:
    """Without terrain or obstacles there is nothing to choose by, so only as many plans are tried as are kept."""
    if not pieces:
        return np.zeros((1, 0, 2))
    count = len(pieces)
    order = sorted(range(count), key=[(role.back, -role.priority, role, size) for size, role, _ in pieces].__getitem__)
    units, interests = _units(pieces, order, areas)
    tries = max(keep, 4 * len(SHIFTS)) if taken or interests else keep
    fixed = run.records(Unit, units), run.records(Interest, interests)
    boxes, chances = run.records(Box, taken), run.numbers(_chances(tries, count))
    values, centres = run.blanks(float, tries), run.blanks(float, 2 * count * tries)
    for spacing in gap, gap / 2, 0.0:
        lines = _lines(zone, [pieces[index] for index in order], spacing)
        spare = max(2 * zone.half_width - max([line.width for line in lines]), 0.0)
        army = Army(*fixed, run.records(Line, lines), float(spare), chances)
        room = run.zone(zone.half_width, zone.half_depth, spacing, len(taken) + count)
        run.try_plans(room, boxes, army, tries > keep, run.blanks(Wish, count), values, centres)
        found = np.reshape(centres, (tries, count, 2))
        if best := _ranked(run.as_list(values), found)[:keep]:
            return found.take(best, 0).take(np.argsort(order), 1)
    return np.zeros((0, count, 2))


def _ranked(values: list[float], centres: Centres) -> list[int]:
    """The plans that fit and differ from those before them, the best first."""
    plans: dict[bytes, int] = {}
    for plan, own in enumerate(centres + 0.0):  # which makes all zeros positive
        if values[plan] != -NO_PLACE:
            plans.setdefault(own.tobytes(), plan)
    return sorted(plans.values(), key=lambda plan: -round(values[plan], 6))


@functools.cache
def _chances(plans: int, pieces: int) -> Sequence[float]:
    return array("d", [chance.random() for chance in map(random.Random, range(plans)) for _ in range(pieces)])


def _units(
    pieces: Sequence[Piece], order: list[int], areas: tuple[_Area, ...]
) -> tuple[list[tuple[Any, ...]], list[Interest]]:
    """The fields of a `Unit` for each piece, in this order, and the interests that they refer to."""
    units, interests, previous = [], list[Interest](), None
    for size, role, leader in map(pieces.__getitem__, order):
        if role != previous:
            first, previous = len(interests), role
            interests += _interests(role, areas)
        place = NO_LEADER if leader is None else order.index(leader)
        units.append((*role[:5], role.reach, first, len(interests), *size, place))
    return units, interests


@functools.lru_cache(maxsize=1024)
def _interests(role: Role, areas: tuple[_Area, ...]) -> list[Interest]:
    on, ahead, found = dict(role.on), dict(role.ahead), []
    for kind, box, shape, is_round in areas:
        values = on.get(kind, 0.0) * (box.back > 0), ahead.get(kind, 0.0) * (box.back > -role.reach)
        found += [Interest(*box, *shape, is_round, *values)] * any(values)
    return found


def _lines(zone: Block, pieces: Sequence[Piece], gap: float) -> list[Line]:
    """The pieces that want the same depth stand abreast. Those for which a line has no room form another."""
    firsts, widths, room = [], [], 0.0
    for index, ((width, _), role, _) in enumerate(pieces):
        if width + gap > room + EPSILON or role.back != pieces[index - 1].role.back:
            firsts.append(index)
            widths.append(0.0)
            room = 2 * zone.half_width + gap
        widths[-1] += width + gap
        room -= width + gap
    return list(map(Line, firsts, [*firsts[1:], len(pieces)], [width - gap for width in widths]))

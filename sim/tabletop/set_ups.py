"""Deployment by role: several good set-ups of an army, of which each battle draws one (see `set_up_draw`).

A *plan* lines the army up by its units' roles. Each unit then takes the best free place near the one that the plan
gives it. The plans that end with the best places are kept. Every value is a length: how far a unit would go for it.

All is worked out in the zone's own coordinates and with no regard to the side, so equal armies on a symmetric table get
exactly opposite set-ups. It imports no Numba.
"""

import functools
import math
import random
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.engine.identity_cache import by_identity
from sim.shapes import Point
from sim.tabletop.blocks import Block, block_from
from sim.tabletop.placing import NO_KIND, NO_LEADER, Box, Interest, Unit, box_of
from sim.tabletop.placing_runner import Runner, runner
from sim.tabletop.plans import PLANS, Army, Line, Room, Wish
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
    kind: int = NO_KIND  # a leader changes places with the piece of its kind that is nearest to its follower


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
        tuple([block_from((*centre, *shape)) for centre, shape in zip(centres, shapes, strict=True)])
        for centres in good_centres(zone, pieces, taken, ground, gap, keep).tolist()
    ]


def good_centres(
    zone: Block,
    pieces: Sequence[Piece],
    taken: Iterable[Block],
    ground: Iterable[Ground],
    gap: float,
    keep: int,
    tether: float = math.inf,
) -> Centres:
    """`good_set_ups` as an array, less those in which a piece is further than `tether` from its leader."""
    if not pieces:
        return np.zeros((1, 0, 2))
    near = sorted((box, block) for block in taken if _is_near(zone, box := box_of(zone, block), gap, gap))
    blocks = tuple([block for _, block in near])
    return _best_centres(runner(), zone, tuple(pieces), blocks, tuple(ground), gap, keep, tether)


@functools.lru_cache(maxsize=1024)
def _best_centres(
    run: Runner,
    zone: Block,
    pieces: tuple[Piece, ...],
    taken: tuple[Block, ...],
    ground: tuple[Ground, ...],
    gap: float,
    keep: int,
    tether: float,
) -> Centres:
    ranks, units, interests = zip(*map(_describer(run, zone, ground), pieces), strict=True)
    count, plans = len(pieces), max(keep, PLANS)
    order = sorted(range(count), key=ranks.__getitem__)
    army = Army(
        run.joined(Unit, units),
        run.numbers(int, order),
        run.joined(Interest, interests),
        run.numbers(float, _chances(plans, count)),
        float(gap),
        float(tether),
    )
    boxes, chosen = len(taken) + count, run.blanks(float, 2 * count * keep)
    sizes = (Box, boxes), (int, boxes), (Line, count), (Wish, count), (float, plans), (float, 2 * count * plans)
    room = Room(*[run.blanks(kind, size) for kind, size in sizes])
    found = run.choose_plans(block_from(map(float, zone)), run.records(Block, taken), army, room, chosen)
    return np.asarray(chosen[: 2 * count * found], np.float64).reshape(found, count, 2)


@functools.cache
def _chances(plans: int, pieces: int) -> Sequence[float]:
    return array("d", [chance.random() for chance in map(random.Random, range(plans)) for _ in range(pieces)])


@functools.lru_cache(maxsize=64)
def _describer(run: Runner, zone: Block, ground: tuple[Ground, ...]) -> Callable[[Piece], tuple[Any, Any, Any]]:
    """For a piece: its rank in the order of choosing places, its `Unit`, and its interests in this zone."""
    areas = sorted(area for each in ground if _is_near(zone, (area := _seen_from(zone, each)).box, 0.0, math.inf))

    @functools.lru_cache(maxsize=1024)
    def described(piece: Piece) -> tuple[Any, Any, Any]:
        role, leader = piece.role, NO_LEADER if piece.leader is None else piece.leader
        interests = _interests(role, areas)
        unit = Unit(*role[:5], role.reach, len(interests), *piece.size, leader, piece.kind)
        return (role.back, -role.priority, role, piece.size), run.part(Unit, [unit]), run.part(Interest, interests)

    return described


def _is_near(zone: Block, box: Box, around: float, ahead: float) -> bool:
    is_abreast = max(box.left, -box.right) < zone.half_width + around
    return is_abreast and box.back > -ahead and box.front < 2 * zone.half_depth + around


def _seen_from(zone: Block, ground: Ground) -> _Area:
    box, shape = box_of(zone, ground.shape), ground.shape
    facing = shape.dx * zone.dy - shape.dy * zone.dx, -shape.dx * zone.dx - shape.dy * zone.dy
    centre = (box.left + box.right) / 2, (box.front + box.back) / 2
    return _Area(ground.kind, box, Block(*centre, *facing, shape.half_width, shape.half_depth), ground.is_round)


def _interests(role: Role, areas: Sequence[_Area]) -> list[Interest]:
    on, ahead, found = dict(role.on), dict(role.ahead), []
    for kind, box, shape, is_round in areas:
        values = on.get(kind, 0.0) * (box.back > 0), ahead.get(kind, 0.0) * (box.back > -role.reach)
        found += [Interest(*box, *shape, is_round, *values)] * any(values)
    return found

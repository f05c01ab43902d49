"""Where a group stands at the start, by its role, its objective and the terrain."""

import functools
import itertools
import math
import statistics
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.games.flames_of_war.ai.table_view import (
    Bounds,
    Boxes,
    TableView,
    bounds_seen_by,
    crosses_any,
    inner,
    variation,
)
from sim.games.flames_of_war.enums import Duty
from sim.games.flames_of_war.rules.distances import HOLDING_DISTANCE
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import ATTACKER, DEFENDER, Spec
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block

_OVERLAP_COST = 10_000.0  # so high that groups overlap only where there is no room

Cost = tuple[float, float, float, float, float]  # `Bounds`, and the cost of a centre inside them
Costs = tuple[Cost, ...]


@dataclass(frozen=True, slots=True, eq=False)
class _Wish:
    """All that decides a group's place, apart from the friends that were placed before it."""

    ideal: Point  # for its centre
    stretch: float  # how many times a distance in depth counts
    zone: Bounds  # of its centre
    size: Point
    gap: float  # that it likes to have between itself and its friends, on both sides together
    too_close: float  # the cost of a friend that is nearer
    obstacles: Costs
    bad: Costs
    liked: Costs


_shared_wish = functools.lru_cache(maxsize=8192)(_Wish)  # equal ones are the same object, which is quick to hash


def _overwatch(spec: Spec, view: TableView, group: Group) -> Point | None:
    """A place between the attacker's objectives from which a rearguard's anti-tank guns can fire at him on each."""
    weights, objectives = view.weights, zip(spec.objectives.values(), view.objectives, strict=True)
    is_anti_tank = group.duty == Duty.SUPPORT and group.main.anti_tank > weights.deploy_anti_tank
    if not (weights.deploy_overwatch and is_anti_tank and spec.plays(view.side, DEFENDER)):
        return None
    aims = [(x, y + HOLDING_DISTANCE) for objective, (x, y) in objectives if objective.placed_by == ATTACKER]
    if len(aims) < 2:
        return None
    right, ahead = map(statistics.fmean, zip(*aims, strict=True))
    place, screens = (right, ahead - HOLDING_DISTANCE - weights.deploy_overwatch_behind), view.screens
    is_covered = (math.dist(place, aim) <= group.main.range and not crosses_any(screens, place, aim) for aim in aims)
    return place if all(is_covered) else None


def _ideal_place(spec: Spec, view: TableView, group: Group) -> Point:
    """For the middle of its front."""
    (right, ahead), weights = view.objectives[group.task], view.weights
    line = spec.side(view.side).deployment_depth - spec.table.depth / 2
    if ahead > line:
        behind = {Duty.BATTERY: weights.deploy_battery_behind, Duty.COMMAND: weights.deploy_commander_behind}
        return right, line - behind.get(group.duty, 0.0)
    inwards = {Duty.SUPPORT: weights.deploy_guns_inwards, Duty.ARMOUR: weights.deploy_tanks_inwards}
    offsets = {
        Duty.INFANTRY: weights.deploy_infantry_ahead,
        Duty.SUPPORT: weights.deploy_guns_ahead,
        Duty.ARMOUR: weights.deploy_tanks_ahead,
        Duty.BATTERY: weights.deploy_battery_ahead,
        Duty.OBSERVER: weights.deploy_observer_ahead,
    }
    right -= math.copysign(min(abs(right), inwards.get(group.duty, 0.0)), right)
    return right, ahead + offsets.get(group.duty, 0.0)


def _ground_costs(view: TableView, group: Group) -> tuple[Costs, Costs]:
    """The boxes that it avoids touching, and those in which it likes to have its centre.

    Vehicles and heavy guns avoid rough ground. Guns and observers avoid standing behind what blocks sight, and
    others behind mines. Infantry that keeps still is concealed anywhere.
    """
    weights, blockers = view.weights, view.opaque if group.duty in (Duty.SUPPORT, Duty.OBSERVER) else view.mines
    bad = view.rough * (not group.is_on_foot)
    bad += tuple((left, right, back - weights.deploy_blocked_depth, back) for left, right, back, _ in blockers)
    cover = weights.deploy_cover * (group.main.kind != "tank")
    concealment = weights.deploy_concealment * (group.main.kind != "infantry")
    kinds = (view.bulletproof, cover), (view.concealing, concealment)
    liked = tuple((*inner(box), -value) for boxes, value in kinds if value for box in boxes)
    (width, depth), inside = group.size, 1 - weights.deploy_blocked_slack
    return _grown(bad, (inside * width, depth), weights.deploy_bad_ground), liked


def _grown(boxes: Boxes, size: Point, cost: float) -> Costs:
    """Where the centre of a block of this size is, if it touches each box."""
    across, along = size[0] / 2, size[1] / 2
    grown = [(left - across, right + across, back - along, front + along, cost) for left, right, back, front in boxes]
    return tuple(grown)


def _wish(spec: Spec, view: TableView, group: Group, plan: int) -> _Wish:
    weights, (width, depth) = view.weights, group.size
    right, front = _overwatch(spec, view, group) or _ideal_place(spec, view, group)
    right += weights.deploy_vary_places * variation(plan, group.fielded.id)
    widest, back = max(spec.table.width - width, 0.0) / 2, (depth - spec.table.depth) / 2
    stretch = {Duty.INFANTRY: weights.deploy_infantry_depth, Duty.SUPPORT: weights.deploy_gun_depth}
    return _shared_wish(
        (right, front - depth / 2),
        stretch.get(group.duty, 1.0),
        (-widest, widest, back, max(back + spec.side(view.side).deployment_depth - depth, back)),
        group.size,
        2 * weights.deploy_spacing * (group.duty < Duty.COMMAND),
        weights.deploy_too_close,
        _grown(view.obstacles, group.size, _OVERLAP_COST),
        *_ground_costs(view, group),
    )


class Placer:
    """Places one side's groups. What does not depend on the rest of a group's army is worked out once."""

    def __init__(self, spec: Spec, view: TableView) -> None:
        self._spec, self._view = spec, view
        self._wishes: dict[tuple[object, ...], _Wish] = {}

    def best_place(self, group: Group, friends: Boxes, plan: int) -> tuple[Block, Bounds]:
        """Where it stands, and that as its side sees it."""
        if (wish := self._wishes.get(key := (group.key, group.task, plan))) is None:
            wish = self._wishes[key] = _wish(self._spec, self._view, group, plan)
        return _best_place(self._view.side, wish, friends)


@functools.lru_cache(maxsize=16_384)  # the variants and the armies of a study place many of their groups alike
def _best_place(side: int, wish: _Wish, friends: Boxes) -> tuple[Block, Bounds]:
    """At its ideal place, or else against the edge of something that it likes or avoids."""
    (width, depth), forward = wish.size, 1.0 - 2 * side
    near = _grown(friends, (width + wish.gap, depth + wish.gap), wish.too_close) if wish.gap else ()
    boxes = wish.obstacles + _grown(friends, wish.size, _OVERLAP_COST) + wish.bad + near + wish.liked
    right, ahead = _cheapest(wish.ideal, wish.stretch, wish.zone, boxes)
    block = Block(forward * right, forward * ahead, 0.0, forward, width / 2, depth / 2)
    return block, bounds_seen_by(block, side)


def _cheapest(ideal: Point, stretch: float, zone: Bounds, boxes: Costs) -> Point:
    """A point costs its squared distance from the ideal, with depth counted `stretch` times, and the boxes it is in."""
    columns = np.fromiter(itertools.chain.from_iterable(boxes), np.float64, 5 * len(boxes)).reshape(-1, 5)
    left, right, back, front, penalties = columns.T
    rights = _within(ideal[0], columns[:, :2], *zone[:2])
    aheads = _within(ideal[1], columns[:, 2:4], *zone[2:])
    edge = np.copysign(EPSILON, penalties)  # a box's edge is outside it if it is avoided, and inside if it is liked
    in_file = (rights > left + edge) & (rights < right - edge)
    in_rank = (aheads > back + edge) & (aheads < front - edge)
    costs = (in_file * penalties) @ in_rank.T + (rights - ideal[0]) ** 2 + stretch * (aheads.T - ideal[1]) ** 2
    file, rank = divmod(int(costs.round(6).argmin()), len(aheads))
    return rights.item(file), aheads.item(rank)


def _within(ideal: float, edges: NDArray[np.float64], least: float, most: float) -> NDArray[np.float64]:
    """As a column: the ideal and then the edges, each brought within the limits, in order and without repeats."""
    lengths = np.minimum(np.maximum(np.concatenate(((ideal,), edges.ravel())), least), most)
    return np.fromiter(dict.fromkeys(lengths.tolist()), np.float64)[:, None]

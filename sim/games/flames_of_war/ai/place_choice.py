"""Where a group stands at the start, by its role, its objective and the terrain."""

import math
import statistics

import numpy as np
from numpy.typing import NDArray

from sim.games.flames_of_war.ai.table_view import Bounds, TableView, crosses_any, variation
from sim.games.flames_of_war.enums import Duty
from sim.games.flames_of_war.rules.distances import HOLDING_DISTANCE
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import ATTACKER, DEFENDER, Spec
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON

_OVERLAP_COST = 10_000.0  # so high that groups overlap only where there is no room
_INNER = 0.6  # the share of an area's width and depth within which a group's centre puts most of it inside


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
    place, screens = (right, ahead - HOLDING_DISTANCE - weights.deploy_overwatch_behind), [*map(_inner, view.opaque)]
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


def _avoided(view: TableView, group: Group, friends: list[Bounds]) -> list[tuple[Bounds, float]]:
    """What it costs to overlap each box.

    Vehicles and heavy guns avoid rough ground. Guns and observers avoid standing behind what blocks sight, and
    others behind mines.
    """
    weights, gap = view.weights, view.weights.deploy_spacing
    blockers = view.opaque if group.duty in (Duty.SUPPORT, Duty.OBSERVER) else view.mines
    bad = view.rough * (not group.is_on_foot)
    bad += [(left, right, back - weights.deploy_blocked_depth, back) for left, right, back, _ in blockers]
    costs = [(box, _OVERLAP_COST) for box in view.obstacles + friends]
    costs += [(box, weights.deploy_bad_ground) for box in bad]
    if gap and group.duty < Duty.COMMAND:
        wider = ((left - gap, right + gap, back - gap, front + gap) for left, right, back, front in friends)
        costs += [(box, weights.deploy_too_close) for box in wider]
    return costs


def _liked(view: TableView, group: Group) -> list[tuple[Bounds, float]]:
    """The cost, below 0, of having its centre in each box. Infantry that keeps still is concealed anywhere."""
    cover = view.weights.deploy_cover * (group.main.kind != "tank")
    concealment = view.weights.deploy_concealment * (group.main.kind != "infantry")
    kinds = (view.bulletproof, cover), (view.concealing, concealment)
    return [(_inner(box), -value) for boxes, value in kinds if value for box in boxes]


def _inner(box: Bounds) -> Bounds:
    left, right, back, front = box
    across, along = (1 - _INNER) * (right - left) / 2, (1 - _INNER) * (front - back) / 2
    return left + across, right - across, back + along, front - along


def best_place(spec: Spec, view: TableView, group: Group, friends: list[Bounds], plan: int) -> Point:
    """Its centre: at its ideal place, or else against the edge of something that it likes or avoids.

    A place costs its squared distance from the ideal, and more or less for what it overlaps.
    """
    table, (width, depth), weights = spec.table, group.size, view.weights
    right, front = _overwatch(spec, view, group) or _ideal_place(spec, view, group)
    right += weights.deploy_vary_places * variation(plan, group.fielded.id)
    avoided, liked = _avoided(view, group, friends), _liked(view, group)
    boxes = np.array([box for box, _ in avoided + liked], float).reshape(-1, 4)
    boxes[: len(avoided)] += -width / 2, width / 2, -depth / 2, depth / 2
    widest, back = max(table.width - width, 0.0) / 2, (depth - table.depth) / 2
    foremost = max(back + spec.side(view.side).deployment_depth - depth, back)
    rights = _within([right, *boxes[:, :2].ravel().tolist()], -widest, widest)
    aheads = _within([front - depth / 2, *boxes[:, 2:].ravel().tolist()], back, foremost)
    penalties = np.array([cost for _, cost in avoided + liked])
    edge = np.copysign(EPSILON, penalties)  # a box's edge is outside it if it is avoided, and inside if it is liked
    in_file = (rights[:, None] > boxes[:, 0] + edge) & (rights[:, None] < boxes[:, 1] - edge)
    in_rank = (aheads[:, None] > boxes[:, 2] + edge) & (aheads[:, None] < boxes[:, 3] - edge)
    costs = (in_file * penalties) @ in_rank.T + ((rights - right) ** 2)[:, None]
    costs += (weights.deploy_infantry_depth if group.duty == Duty.INFANTRY else 1.0) * (aheads + depth / 2 - front) ** 2
    file, rank = divmod(int(costs.round(6).argmin()), len(aheads))
    return float(rights[file]), float(aheads[rank])


def _within(lengths: list[float], least: float, most: float) -> NDArray[np.float64]:
    """Each brought within the limits, in order and without repeats."""
    return np.array(list({least if each < least else most if each > most else each: None for each in lengths}))

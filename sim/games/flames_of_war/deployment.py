"""Automatic deployment: each group is given an objective, and is set down as near to it as its zone allows.

Everything is reckoned as the side sees the table, so equal armies on a symmetric table stand exactly opposite.
"""

import math

import numpy as np

from sim.games.flames_of_war.forces import Group, groups_of
from sim.games.flames_of_war.fortifications import Piece, obstacles_of
from sim.games.flames_of_war.scenario import ATTACKER, DEFENDER, Objective, Spec, placement
from sim.games.flames_of_war.terms import Duty, Status
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block, bounds

_Box = tuple[float, float, float, float]  # its left, right, back and front, as the side sees the table

_GUARD_RADIUS = 14.0
_SHADOW = 10.0  # how far behind a minefield, or behind what blocks sight, the ground is poor
_INWARDS = 8.0  # how much nearer the middle than their objective guns stand, to cover the next one too
_PRIZE_WEIGHT = 1.6  # in a fair fight, how much more goes to taking an objective than to guarding one
_FIRST_TO_LAST = Duty.LINE, Duty.ARMOUR, Duty.SUPPORT, Duty.BATTERY, Duty.COMMAND, Duty.LOOKOUT
_AHEAD_OF_OBJECTIVE = {Duty.LINE: 3.5, Duty.SUPPORT: 2.5, Duty.ARMOUR: 1.0, Duty.LOOKOUT: 1.5}
_BEHIND_THE_LINE = {Duty.BATTERY: 4.0, Duty.COMMAND: 3.0}  # where the objective is out of the zone
# A place costs the square of its distance from the best one, and these for what it overlaps.
_CROWDED, _SHUNNED = 10_000.0, 120.0
_DEPTH_WEIGHT = 6.0  # infantry is slow, so it would rather stand to one side than farther back


def set_up(spec: Spec) -> tuple[list[list[Group]], list[Piece]]:
    """Each side's groups, and the obstacles. In a withdrawal the attacker sees how the defender has deployed."""
    pieces = [*obstacles_of(spec, 0), *obstacles_of(spec, 1)]
    armies = [groups_of(spec, 0), groups_of(spec, 1)]
    for side in sorted(range(2), key=lambda side: spec.side_names[side] == ATTACKER):
        _give_tasks(spec, side, armies[side], armies[1 - side])
        _set_down(spec, side, armies[side], pieces)
    return armies, pieces


def _seen_by(spec: Spec, side: int, objective: Objective) -> tuple[float, float]:
    """How far it is to the right of the table's centre, and ahead of it."""
    (x, y), forward = spec.table.centred(objective.position), 1.0 - 2 * side
    return forward * x, forward * y


def chosen_objective(spec: Spec, side: int) -> int | None:
    """The objective to which the attacker's tactics bind him, if they do."""
    tactics, objectives = spec.side(side).tactics, list(spec.objectives.values())
    if not (spec.is_withdrawal and spec.side_names[side] == ATTACKER):
        return None
    if tactics.objective is not None:
        return list(spec.objectives).index(tactics.objective)
    if tactics.go_for not in ("nearest", "lasting"):
        return None

    def rank(index: int) -> tuple[bool, float]:
        will_go = tactics.go_for == "lasting" and objectives[index].placed_by != DEFENDER
        return will_go, _seen_by(spec, side, objectives[index])[1]

    return min(range(len(objectives)), key=rank)


def _shares(spec: Spec, side: int, enemies: list[Group]) -> list[float]:
    """How much of the army each objective should have."""
    objectives = list(spec.objectives.values())
    aheads = [_seen_by(spec, side, objective)[1] for objective in objectives]
    if not spec.is_withdrawal:
        return [_PRIZE_WEIGHT if objective.placed_by == spec.side_names[side] else 1.0 for objective in objectives]
    if spec.side_names[side] == DEFENDER:
        return [math.exp(ahead / 10) for ahead in aheads]  # the enemy comes to the foremost first
    chosen = chosen_objective(spec, side)
    if chosen is None and spec.side(side).tactics.go_for == "spread":
        return [1.0] * len(objectives)

    def difficulty(index: int) -> float:
        place = spec.table.centred(objectives[index].position)
        guards = (group for group in enemies if group.at and math.dist(group.at[:2], place) <= _GUARD_RADIUS)
        return (100 + sum(group.strength for group in guards)) * math.exp(aheads[index] / 8)

    if chosen is None:
        chosen = min(range(len(objectives)), key=difficulty)
    return [float(index == chosen) for index in range(len(objectives))]


def _give_tasks(spec: Spec, side: int, groups: list[Group], enemies: list[Group]) -> None:
    """Platoons are dealt out by their strength. Batteries guard the rear, and observers take different objectives."""
    shares, objectives = _shares(spec, side, enemies), list(spec.objectives.values())
    seen = [_seen_by(spec, side, objective) for objective in objectives]
    wanted = sorted((index for index, share in enumerate(shares) if share), key=lambda at: (-shares[at], seen[at]))
    given, lookouts = [0.0] * len(shares), 0
    for group in sorted(groups, key=lambda group: (_FIRST_TO_LAST.index(group.duty), -group.strength)):
        if position := placement(group.fielded).position:
            group.task = min(wanted, key=lambda index: math.dist(objectives[index].position, position))
        elif group.duty == Duty.LOOKOUT:
            group.task, lookouts = wanted[lookouts % len(wanted)], lookouts + 1
        elif group.duty == Duty.COMMAND:
            group.task = max(wanted, key=lambda index: (shares[index], given[index]))
        elif group.duty == Duty.BATTERY and all(given[index] for index in wanted[:-1]):
            group.task = wanted[-1]
        else:
            group.task = max(wanted, key=lambda index: shares[index] / (given[index] + group.strength / 4))
        given[group.task] += group.strength * (group.status != Status.IN_AMBUSH and group.duty != Duty.LOOKOUT)


def _set_down(spec: Spec, side: int, groups: list[Group], pieces: list[Piece]) -> None:
    table, forward = spec.table, 1.0 - 2 * side
    areas = [(_box(table.footprint(area), forward), spec.terrain[area.type]) for area in table.areas.values()]
    taken = [_box(piece.at, forward) for piece in pieces]
    mined = [_behind(box) for box, piece in zip(taken, pieces, strict=True) if piece.type == "minefield"]
    rough = [box for box, terrain in areas if terrain.going in ("difficult", "very_difficult")]
    blind = [_behind(box) for box, terrain in areas if terrain.blocks_sight]
    present = [group for group in groups if group.status == Status.ON_TABLE]
    for group in present:
        placed = placement(group.fielded)
        if placed.position and group.duty != Duty.LOOKOUT:
            group.at = table.block(placed.position, 180 * side if placed.facing is None else placed.facing, group.size)
            taken.append(_box(group.at, forward))
    for group in sorted(present, key=lambda group: (_FIRST_TO_LAST.index(group.duty), -group.strength)):
        if group.at is None:
            shunned = [] if group.is_on_foot else rough
            shunned = shunned + (blind if group.duty in (Duty.SUPPORT, Duty.LOOKOUT) else mined)
            right, ahead = _best_place(spec, side, group, taken, shunned)
            group.at = Block(forward * right, forward * ahead, 0.0, forward, group.size[0] / 2, group.size[1] / 2)
            taken.append(_box(group.at, forward))


def _box(block: Block, forward: float) -> _Box:
    left, right, back, front = (round(limit, 9) for limit in bounds(block, Block(0.0, 0.0, 0.0, forward, 0.0, 0.0)))
    return left, right, back, front


def _behind(box: _Box) -> _Box:
    left, right, back, _ = box
    return left, right, back - _SHADOW, back


def _wish(spec: Spec, side: int, group: Group) -> Point:
    """Where the middle of its front would best be."""
    right, ahead = _seen_by(spec, side, list(spec.objectives.values())[group.task])
    line = spec.side(side).deployment_depth - spec.table.depth / 2
    if ahead > line:
        return right, line - _BEHIND_THE_LINE.get(group.duty, 0.0)
    if group.duty == Duty.SUPPORT:
        right -= math.copysign(min(abs(right), _INWARDS), right)
    return right, ahead + _AHEAD_OF_OBJECTIVE.get(group.duty, 0.0)


def _best_place(spec: Spec, side: int, group: Group, taken: list[_Box], shunned: list[_Box]) -> Point:
    """Its centre: where it wishes to be, or else against the edge of something that is in the way.

    Teams are points, so an army that is too large for its zone may stand on the same ground twice.
    """
    table, (width, depth), (right, front) = spec.table, group.size, _wish(spec, side, group)
    boxes = np.reshape(taken + shunned, (-1, 4)) + np.array([-width, width, -depth, depth]) / 2
    widest, back = max(table.width - width, 0.0) / 2, (depth - table.depth) / 2
    foremost = max(back + spec.side(side).deployment_depth - depth, back)
    rights = np.clip(np.append(right, boxes[:, :2]), -widest, widest)
    aheads = np.clip(np.append(front - depth / 2, boxes[:, 2:]), back, foremost)
    in_file = (rights[:, None] > boxes[:, 0] + EPSILON) & (rights[:, None] < boxes[:, 1] - EPSILON)
    in_rank = (aheads[:, None] > boxes[:, 2] + EPSILON) & (aheads[:, None] < boxes[:, 3] - EPSILON)
    penalties = np.repeat([_CROWDED, _SHUNNED], [len(taken), len(shunned)])
    weight = _DEPTH_WEIGHT if group.duty == Duty.LINE else 1.0
    costs = (in_file * penalties) @ in_rank.T + ((rights - right) ** 2)[:, None]
    costs += weight * (aheads + depth / 2 - front) ** 2
    file, rank = divmod(int(costs.round(6).argmin()), len(aheads))
    return float(rights[file]), float(aheads[rank])

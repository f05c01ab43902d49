"""Every player's choices before the battle: who starts off the table, each group's objective, and where it stands.

Everything is measured as the side sees the table, so equal armies on a symmetric table stand exactly opposite.
"""

import math

import numpy as np

from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.enums import Duty, Status
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import ATTACKER, DEFENDER, Spec, placement
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON

Box = tuple[float, float, float, float]  # its left, right, back and front

_DUTY_ORDER = Duty.INFANTRY, Duty.ARMOUR, Duty.SUPPORT, Duty.BATTERY, Duty.COMMAND, Duty.OBSERVER
_OVERLAP_COST = 10_000.0  # so high that groups overlap only where there is no room


def deployment_order(group: Group) -> tuple[int, float]:
    return _DUTY_ORDER.index(group.duty), -group.strength


def hold_back(spec: Spec, side: int, platoons: list[Group]) -> None:
    """Choose reserves and ambushes from the army's platoons. Those placed by hand count towards each number."""
    given = spec.side(side)
    free = [group for group in platoons if not group.fielded.placed]
    kept = {"none": len(platoons), "half": len(platoons) // 2, "patrol": spec.rules.patrol}[given.reserves]
    wanted = len(platoons) - kept - sum(group.status == Status.IN_RESERVE for group in platoons)
    for group in sorted(free, key=lambda group: (group.duty == Duty.INFANTRY, group.strength))[: max(wanted, 0)]:
        group.status = Status.IN_RESERVE

    faces_tanks = any(spec.main_team(unit).kind == "tank" for unit in spec.fielded() if unit.side != side)

    def rank(group: Group) -> tuple[bool, bool, float]:
        is_right_weapon = (group.main.anti_tank > given.weights.deploy_anti_tank) == faces_tanks
        return group.duty in (Duty.SUPPORT, Duty.ARMOUR), is_right_weapon, group.strength

    wanted = given.ambushes - sum(group.status == Status.IN_AMBUSH for group in platoons)
    for group in sorted((g for g in free if g.status == Status.ON_TABLE), key=rank, reverse=True)[: max(wanted, 0)]:
        group.status = Status.IN_AMBUSH


def chosen_objective(spec: Spec, side: int) -> int | None:
    """The objective that the attacker's tactics fix, if they do."""
    tactics, objectives = spec.side(side).tactics, list(spec.objectives.values())
    if not spec.plays(side, ATTACKER):
        return None
    if tactics.objective is not None:
        return list(spec.objectives).index(tactics.objective)
    if tactics.go_for not in ("nearest", "lasting"):
        return None
    is_lasting = tactics.go_for == "lasting"
    ranks = [(is_lasting and each.placed_by != DEFENDER, spec.seen_by(side, each)[1]) for each in objectives]
    return ranks.index(min(ranks))


def _shares(spec: Spec, side: int, enemies: list[Group]) -> list[float]:
    """How much of the army each objective should have."""
    objectives, weights, name = list(spec.objectives.values()), spec.side(side).weights, spec.side_names[side]
    if not spec.is_withdrawal:
        return [weights.deploy_attack_share if each.placed_by == name else 1.0 for each in objectives]
    if name == DEFENDER:  # the enemy comes to the foremost first
        return [math.exp(spec.seen_by(side, each)[1] / weights.deploy_defence_depth) for each in objectives]
    chosen = chosen_objective(spec, side)
    if chosen is None and spec.side(side).tactics.go_for == "spread":
        return [1.0] * len(objectives)

    def difficulty(index: int) -> float:
        place, ahead = spec.table.centred(objectives[index].position), spec.seen_by(side, objectives[index])[1]
        guards = (each for each in enemies if each.at and math.dist(each.at[:2], place) <= weights.deploy_guard_radius)
        strength = sum(group.team_value[side] * len(group.teams) for group in guards)
        return (weights.deploy_attack_base + strength) * math.exp(ahead / weights.deploy_attack_depth)

    if chosen is None:
        chosen = min(range(len(objectives)), key=difficulty)
    return [float(index == chosen) for index in range(len(objectives))]


def give_first_tasks(spec: Spec, side: int, groups: list[Group], enemies: list[Group]) -> None:
    """Platoons are shared out by strength. Batteries guard the rear, and observers take different objectives."""
    shares, objectives = _shares(spec, side, enemies), list(spec.objectives.values())
    seen = [spec.seen_by(side, objective) for objective in objectives]
    wanted = sorted((index for index, share in enumerate(shares) if share), key=lambda at: (-shares[at], seen[at]))
    given, observers, own_share = [0.0] * len(shares), 0, spec.side(side).weights.deploy_own_share
    for group in sorted(groups, key=deployment_order):
        if position := placement(group.fielded).position:
            group.task = min(wanted, key=lambda index: math.dist(objectives[index].position, position))
        elif group.duty == Duty.OBSERVER:
            group.task, observers = wanted[observers % len(wanted)], observers + 1
        elif group.duty == Duty.COMMAND:
            group.task = max(wanted, key=lambda index: (shares[index], given[index]))
        elif group.duty == Duty.BATTERY and all(given[index] for index in wanted[:-1]):
            group.task = wanted[-1]
        else:
            group.task = max(wanted, key=lambda index: shares[index] / (given[index] + group.strength * own_share))
        given[group.task] += group.strength * (group.status != Status.IN_AMBUSH and group.duty != Duty.OBSERVER)


def _ideal_place(spec: Spec, side: int, group: Group, weights: Weights) -> Point:
    """For the middle of its front."""
    right, ahead = spec.seen_by(side, list(spec.objectives.values())[group.task])
    line = spec.side(side).deployment_depth - spec.table.depth / 2
    if ahead > line:
        behind = {Duty.BATTERY: weights.deploy_battery_behind, Duty.COMMAND: weights.deploy_commander_behind}
        return right, line - behind.get(group.duty, 0.0)
    if group.duty == Duty.SUPPORT:
        return right - math.copysign(
            min(abs(right), weights.deploy_guns_inwards), right
        ), ahead + weights.deploy_guns_ahead
    offsets = {Duty.INFANTRY: weights.deploy_infantry_ahead, Duty.ARMOUR: weights.deploy_tanks_ahead}
    return right, ahead + (offsets | {Duty.OBSERVER: weights.deploy_observer_ahead}).get(group.duty, 0.0)


def best_place(
    spec: Spec, side: int, group: Group, taken: list[Box], rough: list[Box], opaque: list[Box], mines: list[Box]
) -> Point:
    """Its centre: at its ideal place, or else against the edge of something that is in the way.

    A place costs its squared distance from the ideal, and more for what it overlaps. Vehicles and heavy guns avoid
    `rough` ground. Guns and observers avoid standing behind `opaque` terrain, and others behind `mines`.
    """
    table, (width, depth), weights = spec.table, group.size, spec.side(side).weights
    right, front = _ideal_place(spec, side, group, weights)
    blockers = opaque if group.duty in (Duty.SUPPORT, Duty.OBSERVER) else mines
    bad = rough * (not group.is_on_foot) + [
        (*box[:2], box[2] - weights.deploy_blocked_depth, box[2]) for box in blockers
    ]
    boxes = np.reshape(taken + bad, (-1, 4)) + np.array([-width, width, -depth, depth]) / 2
    widest, back = max(table.width - width, 0.0) / 2, (depth - table.depth) / 2
    foremost = max(back + spec.side(side).deployment_depth - depth, back)
    rights = np.clip(np.append(right, boxes[:, :2]), -widest, widest)
    aheads = np.clip(np.append(front - depth / 2, boxes[:, 2:]), back, foremost)
    in_file = (rights[:, None] > boxes[:, 0] + EPSILON) & (rights[:, None] < boxes[:, 1] - EPSILON)
    in_rank = (aheads[:, None] > boxes[:, 2] + EPSILON) & (aheads[:, None] < boxes[:, 3] - EPSILON)
    penalties = np.repeat([_OVERLAP_COST, weights.deploy_bad_ground], [len(taken), len(bad)])
    costs = (in_file * penalties) @ in_rank.T + ((rights - right) ** 2)[:, None]
    costs += (weights.deploy_infantry_depth if group.duty == Duty.INFANTRY else 1.0) * (aheads + depth / 2 - front) ** 2
    file, rank = divmod(int(costs.round(6).argmin()), len(aheads))
    return float(rights[file]), float(aheads[rank])

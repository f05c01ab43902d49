"""Every player's choices before the battle: who starts off the table, and each group's objective."""

import math

from sim.games.flames_of_war.ai.table_view import TableView, deployment_weights, variation
from sim.games.flames_of_war.enums import Duty, Role, Status
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import ATTACKER, SET_UPS, Spec, placement

_DUTY_ORDER = Duty.INFANTRY, Duty.ARMOUR, Duty.SUPPORT, Duty.BATTERY, Duty.COMMAND, Duty.OBSERVER


def _by_duty(group: Group) -> tuple[int, float]:
    return _DUTY_ORDER.index(group.duty), -group.strength


def _by_value(group: Group) -> tuple[int, float]:
    """So one more platoon moves none that is worth more. Batteries need no place at the front, and still come later."""
    return _DUTY_ORDER.index(group.duty) * (group.duty == Duty.BATTERY or group.role != Role.PLATOON), -group.strength


def placing_order(spec: Spec, view: TableView, groups: list[Group], plan: int) -> list[Group]:
    """Whether tanks or infantry should lead an attack depends on the table, so each does in half of its set-ups."""
    infantry_leads = spec.plays(view.side, ATTACKER) and plan >= SET_UPS // 2
    return sorted(groups, key=_by_value if view.weights.deploy_by_value and not infantry_leads else _by_duty)


def _gains_by_ambush(spec: Spec, group: Group, faces_tanks: bool, is_first: bool) -> bool:
    """An ambush is late to advance, and has no foxholes. Mostly only the first shot at tanks is worth that."""
    side, rules = group.fielded.side, spec.rules
    if spec.plays(side, ATTACKER) or group.duty == Duty.BATTERY:
        return False
    if not (spec.is_withdrawal or (faces_tanks and rules.light == "day" and spec.side(side).reserves == "none")):
        return False
    if group.main.kind == "tank" or (spec.is_withdrawal and (rules.ambush_dug_in or not rules.prepared_positions)):
        return True
    is_anti_tank = group.duty == Duty.SUPPORT and group.main.anti_tank > deployment_weights(spec, side).deploy_anti_tank
    return is_anti_tank and faces_tanks and is_first


def hold_back(spec: Spec, side: int, platoons: list[Group], enemies: list[Group]) -> None:
    """Choose reserves and ambushes from the army's platoons. Those placed by hand count towards each number."""
    given, weights = spec.side(side), deployment_weights(spec, side)
    free = [group for group in platoons if not group.fielded.placed]
    kept = {"none": len(platoons), "half": len(platoons) // 2, "patrol": spec.rules.patrol}[given.reserves]
    wanted = len(platoons) - kept - sum(group.status == Status.IN_RESERVE for group in platoons)

    def worth(group: Group) -> float:
        strength = group.strength * (1 + weights.deploy_keep_tanks * (group.duty == Duty.ARMOUR))
        return strength + weights.deploy_keep_infantry * (group.duty == Duty.INFANTRY)

    for group in sorted(free, key=worth)[: max(wanted, 0)]:
        group.status = Status.IN_RESERVE

    faces_tanks = any(enemy.main.kind == "tank" for enemy in enemies)

    def rank(group: Group) -> tuple[bool, bool, float]:
        is_right_weapon = (group.main.anti_tank > weights.deploy_anti_tank) == faces_tanks
        strength = group.strength * (1 + weights.deploy_ambush_guns * (group.duty == Duty.SUPPORT))
        return group.duty in (Duty.SUPPORT, Duty.ARMOUR), is_right_weapon, strength

    hidden = sum(group.status == Status.IN_AMBUSH for group in platoons)
    for group in sorted((g for g in free if g.status == Status.ON_TABLE), key=rank, reverse=True):
        is_wanted = not weights.deploy_declines or _gains_by_ambush(spec, group, faces_tanks, not hidden)
        if hidden < given.ambushes and is_wanted:
            group.status, hidden = Status.IN_AMBUSH, hidden + 1


def _shares(spec: Spec, view: TableView, plan: int, aim: int | None) -> list[float]:
    """How much of the army each objective should have."""
    weights, shares = view.weights, []
    if spec.plays(view.side, ATTACKER):
        return [float(aim in (index, None)) for index in range(len(spec.objectives))]
    for objective, at in zip(spec.objectives.values(), view.objectives, strict=True):
        is_own, share = objective.placed_by == spec.side_names[view.side], 1.0
        if spec.is_withdrawal:  # the enemy comes to the foremost first
            share = math.exp(at[1] / weights.deploy_defence_depth + weights.deploy_lasting_share * is_own)
        elif is_own:
            share = weights.deploy_attack_share
        shares.append(share * math.exp(weights.deploy_vary_shares * variation(plan, at[0] < 0)))
    return shares


def is_tank_battle(spec: Spec, view: TableView, enemies: list[Group]) -> bool:
    """Infantry is the best guard, and so gets its task first, except in a fair fight with nothing but tanks."""
    may_be = view.weights.deploy_by_value and not spec.is_withdrawal
    return bool(may_be) and all(enemy.main.kind == "tank" for enemy in enemies if enemy.role == Role.PLATOON)


def give_first_tasks(
    spec: Spec, view: TableView, groups: list[Group], plan: int, aim: int | None, only_tanks: bool
) -> None:
    """Platoons are shared out by strength. Batteries guard the rear, and observers take different objectives.

    An attacker sends them all to his `aim`, if he has one. `only_tanks` is what `is_tank_battle` says.
    """
    shares, objectives = _shares(spec, view, plan, aim), list(spec.objectives.values())
    seen = view.objectives
    wanted = sorted((index for index, share in enumerate(shares) if share), key=lambda at: (-shares[at], seen[at]))
    given, observers, own_share = [0.0] * len(shares), 0, view.weights.deploy_own_share
    for group in sorted(groups, key=_by_value if only_tanks else _by_duty):
        if len(wanted) == 1:
            group.task = wanted[0]
        elif position := placement(group.fielded).position:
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

"""Every player's choices before the battle: who starts off the table, and each group's objective."""

import math

from sim.games.flames_of_war.ai.table_view import TableView, deployment_weights, share_covered, variation
from sim.games.flames_of_war.enums import Duty, Role, Status
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import ATTACKER, DEFENDER, Objective, Spec, placement

_DUTY_ORDER = Duty.INFANTRY, Duty.ARMOUR, Duty.SUPPORT, Duty.BATTERY, Duty.COMMAND, Duty.OBSERVER
_APPROACH_WIDTH = 16.0  # of the ground over which an attack on an objective advances


def deployment_order(group: Group) -> tuple[int, float]:
    return _DUTY_ORDER.index(group.duty), -group.strength


def hold_back(spec: Spec, side: int, platoons: list[Group]) -> None:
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

    faces_tanks = any(spec.main_team(unit).kind == "tank" for unit in spec.fielded() if unit.side != side)

    def rank(group: Group) -> tuple[bool, bool, float]:
        is_right_weapon = (group.main.anti_tank > weights.deploy_anti_tank) == faces_tanks
        strength = group.strength * (1 + weights.deploy_ambush_guns * (group.duty == Duty.SUPPORT))
        return group.duty in (Duty.SUPPORT, Duty.ARMOUR), is_right_weapon, strength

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


def _guard(spec: Spec, view: TableView, objective: Objective, enemies: list[Group], tanks: float) -> float:
    """The strength of the enemies near an objective. `tanks` is their share of the army that is to attack it."""
    place, weights, total = spec.table.centred(objective.position), view.weights, 0.0
    for enemy in enemies:
        if enemy.at:
            distance, radius = math.dist(enemy.at[:2], place), weights.deploy_guard_radius
            share = 1.0 if distance <= radius else weights.deploy_guard_beyond * (radius / distance) ** 2
            share *= 1 + weights.deploy_attack_infantry * (enemy.duty == Duty.INFANTRY)
            stops_tanks = any(team.anti_tank > weights.deploy_anti_tank for team in enemy.teams)
            share *= 1 + weights.deploy_attack_anti_tank * tanks * stops_tanks
            total += enemy.team_value[view.side] * len(enemy.teams) * share
    return total


def _difficulty(spec: Spec, view: TableView, index: int, groups: list[Group], enemies: list[Group]) -> float:
    """Of attacking an objective: by its guard, its distance, and how the way there suits tanks or troops on foot.

    A small rearguard cannot last as long as the objective that is never removed.
    """
    objective, (right, ahead), weights = list(spec.objectives.values())[index], view.objectives[index], view.weights
    tanks = sum(group.strength for group in groups if group.main.kind == "tank") / (1 + sum(g.strength for g in groups))
    line = spec.side(view.side).deployment_depth - spec.table.depth / 2
    approach = right - _APPROACH_WIDTH / 2, right + _APPROACH_WIDTH / 2, line, ahead
    power = ahead / weights.deploy_attack_depth
    power += weights.deploy_attack_cover * (1 - tanks) * share_covered(view.concealing, approach)
    power += weights.deploy_attack_rough * tanks * share_covered(view.rough, approach)
    if objective.placed_by == DEFENDER:
        size = max(sum(enemy.role == Role.PLATOON for enemy in enemies), 1) / spec.rules.withdraw_at
        power += weights.deploy_attack_lasting + weights.deploy_attack_rearguard * math.log(size)
    return (weights.deploy_attack_base + _guard(spec, view, objective, enemies, tanks)) * math.exp(power)


def _shares(spec: Spec, view: TableView, groups: list[Group], enemies: list[Group], plan: int) -> list[float]:
    """How much of the army each objective should have. An attacker's set-ups take turns at the easiest ones."""
    side, weights, objectives = view.side, view.weights, list(spec.objectives.values())
    if not spec.plays(side, ATTACKER):
        shares = []
        for objective, at in zip(objectives, view.objectives, strict=True):
            is_own, share = objective.placed_by == spec.side_names[side], 1.0
            if spec.is_withdrawal:  # the enemy comes to the foremost first
                share = math.exp(at[1] / weights.deploy_defence_depth + weights.deploy_lasting_share * is_own)
            elif is_own:
                share = weights.deploy_attack_share
            shares.append(share * math.exp(weights.deploy_vary_shares * variation(plan, at[0] < 0)))
        return shares
    chosen = chosen_objective(spec, side)
    if chosen is None and spec.side(side).tactics.go_for == "spread":
        return [1.0] * len(objectives)
    if chosen is None:
        ranked = sorted((_difficulty(spec, view, index, groups, enemies), index) for index in range(len(objectives)))
        easy = [index for hard, index in ranked if hard <= (1 + weights.deploy_attack_margin) * ranked[0][0]]
        chosen = easy[plan % len(easy)]
    return [float(index == chosen) for index in range(len(objectives))]


def give_first_tasks(spec: Spec, view: TableView, groups: list[Group], enemies: list[Group], plan: int) -> None:
    """Platoons are shared out by strength. Batteries guard the rear, and observers take different objectives."""
    shares, objectives = _shares(spec, view, groups, enemies, plan), list(spec.objectives.values())
    seen = view.objectives
    wanted = sorted((index for index, share in enumerate(shares) if share), key=lambda at: (-shares[at], seen[at]))
    given, observers, own_share = [0.0] * len(shares), 0, view.weights.deploy_own_share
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

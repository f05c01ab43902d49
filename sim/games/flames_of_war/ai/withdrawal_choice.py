"""Which platoon the defender withdraws, and which objective he removes."""

from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import danger_to, evaluate_objectives, is_only_guard
from sim.games.flames_of_war.ai.objective_choice import evaluate_tasks, task_value
from sim.games.flames_of_war.enums import Change, Duty, GiveUp, Status, Withdraw
from sim.games.flames_of_war.rules.platoon_index import nearest_enemy
from sim.games.flames_of_war.rules.platoons import is_on_table, is_present
from sim.games.flames_of_war.rules.rolls import chance_of
from sim.games.flames_of_war.rules.victory import stands_on
from sim.games.flames_of_war.rules.withdrawal import may_remove, may_rout
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_count
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel
from sim.tabletop.geometry import INF

_TIE_BREAK = 1e6  # points divided by this only decide between equals
_RISK_FIRST = 10  # makes any risk of a rout count for more than any difference in health
_FAR = 1000.0  # beyond any table


@kernel
def _keep_value(battle: Battle, platoon: Platoon, order: Withdraw) -> float:
    """The value of keeping a platoon on the table. The one with the lowest is withdrawn."""
    points, weights = platoon.team_value[platoon.side] * team_count(platoon), battle.weights[platoon.side]
    health = platoon.fighting / max(platoon.fighting + platoon.destroyed, 1)
    risk = 1 - chance_of(platoon.skill) if may_rout(battle, platoon) else 0.0
    enemy_gap = nearest_enemy(battle, platoon)[1]
    if order == Withdraw.WEAKEST or order == Withdraw.SAFEST:
        return _RISK_FIRST * risk * (order == Withdraw.SAFEST) + health + points / _TIE_BREAK
    if order == Withdraw.FARTHEST:  # one in ambush counts as at the front
        return points / _TIE_BREAK - min(enemy_gap, _FAR) * is_on_table(platoon)
    if order == Withdraw.LEAST_VALUABLE:
        return points
    value, exposed = weights.keep_ambush * (platoon.status == Status.IN_AMBUSH), 0.0
    for index in range(battle.settings.objective_count if is_on_table(platoon) else 0):
        objective = battle.objectives[index]
        if objective.is_present:
            is_on_it, enemy_turns = stands_on(battle, platoon, objective), objective.nearest[1 - platoon.side]
            is_needed = is_on_it and enemy_turns <= 1
            if platoon.turns_to[index] <= 1 and enemy_turns <= objective.turns_left:
                alone = weights.keep_only_guard if is_only_guard(battle, platoon, objective) else weights.keep_guard
                alone *= 1.0 if is_on_it else weights.keep_nearby
                exposed += alone * danger_to(battle, platoon.side, objective) / (1 + enemy_turns * enemy_turns)
            value = max(value, task_value(battle, platoon, index) * (weights.keep_on_objective if is_needed else 1.0))
    can_fire = is_on_table(platoon) and enemy_gap <= max(platoon.reach, platoon.battery.reach)
    value += points / (weights.keep_firing_points if can_fire else weights.keep_idle_points)
    value += exposed + weights.keep_battery * (platoon.duty == Duty.BATTERY) + weights.keep_tanks * platoon.is_armoured
    march = min(enemy_gap / max(platoon.min_move, 1.0), battle.settings.last_turn - battle.core.turn)
    value += weights.keep_teams * platoon.working - weights.keep_far * march * is_on_table(platoon)
    return value + weights.keep_health * health + weights.keep_rout_risk * risk


@kernel
def choose_withdrawal(battle: Battle, side: int) -> int:
    if battle.ai.change == Change.WITHDRAW and is_present(platoon_at(battle, battle.ai.platoon)):
        return battle.ai.platoon
    evaluate_tasks(battle, side)
    choice, least = NOBODY, (0, INF)
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if is_present(platoon):
            rank = platoon.withdraw_rank, _keep_value(battle, platoon, battle.sides[side].tactics.withdraw)
            if choice == NOBODY or rank < least:
                choice, least = number, rank
    return choice


@kernel
def choose_removal(battle: Battle, side: int) -> int:
    tactics, choice, best = battle.sides[side].tactics, NOBODY, -INF
    evaluate_objectives(battle, side)
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if battle.ai.change == Change.GIVE_UP and battle.ai.objective == index:
            score = INF
        elif index == tactics.give_up_first:
            score = INF / 2
        elif tactics.give_up == GiveUp.THREATENED:
            score = danger_to(battle, side, objective)
        else:
            score = -(objective.nearest[1 - side] if tactics.give_up == GiveUp.NEAREST else objective.pressure[side])
        if may_remove(objective) and (choice == NOBODY or score > best):
            choice, best = index, score
    return choice

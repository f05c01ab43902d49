"""Decisions of the Starting step: who withdraws, which objective goes, and when and where platoons come on."""

from sim.engine.bits import pop_lowest
from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY
from sim.games.flames_of_war.appraisal import (
    has_line_to,
    most_appealing,
    nearest_enemy,
    strength_of,
    volley,
    weigh_objectives,
)
from sim.games.flames_of_war.arrivals import may_ambush_at
from sim.games.flames_of_war.platoons import enemies_near, enemy_at, is_on_table, is_present, set_down
from sim.games.flames_of_war.player import tosses_coin
from sim.games.flames_of_war.rolls import chance_of
from sim.games.flames_of_war.state import (
    Battle,
    Change,
    GiveUp,
    Objective,
    Obstacle,
    Platoon,
    Withdraw,
    platoon_at,
    team_at,
)
from sim.games.flames_of_war.tasks import use_at, weigh_tasks
from sim.games.flames_of_war.terms import Role, Status
from sim.games.flames_of_war.victory import can_take, stands_on
from sim.games.flames_of_war.withdrawal import may_remove, may_rout
from sim.jit import kernel
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import INF, length

_NAMED = 1e6  # outweighs any other reason
_STEPS = 1000
_FILES, _RANKS, _SPACING = 5, 3, 5.0  # the grid of places that are tried for an ambush, round an objective
_NEARBY = 26.0  # terrain so near the objective is tried as well
_RANDOM_TRIES = 10


@kernel
def _anywhere(battle: Battle, least: float, most: float) -> float:
    return least + (most - least) * pick_any(battle.core, _STEPS + 1) / _STEPS


@kernel
def lay_at_random(battle: Battle, obstacle: Obstacle) -> None:
    rules, widest = battle.rules, battle.terrain.half_width - obstacle.at.half_width
    obstacle.at.x = _anywhere(battle, -widest, widest)
    obstacle.at.y = battle.sides[obstacle.side].forward * _anywhere(battle, rules.obstacles_from, rules.obstacles_to)


@kernel
def _reason_to_stay(battle: Battle, platoon: Platoon, order: Withdraw) -> float:
    """The platoon with the least is withdrawn. Points break ties."""
    points = platoon.worth * (platoon.last - platoon.first)
    health = platoon.fighting / max(platoon.fighting + platoon.destroyed, 1)
    risk = 1 - chance_of(platoon.skill) if may_rout(battle, platoon) else 0.0
    if order == Withdraw.WEAKEST:
        return health + points / _NAMED
    if order == Withdraw.SAFEST:
        return 10 * risk + health + points / _NAMED
    if order == Withdraw.FARTHEST:  # one in ambush is as good as at the front
        return points / _NAMED - (min(nearest_enemy(battle, platoon)[1], 1000.0) if is_on_table(platoon) else 0.0)
    if order == Withdraw.LEAST_VALUABLE:
        return points
    use = 0.25 if platoon.status == Status.IN_AMBUSH else 0.0
    for index in range(battle.rules.objective_count if is_on_table(platoon) else 0):
        objective = battle.objectives[index]
        if objective.is_present:
            is_in_the_breach = objective.nearest[1 - platoon.side] <= 1 and stands_on(battle, platoon, objective)
            use = max(use, use_at(battle, platoon, index) * (1.5 if is_in_the_breach else 1.0))
    can_fire = is_on_table(platoon) and nearest_enemy(battle, platoon)[1] <= max(platoon.reach, platoon.battery.reach)
    return use + points / (500 if can_fire else 3000) + 0.1 * health + 0.6 * risk


@kernel
def choose_withdrawal(battle: Battle, side: int) -> int:
    ours, choice, least = battle.sides[side], NOBODY, INF
    if battle.idea.change == Change.WITHDRAW and is_present(platoon_at(battle, battle.idea.choice)):
        return battle.idea.choice
    weigh_tasks(battle, side)
    for number in range(ours.first, ours.last):
        platoon = platoon_at(battle, number)
        if is_present(platoon):
            if plays_at_random(battle.core, side):
                reason = _anywhere(battle, 0.0, 1.0)
            else:
                reason = _reason_to_stay(battle, platoon, ours.tactics.withdraw)
            if choice == NOBODY or (platoon.leaves_in, reason) < (platoon_at(battle, choice).leaves_in, least):
                choice, least = number, reason
    return choice


@kernel
def _peril(side: int, objective: Objective) -> float:
    """How likely the enemy is to win by it soon."""
    standing = objective.is_manned[1 - side] * (2 - objective.is_manned[side])
    return standing + objective.pressure[1 - side] / (objective.pressure[0] + objective.pressure[1] + 50)


@kernel
def choose_removal(battle: Battle, side: int) -> int:
    tactics, choice, best = battle.sides[side].tactics, NOBODY, -INF
    weigh_objectives(battle)
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if plays_at_random(battle.core, side):
            reason = _anywhere(battle, 0.0, 1.0)
        elif battle.idea.change == Change.GIVE_UP and battle.idea.choice == index:
            reason = INF
        elif index == tactics.give_up_first:
            reason = INF / 2
        elif tactics.give_up == GiveUp.THREATENED:
            reason = _peril(side, objective)
        else:
            reason = -(objective.nearest[1 - side] if tactics.give_up == GiveUp.NEAREST else objective.pressure[side])
        if may_remove(objective) and (choice == NOBODY or reason > best):
            choice, best = index, reason
    return choice


@kernel
def _endangered(battle: Battle, side: int) -> tuple[int, float]:
    """The objective in most peril, and how near the enemy is to any."""
    enemy, choice, best, least = battle.sides[1 - side], 0, -INF, INF
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if objective.is_present:
            peril = _peril(side, objective) + int(can_take(objective, 1 - side))
            if peril > best:
                choice, best = index, peril
            for number in range(enemy.first, enemy.last):
                if is_on_table(platoon_at(battle, number)) and platoon_at(battle, number).role == Role.PLATOON:
                    least = min(least, box_gap(platoon_at(battle, number).box, objective.at))
    return choice, least


@kernel
def _worth_of_shot(battle: Battle, platoon: Platoon) -> float:
    """Of its best, from where it stands."""
    waiting = enemies = enemies_near(battle, platoon, platoon.reach)
    while waiting:
        place, waiting = pop_lowest(waiting)
        target = enemy_at(battle, platoon, place)
        target.appeal = 0.0
        if target.role == Role.PLATOON:
            kills = volley(battle, platoon, target, box_gap(platoon.box, target.box) + 0.5, False, False, False)[1]
            target.appeal = kills * target.worth
    choice = most_appealing(battle, platoon, enemies, 0.0)
    while choice != NOBODY:
        target = platoon_at(battle, choice)
        if has_line_to(battle, platoon, target):
            return target.appeal
        enemies ^= 1 << target.place
        choice = most_appealing(battle, platoon, enemies, 0.0)
    return 0.0


@kernel
def _worth_of_post(battle: Battle, platoon: Platoon, objective: Objective) -> float:
    """Of where it stands: for its shot, for cover, and for being on the objective and not too near the enemy."""
    gap, team = box_gap(platoon.box, objective.at), team_at(battle, platoon.sample)
    worth = _worth_of_shot(battle, platoon) + 15 * int(team.in_concealment) + 15 * int(team.in_cover) - 2 * gap
    worth -= 4 * max(10 - nearest_enemy(battle, platoon)[1], 0.0)
    is_needed = gap < 3 and not objective.is_manned[platoon.side]
    return worth + (300 if is_needed and objective.nearest[1 - platoon.side] <= 1 else 0)


@kernel
def choose_ambush(battle: Battle, platoon: Platoon) -> tuple[bool, float, float]:
    """Whether to spring it now, and where."""
    side, terrain, change = battle.sides[platoon.side], battle.terrain, battle.idea.change
    if plays_at_random(battle.core, platoon.side):
        for _ in range(_RANDOM_TRIES if tosses_coin(battle) else 0):
            x = _anywhere(battle, -terrain.half_width, terrain.half_width)
            y = side.forward * _anywhere(battle, -terrain.half_depth, side.deployment_line)
            if may_ambush_at(battle, platoon, x, y):
                return True, x, y
        return False, 0.0, 0.0
    weigh_objectives(battle)
    platoon.task, enemy_gap = _endangered(battle, platoon.side)
    if change == Change.WAIT or not (change == Change.SPRING or enemy_gap <= side.tactics.ambush_at):
        return False, 0.0, 0.0
    objective, best, best_x, best_y = battle.objectives[platoon.task], -INF, 0.0, 0.0
    areas = 0
    while battle.rules.concealing >> areas:
        areas += 1
    for place in range(_FILES * _RANKS + areas):
        if place < areas:
            x, y = terrain.areas[place].at.x, terrain.areas[place].at.y
        else:
            rank, file = divmod(place - areas, _FILES)
            x = objective.at.x + side.forward * _SPACING * (file - _FILES // 2)
            y = objective.at.y + side.forward * _SPACING * (0.6 - rank)
        if side.forward * y <= side.deployment_line and length(x - objective.at.x, y - objective.at.y) <= _NEARBY:
            set_down(battle, platoon, x, y)
            worth = _worth_of_post(battle, platoon, objective)
            if worth > best and may_ambush_at(battle, platoon, x, y):
                best, best_x, best_y = worth, x, y
    return best > -INF, best_x, best_y


@kernel
def choose_reserve(battle: Battle, side: int) -> tuple[int, float]:
    """The platoon to bring on, or NOBODY if none is left, and where along the edge."""
    choice, best, at_random = NOBODY, -INF, plays_at_random(battle.core, side)
    for number in range(battle.sides[side].first, battle.sides[side].last):
        platoon = platoon_at(battle, number)
        if platoon.status == Status.IN_RESERVE and platoon.role != Role.OBSERVER:
            appeal = _anywhere(battle, 0.0, 1.0) if at_random else strength_of(platoon) * (1 + int(platoon.is_armoured))
            if appeal > best:
                choice, best = number, appeal
    if choice == NOBODY or at_random:
        return choice, _anywhere(battle, -battle.terrain.half_width, battle.terrain.half_width)
    return choice, battle.objectives[platoon_at(battle, choice).task].at.x

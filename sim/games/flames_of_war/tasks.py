"""Which objective each platoon is to take or to guard."""

from sim.engine.state import NOBODY
from sim.games.flames_of_war.appraisal import deadlines, turns_to_reach, weigh_objectives
from sim.games.flames_of_war.platoons import is_on_table
from sim.games.flames_of_war.state import Battle, Change, Objective, Platoon, platoon_at, team_at
from sim.games.flames_of_war.terms import Duty, Role
from sim.games.flames_of_war.victory import can_take, stands_on
from sim.jit import kernel
from sim.tabletop.aabb import boxes_within
from sim.tabletop.geometry import INF

_LOYALTY, _ENTRENCHED = 1.4, 3.0  # how much better another task must be, for a platoon on the move and one dug in
_SECOND_TO_CHECK = 4.0  # how much more guarding matters to a side that loses if both take their objectives
_IN_THE_WAY = 8.0


@kernel
def chance_to_take(attack: float, guard: float) -> float:
    """It rises slowly, then fast, then levels off: so an attacker masses first, and only then opens a second front."""
    resistance = 1.3 * guard + 80
    return attack * attack / (attack * attack + resistance * resistance)


@kernel
def _risk(attack: float, guard: float) -> float:
    """The first guard does the most good, since one team is enough to contest."""
    return attack / (attack + 2 * guard + 100)


@kernel
def _weight_at(battle: Battle, platoon: Platoon, index: int) -> float:
    """How much of its strength it would bring to bear in time."""
    objective, turns = battle.objectives[index], platoon.turns_to[index]
    if can_take(objective, platoon.side):
        return platoon.strength / (1 + turns / 6) if turns <= 1.15 * objective.turns_left else 0.0
    grace = max(objective.nearest[1 - platoon.side], battle.rules.win_from - battle.core.turn - 1.0, 0.5)
    late = max(turns - grace, 0.0)
    return platoon.strength / (1 + turns / 6 + late * late)


@kernel
def weigh_tasks(battle: Battle, side: int) -> None:
    """Note what each of a side's platoons could do at each objective, and what is committed to it already."""
    weigh_objectives(battle)
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        taker = side if can_take(objective, side) else 1 - side
        objective.turns_left = deadlines(battle, taker, objective)[1] - battle.core.turn + int(taker == side)
        objective.committed = 0.0
        for number in range(battle.sides[side].first, battle.sides[side].last):
            platoon = platoon_at(battle, number)
            platoon.weight_at[index] = _weight_at(battle, platoon, index) if platoon.turns_to[index] < INF else 0.0
            objective.committed += platoon.weight_at[index] * (platoon.task == index)


@kernel
def _assign(battle: Battle, platoon: Platoon, index: int) -> None:
    battle.objectives[platoon.task].committed -= platoon.weight_at[platoon.task]
    battle.objectives[index].committed += platoon.weight_at[index]
    platoon.task = index


@kernel
def use_at(battle: Battle, platoon: Platoon, index: int) -> float:
    """What the platoon adds to its side's chances by making an objective its task, once the tasks are weighed."""
    objective, side, weight = battle.objectives[index], platoon.side, platoon.weight_at[index]
    others, enemy = max(objective.committed - weight * (platoon.task == index), 0.0), objective.pressure[1 - side]
    use = 0.0
    if can_take(objective, side):
        use += chance_to_take(others + weight, enemy) - chance_to_take(others, enemy)
    if can_take(objective, 1 - side):
        is_in_time = objective.nearest[1 - side] <= 1.15 * objective.turns_left
        loses_a_race = battle.rules.defender == NOBODY and side != battle.first_side
        urgency = (_SECOND_TO_CHECK if loses_a_race else 1.0) if is_in_time else 0.05
        use += urgency * (_risk(enemy, others) - _risk(enemy, others + weight))
    return use


@kernel
def _best_task(battle: Battle, platoon: Platoon) -> int:
    choice, best = platoon.task, -INF
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if objective.is_present:
            use = use_at(battle, platoon, index) + 1e-4 / (1 + platoon.turns_to[index])
            if index == platoon.task:
                is_entrenched = team_at(battle, platoon.sample).is_dug_in and not can_take(objective, platoon.side)
                use *= _ENTRENCHED if is_entrenched else _LOYALTY
            if use > best:
                choice, best = index, use
    return choice


@kernel
def is_at_stake(battle: Battle, side: int, objective: Objective) -> bool:
    """Whether the enemy stands on it, and would win by it as his next turn begins."""
    next_turn = battle.core.turn + int(side != battle.first_side)
    is_live = can_take(objective, 1 - side) and next_turn >= battle.rules.win_from
    return is_live and objective.is_manned[1 - side] != 0


@kernel
def _is_tied_down(battle: Battle, platoon: Platoon) -> bool:
    objective = battle.objectives[platoon.task]
    return is_at_stake(battle, platoon.side, objective) and stands_on(battle, platoon, objective)


@kernel
def _raise_alarm(battle: Battle, side: int, index: int) -> None:
    """Whoever can get to an objective that is about to be lost is sent there."""
    objective = battle.objectives[index]
    for number in range(battle.sides[side].first, battle.sides[side].last):
        platoon = platoon_at(battle, number)
        if is_on_table(platoon) and platoon.role != Role.OBSERVER and not _is_tied_down(battle, platoon):
            is_free = platoon.working > 0 and not platoon.is_pinned
            if stands_on(battle, platoon, objective) or (is_free and turns_to_reach(platoon, objective) <= 1):
                platoon.task = index


@kernel
def _mark_targets(battle: Battle, side: int) -> None:
    """Enemies matter more near an objective, and most near the one that the side is pressing hardest."""
    enemies, most = battle.sides[1 - side], 1.0
    for index in range(battle.rules.objective_count):
        most = max(most, battle.objectives[index].pressure[side] * battle.objectives[index].is_present)
    for number in range(enemies.first, enemies.last):
        enemy = platoon_at(battle, number)
        enemy.importance = 0.6 if enemy.duty == Duty.BATTERY else 1.0
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        importance = (1.2 + objective.pressure[side] / most) * objective.is_present
        for number in range(enemies.first, enemies.last):
            enemy = platoon_at(battle, number)
            is_in_the_way = (enemy.role != Role.OBSERVER) & boxes_within(enemy.box, objective.at, _IN_THE_WAY)
            enemy.importance = max(enemy.importance, importance * is_in_the_way)


@kernel
def give_tasks(battle: Battle, side: int) -> None:
    ours, idea = battle.sides[side], battle.idea
    weigh_tasks(battle, side)
    _mark_targets(battle, side)
    if idea.change == Change.FOCUS:
        ours.focus = idea.choice
    if ours.focus != NOBODY and not battle.objectives[ours.focus].is_present:
        ours.focus = NOBODY
    for number in range(ours.last - 1, ours.first - 1, -1):  # the infantry chooses first
        platoon = platoon_at(battle, number)
        if not is_on_table(platoon) or _is_tied_down(battle, platoon):
            continue
        is_settled = ours.tactics.keeps_tasks or platoon.duty == Duty.LOOKOUT or platoon.duty == Duty.COMMAND
        if ours.focus != NOBODY and (can_take(battle.objectives[ours.focus], side) or platoon.duty == Duty.ARMOUR):
            _assign(battle, platoon, ours.focus)
        elif not (is_settled and battle.objectives[platoon.task].is_present):
            _assign(battle, platoon, _best_task(battle, platoon))
    for index in range(battle.rules.objective_count):
        objective = battle.objectives[index]
        if is_at_stake(battle, side, objective) and not objective.is_manned[side]:
            _raise_alarm(battle, side, index)

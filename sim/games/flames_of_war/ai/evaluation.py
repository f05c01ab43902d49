"""How a player sees the field: each platoon's strength, each side's pressure on the objectives, and the time left."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.enums import Change, Duty, Role, Status
from sim.games.flames_of_war.rules.distances import HOLDING_DISTANCE
from sim.games.flames_of_war.rules.platoon_index import index_of
from sim.games.flames_of_war.rules.platoons import is_on_table
from sim.games.flames_of_war.rules.victory import any_stands_on, can_take, stands_on
from sim.games.flames_of_war.rules.withdrawal import may_remove
from sim.games.flames_of_war.state import Battle, Objective, platoon_at, platoon_range, team_at, team_count
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel
from sim.simd import Vector, broadcast, load_vector, maximum, minimum, sqrt, store_vector
from sim.tabletop.aabb import box_gap
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF

_MIN_MOVE = 0.5  # keeps the travel time of an immobile platoon finite


@inline
def stance_of(battle: Battle, platoon: Platoon) -> Change:
    """What the option that search is trying changes for this platoon."""
    ai = battle.ai
    return ai.change if (ai.platoon == NOBODY) | (ai.platoon == platoon.number) else Change.NOTHING


@inline
def is_fair_fight(battle: Battle) -> bool:
    return battle.settings.defender == NOBODY


@kernel
def strength_of(battle: Battle, platoon: Platoon, side: int) -> float:
    """In a fight for an objective, as `side` judges it."""
    if platoon.duty == Duty.OBSERVER:
        return 0.0
    weights = battle.weights[side]
    discount = weights.battery_discount if platoon.duty == Duty.BATTERY else 1.0
    teams = platoon.working + weights.disabled_strength * (team_count(platoon) - platoon.working)
    teams *= 1 + weights.infantry_strength * (platoon.duty == Duty.INFANTRY)
    teams *= 1 + weights.dug_in_strength * team_at(battle, platoon.typical).is_dug_in
    return platoon.team_value[side] * teams / discount


@kernel
def turns_to_reach(platoon: Platoon, objective: Objective) -> float:
    return max(box_gap(platoon.box, objective.at) - HOLDING_DISTANCE, 0.0) / max(platoon.min_move, _MIN_MOVE)


@inline
def _turns_to_each(battle: Battle, platoon: Platoon) -> Vector:
    """`turns_to_reach` for all the objectives. Their markers are of one size."""
    box, marker = platoon.box, battle.objectives[0].at
    across = maximum(abs(box.x - load_vector(battle.ai.objective_x, 0)) - box.half_width - marker.half_width, 0.0)
    along = maximum(abs(box.y - load_vector(battle.ai.objective_y, 0)) - box.half_depth - marker.half_depth, 0.0)
    return maximum(sqrt(across * across + along * along) - HOLDING_DISTANCE, 0.0) / max(platoon.min_move, _MIN_MOVE)


@inline
def _evaluate_platoon(battle: Battle, platoon: Platoon, side: int) -> None:
    is_ready = is_on_table(platoon) & (platoon.role != Role.OBSERVER) & (platoon.working > 0)
    strength = platoon.strength = strength_of(battle, platoon, side)
    platoon.occupies, platoon.is_evaluated, weights = 0, True, battle.weights[side]
    if not is_ready:
        in_ambush = strength * weights.pressure_in_ambush * (platoon.status == Status.IN_AMBUSH)
        store_vector(platoon.turns_to, 0, broadcast(INF))
        store_vector(platoon.pressure_on, 0, broadcast(in_ambush))
        return
    turns = _turns_to_each(battle, platoon)
    store_vector(platoon.turns_to, 0, turns)
    store_vector(platoon.pressure_on, 0, strength / (1 + turns * turns / weights.pressure_falloff))
    reached = (turns <= EPSILON) & (1 << battle.settings.objective_count) - 1
    while reached:
        index, reached = pop_lowest(reached)
        platoon.occupies |= int(stands_on(battle, platoon, battle.objectives[index])) << index


@kernel
def evaluate_objectives(battle: Battle, side: int) -> None:
    """Store both sides' pressure on each objective, as `side` judges it: their strength, discounted by distance.

    A platoon's figures are cached until it changes, or until a side with other weights asks.
    """
    is_stale, battle.ai.evaluated_by = battle.settings.weights_differ & (battle.ai.evaluated_by != side), side
    for owner in range(2):
        pressure, nearest, occupied = broadcast(0.0), broadcast(INF), 0
        for number in platoon_range(battle, owner):
            platoon = platoon_at(battle, number)
            if is_stale | (not platoon.is_evaluated):
                _evaluate_platoon(battle, platoon, side)
            pressure, occupied = pressure + load_vector(platoon.pressure_on, 0), occupied | platoon.occupies
            nearest = minimum(nearest, load_vector(platoon.turns_to, 0))
        for index in range(battle.settings.objective_count):
            objective = battle.objectives[index]
            objective.pressure[owner], objective.nearest[owner] = pressure[index], nearest[index]
            objective.is_occupied[owner] = occupied >> index & 1


@kernel
def chance_to_take(weights: Weights, attack: float, guard: float) -> float:
    """An S-shaped curve, so an attacker masses on one objective before he goes for a second."""
    resistance = weights.take_guard * guard + weights.take_base
    return attack * attack / (attack * attack + resistance * resistance)


@kernel
def danger_to(battle: Battle, side: int, objective: Objective) -> float:
    """A score for how likely the enemy is to win by an objective soon."""
    weights, pressure = battle.weights[side], objective.pressure
    occupied = objective.is_occupied[1 - side] * (1.0 if objective.is_occupied[side] else weights.danger_uncontested)
    return occupied + pressure[1 - side] / (pressure[0] + pressure[1] + weights.danger_base)


@kernel
def is_at_stake(battle: Battle, side: int, objective: Objective) -> bool:
    """Whether the enemy stands on an objective, and could win by it as his next turn begins."""
    is_in_time = battle.core.turn + int(side != battle.first_side) >= battle.settings.win_from
    return can_take(objective, 1 - side) and is_in_time and objective.is_occupied[1 - side] != 0


@kernel
def is_only_guard(battle: Battle, platoon: Platoon, objective: Objective) -> bool:
    """Whether no other platoon of its side stands on an objective."""
    others = index_of(battle, platoon.side).platoons & ~(1 << platoon.place)
    return not any_stands_on(battle, platoon.side, others, objective)


@kernel
def deadlines(battle: Battle, side: int, objective: Objective) -> tuple[int, int]:
    """The last turn in which a side that takes the objective is sure to win by it, and the last in which it may."""
    settings, removable = battle.settings, 0
    sure = possible = settings.last_turn - 1
    if objective.is_removable:
        for index in range(settings.objective_count):
            removable += may_remove(battle.objectives[index])
        is_yet_to_remove = battle.core.side == side  # the attacker moves first, so this turn's removal lies ahead
        for index in range(settings.removal_count):
            if settings.removals[index] > battle.core.turn - int(is_yet_to_remove):
                sure, removable = min(sure, settings.removals[index] - 1), removable - 1
                if removable == 0:
                    possible = min(possible, settings.removals[index] - 1)
    return sure, possible


@kernel
def spare_turns(battle: Battle, platoon: Platoon, objective: Objective) -> float:
    """The turns that it can lose, and still take an objective by the next deadline. A guard takes one turn to clear."""
    sure, possible = deadlines(battle, platoon.side, objective)
    turns_left = (sure if sure >= battle.core.turn else possible) - battle.core.turn
    return turns_left - (turns_to_reach(platoon, objective) + objective.is_occupied[1 - platoon.side])

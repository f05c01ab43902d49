"""Which objective the heuristic player sends a unit to."""

from sim.engine.bits import pop_lowest
from sim.engine.priority_queue import number_of, ranked
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.evaluation import strength_of
from sim.games.fire_and_sword.enums import Arm
from sim.games.fire_and_sword.rules.victory import distance_from
from sim.games.fire_and_sword.state import Battle, Side, Unit, turns_left, unit_at, weights_of
from sim.jit import inline, unsigned
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import length

_NO_OBJECTIVE = 10**8  # a score that ranks after any real one


@inline
def open_objectives(battle: Battle, ours: Side, free: int) -> None:
    """Give each objective a claimant among the `free` units: one that is near, and weak enough to be spared."""
    weights = weights_of(battle, unit_at(battle, ours.first))
    time = weights.late_pace * turns_left(battle) + 1
    for place in range(battle.settings.objective_count):
        objective, best = battle.objectives[place], ranked(_NO_OBJECTIVE, 0)
        units = free if weights.objective_claim else 0
        while units:
            index, units = pop_lowest(units)
            unit = unit_at(battle, ours.first + index)
            way = max(length(objective.x - unit.at.x, objective.y - unit.at.y) - objective.radius, 0.0)
            is_out = (way > time * unit.speed.move) | (unit.speed.arm == Arm.GUN) | (not unit.fights)
            cost = way + weights.objective_spare_unit * strength_of(unit)
            best = min(best, ranked(cost + is_out * _NO_OBJECTIVE, unit.number))
        objective.claimant = NOBODY if best >= ranked(_NO_OBJECTIVE, 0) else number_of(best)
        objective.units_sent, objective.strength_sent, objective.value = 0, 0.0, objective.victory_points


@inline
def best_objective(battle: Battle, unit: Unit, excluded: int) -> int:
    """The best objective other than `excluded` that the unit can reach in time, or `NOBODY`."""
    pace, best = 1 / max(unit.speed.move, EPSILON), ranked(_NO_OBJECTIVE, 0)
    weights = weights_of(battle, unit)
    turn_cost = weights.objective_turn / (1 + weights.objective_haste / (1 + turns_left(battle)))
    for place in range(battle.settings.objective_count):
        objective = battle.objectives[place]
        way = length(objective.x - unit.at.x, objective.y - unit.at.y) - objective.radius - unit.at.half_depth
        turns = max(way, 0.0) * pace
        is_out = (turns > turns_left(battle) + 1) | (place == excluded)
        value = objective.value + weights.objective_kept * (place == unit.ai.objective)
        value += weights.objective_claim * objective.victory_points * (objective.claimant == unit.number)
        cost = turn_cost * turns - value
        best = min(best, ranked(cost, place) + is_out * ranked(2 * _NO_OBJECTIVE, 0))
    return NOBODY if best >= ranked(_NO_OBJECTIVE, 0) else number_of(best)


@inline
def assign_objective(battle: Battle, unit: Unit, place: int) -> None:
    """Send a unit to an objective, or to `NOBODY`. Each unit sent lowers the objective's value for the next."""
    plan, weights = unit.ai, weights_of(battle, unit)
    plan.objective, plan.to_go = place, 0.0
    if place != NOBODY:
        objective = battle.objectives[unsigned(place)]
        objective.units_sent += 1
        objective.strength_sent += 1 + weights.objective_strength * (strength_of(unit) - 1)
        crowding = weights.objective_crowding * objective.strength_sent
        crowding *= 1 + weights.objective_late / (1 + turns_left(battle))
        objective.value = objective.victory_points / (1 + crowding)
        plan.units_sent, plan.to_go = objective.units_sent, distance_from(unit, objective)

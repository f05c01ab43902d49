"""Which objective the heuristic player sends a unit to."""

from sim.engine.priority_queue import number_of, ranked
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.rules.victory import distance_from
from sim.games.fire_and_sword.state import Battle, Unit, turns_left, weights_of
from sim.jit import inline, unsigned
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import length

_NO_OBJECTIVE = 10**8  # a score that ranks after any real one


@inline
def best_objective(battle: Battle, unit: Unit, excluded: int) -> int:
    """The best objective other than `excluded` that the unit can reach in time, or `NOBODY`."""
    pace, best = 1 / max(unit.speed.move, EPSILON), ranked(_NO_OBJECTIVE, 0)
    for place in range(battle.settings.objective_count):
        objective = battle.objectives[place]
        way = length(objective.x - unit.at.x, objective.y - unit.at.y) - objective.radius - unit.at.half_depth
        turns = max(way, 0.0) * pace
        is_out = (turns > turns_left(battle) + 1) | (place == excluded)
        cost = weights_of(battle, unit).objective_turn * turns - objective.value
        best = min(best, ranked(cost, place) + is_out * ranked(2 * _NO_OBJECTIVE, 0))
    return NOBODY if best >= ranked(_NO_OBJECTIVE, 0) else number_of(best)


@inline
def assign_objective(battle: Battle, unit: Unit, place: int) -> None:
    """Send a unit to an objective, or to `NOBODY`. Each unit sent lowers the objective's value for the next."""
    plan = unit.ai
    plan.objective, plan.to_go = place, 0.0
    if place != NOBODY:
        objective = battle.objectives[unsigned(place)]
        objective.units_sent += 1
        crowding = weights_of(battle, unit).objective_crowding * objective.units_sent
        objective.value = objective.victory_points / (1 + crowding)
        plan.units_sent, plan.to_go = objective.units_sent, distance_from(unit, objective)

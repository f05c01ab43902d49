"""The `heuristic` player: it takes its units in order of priority, and gives each the best of a few orders."""

from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.activation_order import next_unit
from sim.games.custom_table.ai.candidates import WORTH_MOVING, Move, add_actions, add_arrivals, add_candidate, add_moves
from sim.games.custom_table.ai.place_value import weigh_candidates
from sim.games.custom_table.ai.survey import survey
from sim.games.custom_table.enums import NO_ACTION
from sim.games.custom_table.rules.morale import must_recover
from sim.games.custom_table.state import Battle, Order, Unit, side_at
from sim.jit import inline, kernel, unsigned
from sim.tabletop.geometry import INF


@kernel
def order_for(battle: Battle, tables: Tables, unit: Unit) -> Order:
    """The plan is left holding every order that was weighed."""
    if must_recover(battle, unit):
        order, battle.plan.length = battle.plan.orders[0], 1
        order.unit, order.action, order.target, order.goal = unit.number, NO_ACTION, NOBODY, unit.goal
        return order
    survey(battle, tables, unit, unit.role.pace)
    add_actions(battle, tables, unit)
    return battle.plan.orders[unsigned(weigh_candidates(battle, tables, unit))]


@inline
def best_order(battle: Battle, tables: Tables) -> Order:
    return order_for(battle, tables, next_unit(battle, side_at(battle, battle.core.side).waiting))


@inline
def _chosen_place(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float]:
    order = battle.plan.orders[weigh_candidates(battle, tables, unit)]
    unit.goal = order.goal
    return order.x, order.y


@kernel
def best_head_start(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float]:
    move = Move(NO_ACTION, (unit.scout, unit.scout), 0.0, (0.0, 0.0), WORTH_MOVING)
    survey(battle, tables, unit, unit.scout)
    add_candidate(battle, unit, move, unit.x, unit.y, 0.0)
    add_moves(battle, unit, move)
    return _chosen_place(battle, tables, unit)


@kernel
def best_arrival(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float]:
    """A point off the table, if it finds no room."""
    survey(battle, tables, unit, INF)
    add_arrivals(battle, unit)
    return _chosen_place(battle, tables, unit) if battle.plan.length else (INF, INF)

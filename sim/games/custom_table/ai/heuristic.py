"""The `heuristic` player: it takes its units in order of priority, and gives each the best of a few orders."""

from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.activation_order import next_unit
from sim.games.custom_table.ai.candidate_list import WORTH_MOVING, Move, add_place
from sim.games.custom_table.ai.candidates import add_actions, add_arrivals
from sim.games.custom_table.ai.destinations import add_moves
from sim.games.custom_table.ai.place_value import weigh_candidates, write_order
from sim.games.custom_table.ai.roster import note_changes, note_units
from sim.games.custom_table.ai.survey import survey
from sim.games.custom_table.enums import NO_ACTION
from sim.games.custom_table.rules.morale import must_recover
from sim.games.custom_table.state import Battle, Order, Unit, side_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF


@kernel
def _plan_activation(battle: Battle, tables: Tables, unit: Unit) -> Order:
    order, battle.plan.length = battle.order, 0
    if must_recover(battle, unit):
        order.unit, order.action, order.target, order.goal = unit.number, NO_ACTION, NOBODY, unit.goal
        order.x, order.y, order.value = unit.x, unit.y, 0.0
    else:
        survey(battle, tables, unit, unit.role.pace)
        add_actions(battle, tables, unit)
        write_order(battle, unit, weigh_candidates(battle, tables, unit), order)
    return order


@inline
def order_for(battle: Battle, tables: Tables, unit: Unit) -> Order:
    """The plan is left holding every candidate that was weighed."""
    note_units(battle, tables)
    return _plan_activation(battle, tables, unit)


@inline
def best_order(battle: Battle, tables: Tables) -> Order:
    """It must be played at once, since its targets will be picked from the same survey."""
    note_changes(battle, tables)
    battle.plan.is_current = True
    return _plan_activation(battle, tables, next_unit(battle, tables, side_at(battle, battle.core.side).waiting))


@inline
def _chosen_place(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float]:
    order = battle.order
    write_order(battle, unit, weigh_candidates(battle, tables, unit), order)
    unit.goal = order.goal
    return order.x, order.y


@kernel
def best_head_start(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float]:
    move = Move(NO_ACTION, (unit.scout, unit.scout), 0.0, (0.0, 0.0), WORTH_MOVING)
    note_units(battle, tables)
    survey(battle, tables, unit, unit.scout)
    add_moves(battle, unit, move)
    add_place(battle, move, unit.x, unit.y)
    return _chosen_place(battle, tables, unit)


@kernel
def best_arrival(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float]:
    """A point off the table, if it finds no room."""
    note_units(battle, tables)
    survey(battle, tables, unit, 0.0)
    add_arrivals(battle, unit)
    return _chosen_place(battle, tables, unit) if battle.plan.length else (INF, INF)

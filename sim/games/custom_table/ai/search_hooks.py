"""What search needs: its options (other orders, and other units), and how a battle stands."""

from sim.engine.evaluation import win_probability
from sim.engine.state import Tables
from sim.games.custom_table.ai.activation_order import next_unit
from sim.games.custom_table.ai.evaluation import weights_of
from sim.games.custom_table.ai.features import features
from sim.games.custom_table.ai.heuristic import order_for
from sim.games.custom_table.ai.place_value import write_order
from sim.games.custom_table.ai.roster import entry_of, note_units
from sim.games.custom_table.state import Battle, Order, side_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF


@inline
def _best_below(battle: Battle, limit: float) -> int:
    """The place in the plan of the best candidate that is worth less than `limit`, or -1."""
    best, most = -1, -INF
    for place in range(battle.plan.length):
        worth = entry_of(battle.plan.value, place)
        best, most = (place, worth) if most < worth < limit else (best, most)
    return best


@inline
def _copy(option: Order, order: Order) -> None:
    option.unit, option.action, option.target, option.goal = order.unit, order.action, order.target, order.goal
    option.x, option.y, option.value = order.x, order.y, order.value


@kernel
def shortlist(battle: Battle, tables: Tables) -> int:
    """The heuristic's order; the next best for the same unit; and the best for each of the next units."""
    waiting, weights, count = side_at(battle, battle.core.side).waiting, weights_of(battle, battle.core.side), 0
    note_units(battle, tables)
    for rank in range(1 + int(weights.search_units)):
        if not waiting:
            break
        unit = next_unit(battle, tables, waiting)
        order, waiting = order_for(battle, tables, unit), waiting & ~(1 << unit.number)
        if rank:
            _copy(battle.options[count], order)
            count += 1
        while rank == 0 and count < int(weights.search_orders):
            place = _best_below(battle, order.value)
            if place < 0:
                break
            order, count = battle.options[count], count + 1
            write_order(battle, unit, place, order)
    return 1 + count


@kernel
def search_budget(battle: Battle, side: int) -> tuple[int, int]:
    return int(weights_of(battle, side).search_rollouts), int(weights_of(battle, side).search_horizon)


@kernel
def redeal(battle: Battle, tables: Tables, side: int) -> None:
    """Nothing is hidden. The bag is drawn one die at a time, from the dice to come."""
    return


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    return win_probability(features(battle, tables, side), weights_of(battle, side).coefficients)

"""Which enemy the heuristic player charges, and along which line."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import fight_value
from sim.games.napoleon.ai.scans import LIST_LENGTH, enemies_in_reach
from sim.games.napoleon.rules.movement import move_allowance, try_contact
from sim.games.napoleon.state import Battle, Unit, heading_and_gap, unit_at, weights_of
from sim.jit import kernel, scratch, unsigned
from sim.tabletop.geometry import INF, block_of, direction, extent, faced

_TARGETS_TRIED = 3  # a limit on the search, for when the best targets cannot be reached


@kernel
def try_to_reach(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    """Straight at its middle, or else at either end of it, or else without turning."""
    here = block_of(unit.at)
    to_x, to_y, _ = heading_and_gap(unit, enemy)
    width = weights_of(battle, unit).charge_offset * (extent(block_of(enemy.at), to_y, -to_x) + here.half_width)
    for attempt, aside in enumerate((0.0, width, -width, 0.0)):  # the last attempt keeps its facing
        ux, uy, _ = direction(enemy.at.x + aside * to_y - here.x, enemy.at.y - aside * to_x - here.y)
        if try_contact(battle, unit, faced(here, ux, uy) if attempt < 3 else here, ux, uy, enemy):
            return True
    return False


@kernel
def best_charge(battle: Battle, tables: Tables, unit: Unit, least: float, most: float) -> tuple[int, float]:
    """The best enemy to charge and its value, of those that seem in reach and are worth between `least` and `most`."""
    choice, reach, near = NOBODY, move_allowance(unit), scratch(LIST_LENGTH)
    for place in range(enemies_in_reach(battle, unit, reach, near)):
        enemy = unit_at(battle, near[unsigned(place)])
        ux, uy, distance = direction(enemy.at.x - unit.at.x, enemy.at.y - unit.at.y)
        if distance - unit.at.half_depth - extent(block_of(enemy.at), ux, uy) <= reach:
            discount = weights_of(battle, unit).charge_distance_cost * distance
            value = fight_value(battle, tables, unit, enemy, True, False) * (1 - discount)
            if least < value < most:
                choice, least = enemy.number, value
    return choice, least


@kernel
def try_charge(battle: Battle, tables: Tables, unit: Unit, least: float) -> bool:
    """Choose the best charge that is worth more than `least`, and that there is room for. False if there is none."""
    value = INF
    for _ in range(_TARGETS_TRIED):
        enemy, value = best_charge(battle, tables, unit, least, value)
        if enemy == NOBODY:
            break
        if try_to_reach(battle, unit, unit_at(battle, enemy)):
            return True
    return False

"""Where the heuristic player moves a unit: to the hex with the best sum of its own value and an attack from it.

The rules of sight and the cost of crowding are slow to work out. So each plan is first given an upper bound without
them, and the plans are then tried from the highest bound down, until none that is left could be the best.
"""

from sim.engine.bits import pop_lowest
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.crowding import crowding_cost
from sim.games.memoir44.ai.evaluation import dice_value, evaluate_target, evaluate_unit, hex_value, with_stars
from sim.games.memoir44.ai.hazard_costs import move_cost
from sim.games.memoir44.ai.objective_values import exit_value
from sim.games.memoir44.ai.precomputed import SIXTEENTHS
from sim.games.memoir44.rules.attack_dice import attack_dice_from, may_battle_from
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.rules.special_troops import must_lift_mines
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at, nth_unit, widened
from sim.jit import Array, byte_at, inline, kernel, scratch, unsigned

# A plan is one integer: its value, and then a byte each for its target and for its hex's place in `battle.reachable`.
# Those are inverted, so that the first listed wins a tie. The target is 0 for none, or 1 more than its place.
_VALUE_SHIFT, _TARGET_SHIFT, _BYTE = 16, 8, 255
_NO_PLAN, _ABOVE_ALL = -(1 << 63), (1 << 63) - 1
_MOST_PLANS = CELLS * (1 + MAX_UNITS)


@kernel
def choose_move(battle: Battle, tables: Tables, unit: Unit) -> int:
    """One of the hexes in `battle.reachable`. The units that move later allow for the attack that it plans."""
    ai, plan, command = battle.ai, unit.plan, battle.command
    for place in range(command.selected):
        if command.units[place] == unit.number:
            ai.movers_left = command.selected - 1 - place
    _choose_plan(battle, tables, unit)
    ai.movers_left = 0
    if plan.destination != unit.hex or plan.target != NOBODY:
        ai.known_targets = 0
    if plan.target != NOBODY:
        battle.units[plan.target].plan.incoming_dice += plan.dice
    return plan.destination


@kernel
def plan_move(battle: Battle, tables: Tables, unit: Unit) -> int:
    """Note the best hex of `battle.reachable`, and the attack from there. Returns its gain over doing nothing."""
    best = _choose_plan(battle, tables, unit)
    return best - hex_value(battle, tables, unit, unit.hex) + crowding_cost(battle, unit, unit.hex)


@inline
def _encoded(value: int, target: int, place: int) -> int:
    return value << _VALUE_SHIFT | (_BYTE - target) << _TARGET_SHIFT | _BYTE - place


@kernel
def _choose_plan(battle: Battle, tables: Tables, unit: Unit) -> int:
    """Returns the value of the plan that it notes."""
    reachable, values, attack_places, plans = battle.reachable, scratch(CELLS), scratch(CELLS), scratch(_MOST_PLANS)
    longest = min(unit.order.move, max(unit.order.move_and_battle, unit.charge)) + (hex_at(battle, unit.hex).roads != 0)
    targets = evaluate_unit(battle, tables, unit, longest)
    count, attack_hexes = reachable.found, 0
    for place in range(count):
        cell = reachable.hexes[unsigned(place)]
        value = exit_value(battle, unit) if cell == OFF_BOARD else hex_value(battle, tables, unit, cell)
        moved = widened(reachable.cost[unsigned(cell)])
        may_attack = may_battle_from(battle, unit, cell, moved)
        if battle.settings.has_hazards:
            value -= move_cost(battle, tables, unit, cell)
            may_attack = may_attack and not must_lift_mines(battle, unit, cell, moved)
        values[unsigned(place)], plans[unsigned(place)] = value, _encoded(value, 0, place)
        attack_places[unsigned(attack_hexes)] = place
        attack_hexes += may_attack
    best = _NO_PLAN
    if unit.order.ignores_terrain:  # it moves again after its attack
        best, count = _try_plans(battle, tables, unit, plans, count, values, best), 0
        escape = battle.weights[unit.side].behind_lines_escape
        for place in range(reachable.found):
            values[place] += int(escape * ((best >> _VALUE_SHIFT) - values[place]))
    while targets:
        nth, targets = pop_lowest(targets)
        target = nth_unit(battle, 1 - unit.side, nth)
        (row, priority), dice_at = evaluate_target(battle, target), unit.dice_at + target.hex * CELLS
        for at in range(attack_hexes):
            place = attack_places[unsigned(at)]
            cell = reachable.hexes[unsigned(place)]
            most_dice = max(byte_at(tables.words, dice_at + cell) + unit.order.close_bonus, 0)
            attack = dice_value(tables, row, _priority(battle, unit, cell, target, priority), most_dice)
            plans[unsigned(count)] = _encoded(values[unsigned(place)] + attack, 1 + nth, place)
            count += most_dice > 0
    return _try_plans(battle, tables, unit, plans, count, values, best) >> _VALUE_SHIFT


@inline
def _priority(battle: Battle, unit: Unit, cell: int, target: Unit, usual: int) -> int:
    """A target's priority, with what the chance of an overrun and this unit's stars add."""
    may_overrun = unit.overruns & (cell_distance(target.hex, cell) == 1)
    overrun = round(SIXTEENTHS * battle.weights[unsigned(unit.side)].overrun) * may_overrun
    return with_stars(unit, cell, target, usual + overrun)


@kernel
def _try_plans(
    battle: Battle, tables: Tables, unit: Unit, plans: Array[int], count: int, values: Array[int], best: int
) -> int:
    """Note the best of so many plans, if it beats `best`, and return it. `values` holds those of the hexes."""
    bound = _highest_below(plans, count, _ABOVE_ALL)
    while bound > best:
        nth, place = ~bound >> _TARGET_SHIFT & _BYTE, ~bound & _BYTE
        cell, index, dice, attack = battle.reachable.hexes[unsigned(place)], NOBODY, 0, 0
        if nth:
            target = nth_unit(battle, 1 - unit.side, nth - 1)
            row, priority = evaluate_target(battle, target)
            index, dice = target.number, attack_dice_from(battle, unit, cell, target)
            attack = dice_value(tables, row, _priority(battle, unit, cell, target, priority), dice)
        if dice or not nth:
            crowding = 0 if cell == OFF_BOARD else crowding_cost(battle, unit, cell)
            exact = _encoded(values[unsigned(place)] + attack - crowding, nth, place)
            if exact > best:
                best, plan = exact, unit.plan
                plan.destination, plan.attack_value, plan.target, plan.dice = cell, attack, index, dice
        bound = _NO_PLAN if best >= bound else _highest_below(plans, count, bound)
    return best


@inline
def _highest_below(plans: Array[int], count: int, limit: int) -> int:
    top = _NO_PLAN
    for place in range(count):
        plan = plans[unsigned(place)]
        top = max(top, plan if plan < limit else _NO_PLAN)
    return top

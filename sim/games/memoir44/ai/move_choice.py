"""Where the heuristic player moves a unit: to the hex with the best sum of its own value and an attack from it."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.crowding import crowding_cost
from sim.games.memoir44.ai.evaluation import LOWEST_VALUE, dice_value, evaluate_target, evaluate_unit, hex_value
from sim.games.memoir44.ai.objective_values import exit_value
from sim.games.memoir44.ai.precomputed import SIXTEENTHS
from sim.games.memoir44.rules.attack_dice import attack_dice_from, may_battle_from
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.state import Battle, Unit, cell_distance, nth_unit
from sim.jit import byte_at, inline, kernel, unsigned


@kernel
def choose_move(battle: Battle, tables: Tables, unit: Unit) -> int:
    """One of the hexes in `battle.reachable`. The units that move later allow for the attack that it plans."""
    ai, plan, command = battle.ai, unit.plan, battle.command
    for place in range(command.selected):
        if command.units[place] == unit.number:
            ai.movers_left = command.selected - 1 - place
    plan_move(battle, tables, unit)
    ai.movers_left = 0
    if plan.destination != unit.hex:
        ai.known_targets = 0
    if plan.target != NOBODY:
        battle.units[plan.target].plan.incoming_dice += plan.dice
    return plan.destination


@kernel
def plan_move(battle: Battle, tables: Tables, unit: Unit) -> int:
    """Note the best hex of `battle.reachable`, and the attack from there. Returns its gain over doing nothing."""
    reachable, plan, values = battle.reachable, unit.plan, battle.ai.attack_hex_values
    targets = evaluate_unit(battle, tables, unit, min(unit.order.move, unit.order.move_and_battle))
    idle = hex_value(battle, tables, unit, unit.hex)
    values[0] = idle if may_battle_from(battle, unit, unit.hex, 0) else LOWEST_VALUE
    idle -= crowding_cost(battle, unit, unit.hex)
    best, destination, last = idle, unit.hex, 0
    for place in range(1, reachable.found):
        cell = reachable.hexes[unsigned(place)]
        value = exit_value(battle, unit) if cell == OFF_BOARD else hex_value(battle, tables, unit, cell)
        if value > best:
            total = value if cell == OFF_BOARD else value - crowding_cost(battle, unit, cell)
            best, destination = max(total, best), cell if total > best else destination
        may_battle = may_battle_from(battle, unit, cell, reachable.cost[unsigned(cell)])
        values[unsigned(place)], last = (value, place) if may_battle else (LOWEST_VALUE, last)
    for place in range(last + 1 if unit.order.ignores_terrain else 0):  # it moves again after its attack
        if values[place] != LOWEST_VALUE:
            values[place] += int(battle.weights[unit.side].behind_lines_escape * (best - values[place]))
    plan.destination, plan.attack_value, plan.target = destination, 0, NOBODY
    return _plan_attack(battle, tables, unit, targets, last + 1, best) - idle


@inline
def _plan_attack(battle: Battle, tables: Tables, unit: Unit, targets: int, hexes: int, best: int) -> int:
    """Change a unit's plan if an attack from one of the first so many hexes beats it, and give its new value."""
    plan, bonus = unit.plan, unit.order.close_bonus
    overrun = round(SIXTEENTHS * battle.weights[unsigned(unit.side)].overrun) * unit.overruns
    while targets:
        nth, targets = pop_lowest(targets)
        target = nth_unit(battle, 1 - unit.side, nth)
        (row, priority), dice_at = evaluate_target(battle, target), unit.dice_at + target.hex * CELLS
        for place in range(hexes):
            cell, value = battle.reachable.hexes[unsigned(place)], battle.ai.attack_hex_values[unsigned(place)]
            most_dice = max(byte_at(tables.words, dice_at + cell) + bonus, 0)
            worth = priority + overrun * (cell_distance(target.hex, cell) == 1)
            if value + dice_value(tables, row, worth, most_dice) > best:  # only then are the slower rules asked
                dice = attack_dice_from(battle, unit, cell, target)
                attack = dice_value(tables, row, worth, dice)
                value -= crowding_cost(battle, unit, cell) if dice else 0
                if dice and value + attack > best:
                    best, plan.destination = value + attack, cell
                    plan.attack_value, plan.target, plan.dice = attack, target.number, dice
    return best

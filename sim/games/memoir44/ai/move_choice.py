"""Where the heuristic player moves a unit: to the hex with the best sum of its own value and an attack from it."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.evaluation import LOWEST_VALUE, dice_value, evaluate_target, evaluate_unit, hex_value
from sim.games.memoir44.ai.objective_values import exit_value
from sim.games.memoir44.rules.attack_dice import attack_dice_from, may_battle_from
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.state import Battle, Unit, nth_unit
from sim.jit import byte_at, inline, kernel, unsigned


@kernel
def choose_move(battle: Battle, tables: Tables, unit: Unit) -> int:
    """One of the hexes in `battle.reachable`. The units that move later allow for the attack that it plans."""
    plan = unit.plan
    plan_move(battle, tables, unit)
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
    best, destination, last = idle, unit.hex, 0
    for place in range(1, reachable.found):
        cell = reachable.hexes[unsigned(place)]
        value = exit_value(battle, unit) if cell == OFF_BOARD else hex_value(battle, tables, unit, cell)
        best, destination = max(value, best), cell if value > best else destination
        may_battle = may_battle_from(battle, unit, cell, reachable.cost[unsigned(cell)])
        values[unsigned(place)], last = (value, place) if may_battle else (LOWEST_VALUE, last)
    plan.destination, plan.attack_value, plan.target = destination, 0, NOBODY
    return _plan_attack(battle, tables, unit, targets, last + 1, best) - idle


@inline
def _plan_attack(battle: Battle, tables: Tables, unit: Unit, targets: int, hexes: int, best: int) -> int:
    """Change a unit's plan if an attack from one of the first so many hexes beats it, and give its new value."""
    plan, bonus = unit.plan, unit.order.close_bonus
    while targets:
        nth, targets = pop_lowest(targets)
        target = nth_unit(battle, 1 - unit.side, nth)
        (row, priority), dice_at = evaluate_target(battle, target), unit.dice_at + target.hex * CELLS
        for place in range(hexes):
            cell, value = battle.reachable.hexes[unsigned(place)], battle.ai.attack_hex_values[unsigned(place)]
            upper_bound = dice_value(tables, row, priority, max(byte_at(tables.words, dice_at + cell) + bonus, 0))
            if value + upper_bound > best:  # only then are the slower rules asked
                dice = attack_dice_from(battle, unit, cell, target)
                attack = dice_value(tables, row, priority, dice)
                if value + attack > best:
                    best, plan.destination = value + attack, cell
                    plan.attack_value, plan.target, plan.dice = attack, target.number, dice
    return best

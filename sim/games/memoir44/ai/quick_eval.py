"""The heuristic player's quick estimate of what a plain order would gain, for ranking its cards and units.

It reads tables that were made before the battle. So it misses a detour round another unit, ignores wire, and does not
see when other units would forbid a shot. An order that is really given is planned by the rules, in `move_choice`.
"""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.evaluation import LOWEST_VALUE, dice_value, evaluate_target, evaluate_unit, hex_value
from sim.games.memoir44.ai.reachability import ATTACK_HEX_COUNT, CELL_BITS, CELL_MASK, HEX_COUNT, ROW_LENGTH
from sim.games.memoir44.ai.threat_map import sandbags_cover
from sim.games.memoir44.rules.hexes import CELLS
from sim.games.memoir44.state import Battle, Unit, hex_at, nth_unit
from sim.jit import Array, byte_at, inline, kernel, scratch, unsigned


@kernel
def quick_eval(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Set a unit's `gain` and `attack_gain`."""
    values, row = scratch(ROW_LENGTH), unit.moves_at + unit.hex * ROW_LENGTH
    targets = evaluate_unit(battle, tables, unit, min(unit.move, unit.move_and_battle))
    best = values[0] = hex_value(battle, tables, unit, unit.hex)
    reached = 1  # a bit for each place in the row
    for place in range(1, tables.words[unsigned(row + HEX_COUNT)]):
        word = tables.words[unsigned(row + place)]
        is_open = (hex_at(battle, word & CELL_MASK).unit == NOBODY) & (word >> 2 * CELL_BITS & reached != 0)
        reached |= int(is_open) << place
        value = hex_value(battle, tables, unit, word & CELL_MASK)
        values[unsigned(place)] = value = value if is_open else LOWEST_VALUE
        best = max(best, value)
    attack_gain = 0
    while targets:
        nth, targets = pop_lowest(targets)
        target = nth_unit(battle, 1 - unit.side, nth)
        best, attack_gain = _with_attack(battle, tables, unit, target, values, best, attack_gain)
    unit.plan.gain, unit.plan.attack_gain = best - values[0], attack_gain


@inline
def _with_attack(
    battle: Battle, tables: Tables, unit: Unit, target: Unit, values: Array[int], best: int, attack_gain: int
) -> tuple[int, int]:
    """The best value so far and its attack's part in it, once this target has been tried."""
    row, dice_at = unit.moves_at + unit.hex * ROW_LENGTH, unit.dice_at + target.hex * CELLS
    (losses, priority), sandbags = evaluate_target(battle, target), sandbags_cover(battle, target, unit.arm)
    for place in range(tables.words[unsigned(row + ATTACK_HEX_COUNT)]):
        cell = tables.words[unsigned(row + place)] >> CELL_BITS & CELL_MASK
        attack = dice_value(tables, losses, priority, max(byte_at(tables.words, dice_at + cell) - sandbags, 0))
        value = values[unsigned(place)] + attack
        best, attack_gain = max(best, value), attack if value > best else attack_gain
    return best, attack_gain

"""The heuristic player's quick guess at what a plain order would gain, for weighing its cards.

It reads charts that were made before the battle. So it misses a detour round another unit, takes no wire into account,
and does not see when other units would forbid a shot. An order that is given is planned by the rules, in `appraisal`.
"""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.appraisal import NO_GOOD, added_worth, as_target, size_up, standing_worth
from sim.games.memoir44.hexes import CELLS
from sim.games.memoir44.state import Battle, Unit, hex_at, in_line
from sim.games.memoir44.walks import CELL_BITS, CELL_MASK, HEXES, STANDS, WALK_ROW
from sim.jit import Array, byte_at, inline, kernel, scratch, unsigned


@kernel
def glance(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Note a unit's `gain` and `gain_by_fire`."""
    worths, row = scratch(WALK_ROW), unit.walks_at + unit.hex * WALK_ROW
    foes = size_up(battle, tables, unit, min(unit.move, unit.move_and_battle))
    best = worths[0] = standing_worth(battle, tables, unit, unit.hex)
    reached = 1  # a bit for each place in the row
    for place in range(1, tables.words[unsigned(row + HEXES)]):
        word = tables.words[unsigned(row + place)]
        is_open = (hex_at(battle, word & CELL_MASK).unit == NOBODY) & (word >> 2 * CELL_BITS & reached != 0)
        reached |= int(is_open) << place
        worth = standing_worth(battle, tables, unit, word & CELL_MASK)
        worths[unsigned(place)] = worth = worth if is_open else NO_GOOD
        best = max(best, worth)
    by_fire = 0
    while foes:
        nth, foes = pop_lowest(foes)
        foe = in_line(battle, 1 - unit.side, nth)
        best, by_fire = _with_attack(battle, tables, unit, foe, worths, best, by_fire)
    unit.plan.gain, unit.plan.gain_by_fire = best - worths[0], by_fire


@inline
def _with_attack(
    battle: Battle, tables: Tables, unit: Unit, foe: Unit, worths: Array[int], best: int, by_fire: int
) -> tuple[int, int]:
    """The best worth so far and its attack's part in it, once this enemy has been tried as the target."""
    row, shots = unit.walks_at + unit.hex * WALK_ROW, unit.shots_at + foe.hex * CELLS
    (harms, prize), ground, arm = as_target(battle, foe), hex_at(battle, foe.hex), unsigned(unit.arm)
    charted = ground.shelter[unsigned(foe.side)].cover[arm]
    sandbags = max(battle.rules.sandbags.cover[arm] * ground.sandbags - charted, 0)
    for place in range(tables.words[unsigned(row + STANDS)]):
        stand = tables.words[unsigned(row + place)] >> CELL_BITS & CELL_MASK
        fire = added_worth(tables, harms, prize, max(byte_at(tables.words, shots + stand) - sandbags, 0))
        worth = worths[unsigned(place)] + fire
        best, by_fire = max(best, worth), fire if worth > best else by_fire
    return best, by_fire

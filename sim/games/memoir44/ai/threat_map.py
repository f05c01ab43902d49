"""The heuristic player's map of the enemy's threat, and how safe a hex is. `precomputed.MEDAL` is the scale."""

import numpy as np

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.memoir44.ai.objective_values import would_win
from sim.games.memoir44.ai.precomputed import LOSS_COLUMNS, MEDAL, SIXTEENTHS
from sim.games.memoir44.ai.shifts import factor
from sim.games.memoir44.ai.threat_tables import EIGHTHS
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.enums import Arm
from sim.games.memoir44.rules.hexes import CELLS
from sim.games.memoir44.state import Battle, Unit, hex_at, nth_unit, share_lost
from sim.jit import byte_at, inline, kernel, scratch, unsigned, viewed

USUAL_DICE = 3  # targets are compared by what an attack of so many dice would cost them
_FIRST_CELL, _BOARD_CELLS = 8, 128  # these cells hold the board, and make a whole number of SIMD vectors
_BOARD_WORDS = _BOARD_CELLS // 4  # of 16 bits a cell
_NUMBER_BITS = 8  # a threat and its target's number are compared as one integer


@inline
def loss_row(side: int, unit: Unit) -> int:
    """Where the tables say what each number of dice would cost a unit, as one side sees it."""
    return unit.losses_at[unsigned(side)] + unit.figures * LOSS_COLUMNS


@inline
def expected_loss(tables: Tables, side: int, unit: Unit, dice: int) -> int:
    return tables.words[unsigned(loss_row(side, unit) + dice)]


@kernel
def update_threat_maps(battle: Battle, tables: Tables) -> None:
    """Bring both sides' maps up to date with the units that have moved. This holds until dice are rolled."""
    battle.ai.is_threat_current, battle.ai.known_targets = True, 0
    for index in range(battle.settings.unit_count):
        unit = battle.units[unsigned(index)]
        if unit.hex != unit.plan.mapped_hex:
            old, new = unit.threat_at + unit.plan.mapped_hex * CELLS, unit.threat_at + unit.hex * CELLS
            threat, unit.plan.mapped_hex = battle.sides[unsigned(1 - unit.side)].threat, unit.hex
            for cell in range(CELLS):
                threat[cell] += byte_at(tables.words, new + cell) - byte_at(tables.words, old + cell)


@inline
def sandbags_cover(battle: Battle, target: Unit, arm: int) -> int:
    """The dice that a target's sandbags take off an arm's attack, beyond the terrain that the tables know."""
    there = hex_at(battle, target.hex)
    in_tables = there.protection[unsigned(target.side)].cover[unsigned(arm)]
    return max(battle.settings.sandbags.cover[unsigned(arm)] * there.sandbags - in_tables, 0)


@kernel
def weigh_as_targets(battle: Battle, tables: Tables, side: int) -> None:
    """Note what `find_best_targets` reads of a side's units. A unit's worth is its loss to `USUAL_DICE`."""
    for place in range(battle.sides[unsigned(side)].units_left):
        unit = nth_unit(battle, side, place)
        unit.plan.worth = expected_loss(tables, side, unit, USUAL_DICE) << _NUMBER_BITS
        for arm in range(3):
            unit.plan.sandbags[arm] = sandbags_cover(battle, unit, arm)


@kernel
def find_best_targets(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Note a unit's two greatest threats: eighths of a die, times the target's worth."""
    side, row = 1 - unit.side, unit.threat_at + unit.hex * CELLS
    best = second = 0
    for place in range(battle.sides[unsigned(side)].units_left):
        target = nth_unit(battle, side, place)
        dice = byte_at(tables.words, row + target.hex) - EIGHTHS * target.plan.sandbags[unsigned(unit.arm)]
        threat = dice * target.plan.worth + target.number
        best, second = max(best, threat), max(second, min(best, threat))
    unit.plan.best_target = best % (1 << _NUMBER_BITS)
    unit.plan.best_threat, unit.plan.second_threat = best >> _NUMBER_BITS, second >> _NUMBER_BITS


@inline
def best_shot(unit: Unit) -> float:
    """The harm, in medals, that a unit could do next turn. `find_best_targets` must have run."""
    return unit.plan.best_threat / (EIGHTHS * USUAL_DICE * MEDAL)


@inline
def kill_prospect(unit: Unit, eighths: int) -> float:
    """From 0 to 1, for so many eighths of a die. It is a half where the mean hits would just destroy the unit."""
    hits = (eighths / EIGHTHS * unit.hit_chance) ** 2
    return hits / (hits + unit.figures**2)


@inline
def readiness(enemy: Unit, weights: Weights) -> int:
    """How much of an enemy's fire is expected, in sixteenths."""
    shift = weights.drawn_fire_weak * share_lost(enemy) + weights.drawn_fire_artillery * (enemy.arm == Arm.ARTILLERY)
    doom = min(enemy.plan.incoming_dice * enemy.hit_chance / enemy.figures, 1.0)
    share = (1 - weights.drawn_fire_idle * enemy.plan.let_shot_pass) * (1 - weights.drawn_fire_doomed * doom)
    return int(SIXTEENTHS * share * factor(shift) + 0.5)


@kernel
def _update_targets(battle: Battle, tables: Tables, side: int, enemies: int) -> None:
    """Find the best targets and the readiness of a set of a side's enemies, and remember that they are known."""
    if not battle.ai.known_targets:
        weigh_as_targets(battle, tables, side)
    battle.ai.known_targets |= enemies
    while enemies:
        place, enemies = pop_lowest(enemies)
        enemy = nth_unit(battle, 1 - side, place)
        enemy.plan.readiness = readiness(enemy, battle.weights[unsigned(side)])
        find_best_targets(battle, tables, enemy)


@kernel
def map_drawn_fire(battle: Battle, tables: Tables, unit: Unit, enemies: int) -> None:
    """By cell, what each of a set of enemies would gain by attacking a unit there and not its best other target.

    It is in eighths of a die. A unit that steps out alone draws every enemy's fire, and one that joins a fight little.
    """
    if enemies & ~battle.ai.known_targets:
        _update_targets(battle, tables, unit.side, enemies & ~battle.ai.known_targets)
    weights, drawn = battle.weights[unsigned(unit.side)], viewed(scratch(_BOARD_WORDS), np.int16)  # kept in registers
    to_dice = weights.drawn_fire_rival / (1 + expected_loss(tables, unit.side, unit, USUAL_DICE))
    for at in range(_BOARD_CELLS):
        drawn[at] = 0
    while enemies:
        place, enemies = pop_lowest(enemies)
        other = nth_unit(battle, 1 - unit.side, place)
        elsewhere = other.plan.second_threat if other.plan.best_target == unit.number else other.plan.best_threat
        rival, share = np.int16(min(elsewhere * to_dice, 127.0)), np.int16(other.plan.readiness)
        row = other.threat_at + other.hex * CELLS + _FIRST_CELL
        for at in range(_BOARD_CELLS):
            gain = max(np.int16(byte_at(tables.words, row + at) - rival), np.int16(0))
            drawn[at] += np.int16(gain * share) >> 4
    for at in range(_BOARD_CELLS):
        battle.ai.drawn_fire[_FIRST_CELL + at] = drawn[at]


@inline
def threat_cost(battle: Battle, tables: Tables, unit: Unit, share: float) -> int:
    """What each eighth of a die of threat costs a unit that expects a share of them, as its own side sees it."""
    side = unsigned(unit.side)
    weights, dice = battle.weights[side], int(battle.weights[side].threat_dice)
    caution = battle.sides[side].tactics.caution * battle.weight_tables[side].caution[unsigned(battle.ai.style)]
    stake = 1 + weights.threat_last_medal * would_win(battle, 1 - unit.side, unit.medals)
    return int(share / (dice * EIGHTHS) * caution * stake * expected_loss(tables, unit.side, unit, dice))


@inline
def danger_at(battle: Battle, side: int, cell: int) -> int:
    """The cost of the threats to a hex, for the unit last given to `evaluate_unit`. Sandbags are not counted.

    It levels off, since a unit can be destroyed only once.
    """
    ai, drawn = battle.ai, int(np.int64(battle.ai.drawn_fire[unsigned(cell)]))
    cost = ai.threat_cost * threat_at(battle, side, cell) + ai.drawn_fire_cost * drawn
    return int(cost / (1 + ai.overkill * cost))


@inline
def sandbags_value(battle: Battle, side: int, danger: int) -> int:
    weights = battle.weights[unsigned(side)]
    return round(weights.sandbags * MEDAL) + int(weights.sandbags_threat * danger)


@inline
def threat_at(battle: Battle, side: int, cell: int) -> int:
    return int(np.int64(battle.sides[unsigned(side)].threat[unsigned(cell)]))

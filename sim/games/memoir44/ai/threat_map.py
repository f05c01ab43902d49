"""The heuristic player's map of the enemy's threat, and how safe a hex is. `precomputed.MEDAL` is the scale."""

import numpy as np

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.objective_values import would_win
from sim.games.memoir44.ai.precomputed import LOSS_COLUMNS, MEDAL, SIXTEENTHS
from sim.games.memoir44.ai.shifts import factor
from sim.games.memoir44.ai.threat_tables import EIGHTHS
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.enums import Arm
from sim.games.memoir44.rules.hexes import CELLS
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at, nth_unit, share_lost
from sim.jit import byte_at, inline, kernel, unsigned

USUAL_DICE = 3  # targets are compared by what an attack of so many dice would cost them
_FIRST_CELL, _LAST_CELL = 8, 135  # the board lies between these, which make a whole number of SIMD vectors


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
def sandbags_cover(battle: Battle, unit: Unit, target: Unit) -> int:
    """The dice that a target's sandbags take off an attack, beyond the terrain that the tables know."""
    there, arm = hex_at(battle, target.hex), unsigned(unit.arm)
    in_tables = there.protection[unsigned(target.side)].cover[arm]
    return max(battle.settings.sandbags.cover[arm] * there.sandbags - in_tables, 0)


@kernel
def find_best_targets(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Note a unit's two greatest threats: eighths of a die, times the target's loss to `USUAL_DICE` as it sees that."""
    side, row = 1 - unit.side, unit.threat_at + unit.hex * CELLS
    best_target, best, second = NOBODY, 0, 0
    for place in range(battle.sides[unsigned(side)].units_left):
        target = nth_unit(battle, side, place)
        dice = byte_at(tables.words, row + target.hex) - EIGHTHS * sandbags_cover(battle, unit, target)
        threat = dice * expected_loss(tables, side, target, USUAL_DICE)
        best_target = target.number if threat > best else best_target
        best, second = max(best, threat), max(second, min(best, threat))
    unit.plan.best_target, unit.plan.best_threat, unit.plan.second_threat = best_target, best, second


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
def _readiness(enemy: Unit, weights: Weights) -> int:
    """How much of an enemy's fire is expected, in sixteenths."""
    shift = weights.drawn_fire_weak * share_lost(enemy) + weights.drawn_fire_artillery * (enemy.arm == Arm.ARTILLERY)
    doom = min(enemy.plan.incoming_dice * enemy.hit_chance / enemy.figures, 1.0)
    share = (1 - weights.drawn_fire_idle * enemy.plan.let_shot_pass) * (1 - weights.drawn_fire_doomed * doom)
    return int(SIXTEENTHS * share * factor(shift) + 0.5)


@kernel
def map_drawn_fire(battle: Battle, tables: Tables, unit: Unit) -> None:
    """By cell, what each enemy would gain by attacking a unit there and not its best other target, in eighths of a die.

    So a unit that steps out alone draws every enemy's fire, and one that joins a fight draws little.
    """
    ai, enemy = battle.ai, 1 - unit.side
    weights = battle.weights[unsigned(unit.side)]
    to_dice = weights.drawn_fire_rival / (1 + expected_loss(tables, unit.side, unit, USUAL_DICE))
    for cell in range(_FIRST_CELL, _LAST_CELL + 1):
        ai.drawn_fire[cell] = 0
    for place in range(battle.sides[unsigned(enemy)].units_left):
        other = nth_unit(battle, enemy, place)
        if cell_distance(unit.hex, other.hex) > unit.move + other.threat_range:
            continue
        if not ai.known_targets >> place & 1:
            find_best_targets(battle, tables, other)
            ai.known_targets |= 1 << place
        elsewhere = other.plan.second_threat if other.plan.best_target == unit.number else other.plan.best_threat
        rival, row = np.int16(min(elsewhere * to_dice, 127.0)), other.threat_at + other.hex * CELLS
        share = np.int16(_readiness(other, weights))  # 16 bits make the loop SIMD
        for cell in range(_FIRST_CELL, _LAST_CELL + 1):
            gain = max(np.int16(byte_at(tables.words, row + cell) - rival), np.int16(0))
            ai.drawn_fire[cell] += np.int16(gain * share) >> 4  # type: ignore[assignment]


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

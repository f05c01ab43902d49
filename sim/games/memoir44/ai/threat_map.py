"""The heuristic player's map of the enemy's threat, and how safe a hex is. `precomputed.MEDAL` is the scale."""

import numpy as np

from sim.dice.streams import derive, pick
from sim.engine.state import Tables
from sim.games.memoir44.ai.objective_values import would_win
from sim.games.memoir44.ai.precomputed import LOSS_COLUMNS, MEDAL
from sim.games.memoir44.ai.threat_tables import EIGHTHS
from sim.games.memoir44.rules.hexes import CELLS
from sim.games.memoir44.state import Battle, Style, Unit, hex_at
from sim.jit import byte_at, inline, kernel, unsigned

_NOISE_OFFSETS, _NOISE_BITS = 256, 5
with np.errstate(over="ignore"):
    _NOISE = np.array([pick(derive(0, place), 1 << _NOISE_BITS) for place in range(_NOISE_OFFSETS + CELLS)], np.int16)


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
    battle.ai.is_threat_current = True
    for index in range(battle.settings.unit_count):
        unit = battle.units[unsigned(index)]
        if unit.hex != unit.plan.mapped_hex:
            old, new = unit.threat_at + unit.plan.mapped_hex * CELLS, unit.threat_at + unit.hex * CELLS
            threat, unit.plan.mapped_hex = battle.sides[unsigned(1 - unit.side)].threat, unit.hex
            for cell in range(CELLS):
                threat[cell] += byte_at(tables.words, new + cell) - byte_at(tables.words, old + cell)


@kernel
def add_noise(battle: Battle, change: int) -> None:
    """In a noisy style, add (1) random threats to the map of the side that is playing, or take them off (-1)."""
    if battle.ai.style > Style.CAUTIOUS:
        side = battle.core.side
        threat, most = battle.sides[side].threat, int(EIGHTHS * battle.weights[side].noise_dice)
        first = pick(derive(battle.ai.style, battle.core.turn), _NOISE_OFFSETS)
        for cell in range(CELLS):
            threat[cell] += change * (most * _NOISE[first + cell] >> _NOISE_BITS)


@inline
def threat_cost(battle: Battle, tables: Tables, unit: Unit) -> int:
    """What each eighth of a die of threat costs a unit, as its own side sees it."""
    side = unsigned(unit.side)
    weights, dice = battle.weights[side], int(battle.weights[side].threat_dice)
    caution = battle.sides[side].tactics.caution * battle.weight_tables[side].caution[unsigned(battle.ai.style)]
    stake = 1 + weights.threat_last_medal * would_win(battle, 1 - unit.side, unit.medals)
    return int(weights.threat / (dice * EIGHTHS) * caution * stake * expected_loss(tables, unit.side, unit, dice))


@inline
def safety(battle: Battle, side: int, cell: int, cost: int) -> int:
    """The value of a hex's terrain, less its threat at this `threat_cost`. Sandbags are not counted."""
    return hex_at(battle, cell).terrain_value[unsigned(side)] - cost * _threat(battle, side, cell)


@inline
def sandbags_value(battle: Battle, side: int, cell: int, cost: int) -> int:
    weights = battle.weights[unsigned(side)]
    return round(weights.sandbags * MEDAL) + int(weights.sandbags_threat * (cost * _threat(battle, side, cell)))


@inline
def _threat(battle: Battle, side: int, cell: int) -> int:
    return int(np.int64(battle.sides[unsigned(side)].threat[unsigned(cell)]))

"""The noise that some of search's styles add to the heuristic's values. It gives other plans, nearly as good.

It depends only on the style and the turn, so the plan that wins in the rollouts is the one that is played.
"""

import numpy as np

from sim.dice.streams import derive, pick
from sim.games.memoir44.ai.precomputed import MEDAL, SIXTEENTHS
from sim.games.memoir44.ai.shifts import factor
from sim.games.memoir44.ai.threat_tables import EIGHTHS
from sim.games.memoir44.rules.hexes import CELLS
from sim.games.memoir44.state import Battle, Style, Unit, nth_unit
from sim.jit import inline, kernel

_OFFSETS, _BITS = 256, 5
with np.errstate(over="ignore"):
    _NOISE = np.array([pick(derive(0, place), 1 << _BITS) for place in range(_OFFSETS + CELLS)], np.int16)


@inline
def _is_noisy(battle: Battle) -> bool:
    return battle.ai.style > Style.CAUTIOUS


@inline
def _offset(battle: Battle) -> int:
    return pick(derive(battle.ai.style, battle.core.turn), _OFFSETS)


@inline
def _noise_for(battle: Battle, unit: Unit) -> float:
    """From 0 to 1."""
    return float(_NOISE[_offset(battle) + unit.number] / (1 << _BITS))


@kernel
def add_threat_noise(battle: Battle, change: int) -> None:
    """Add (1) random threats to the map of the side that is playing, or take them off (-1)."""
    if _is_noisy(battle):
        side, first = battle.core.side, _offset(battle)
        threat, most = battle.sides[side].threat, int(EIGHTHS * battle.weights[side].noise_dice)
        for cell in range(CELLS):
            threat[cell] += change * (most * _NOISE[first + cell] >> _BITS)


@kernel
def add_target_noise(battle: Battle) -> None:
    """Scale the enemies' priorities, for this turn."""
    side = battle.core.side
    for place in range(battle.sides[1 - side].units_left * _is_noisy(battle)):
        target = nth_unit(battle, 1 - side, place)
        scale = factor(battle.weights[side].noise_targets * (2 * _noise_for(battle, target) - 1))
        target.plan.priority = max(int(scale * (SIXTEENTHS + target.plan.priority)), 1) - SIXTEENTHS


@inline
def order_noise(battle: Battle, unit: Unit) -> int:
    """To add to the gain from ordering a unit. That changes which units are ordered, and which moves first."""
    return int(MEDAL * battle.weights[unit.side].noise_orders * _noise_for(battle, unit)) if _is_noisy(battle) else 0

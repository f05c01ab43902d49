"""The keys of a unit's rolls. Each depends only on the battle, the unit, the turn and the purpose."""

from sim.dice.streams import derive
from sim.games.custom.state import Battle, Unit
from sim.jit import inline


@inline
def roll_label(unit: Unit, turn: int, purpose: int) -> int:
    return unit.dice_key + (turn << 8) + purpose


@inline
def roll_key(battle: Battle, unit: Unit, purpose: int) -> int:
    return derive(battle.core.dice, roll_label(unit, battle.core.turn, purpose))

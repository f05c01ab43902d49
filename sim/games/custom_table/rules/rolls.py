"""The keys of the rolls. Each depends only on the battle, the unit, the round and the purpose."""

from sim.dice.streams import derive
from sim.games.custom_table.state import Battle, Unit
from sim.jit import inline


@inline
def roll_key(battle: Battle, unit: Unit, purpose: int, earlier: int) -> int:
    """`earlier` counts the unit's rolls for this purpose in this round."""
    return derive(derive(battle.core.dice, unit.dice_key + (battle.core.turn << 8) + purpose), earlier)


@inline
def round_key(battle: Battle, purpose: int, earlier: int) -> int:
    """For a roll that belongs to no unit."""
    return derive(derive(battle.core.dice, (battle.core.turn << 8) + purpose), earlier)

"""What the expansions' troops can do that others cannot: hit with stars, and lift mines."""

from sim.games.memoir44.rules.attack_dice import may_battle_from
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import inline


@inline
def hits_with_stars(unit: Unit, target: Unit, has_moved: bool) -> bool:
    return unit.stars_hit >> target.arm & 1 != 0 and (unit.stars_after_move or not has_moved)


@inline
def is_mined_against(battle: Battle, unit: Unit, cell: int) -> bool:
    ground = hex_at(battle, cell)
    return ground.has_mines and ground.mined_by != unit.side


@inline
def must_lift_mines(battle: Battle, unit: Unit, cell: int, moved: int) -> bool:
    """Engineers that could battle from an enemy minefield lift it instead."""
    return unit.lifts_mines and is_mined_against(battle, unit, cell) and may_battle_from(battle, unit, cell, moved)

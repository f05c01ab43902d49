"""Who may attack whom, and with how many dice: range, cover, and the ban on fire when next to an enemy."""

from sim.engine.state import NOBODY
from sim.games.memoir44.rules.hexes import OFF_BOARD, STEPS
from sim.games.memoir44.rules.line_of_sight import has_line_of_sight
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at
from sim.jit import inline, kernel, unsigned


@kernel
def is_engaged(battle: Battle, unit: Unit, cell: int) -> bool:
    """Whether an enemy is next to it, or would be."""
    is_near = False
    for direction in range(6):
        other = hex_at(battle, cell + STEPS[direction]).unit
        is_near |= (other != NOBODY) & (battle.units[unsigned(max(other, 0))].side != unit.side)
    return is_near


@inline
def terrain_allows_battle(battle: Battle, unit: Unit, cell: int, has_entered: bool) -> bool:
    ground = hex_at(battle, cell)
    return ground.battle & (ground.battle_on_entry | unit.battles_on_entry | (not has_entered))


@inline
def may_battle_from(battle: Battle, unit: Unit, cell: int, moved: int) -> bool:
    return (moved <= unit.order.move_and_battle) & terrain_allows_battle(battle, unit, cell, moved > 0)


@kernel
def may_battle(battle: Battle, unit: Unit) -> bool:
    return unit.hex != OFF_BOARD and may_battle_from(battle, unit, unit.hex, unit.moved)


@inline
def cover(battle: Battle, side: int, cell: int, arm: int, from_hill: bool) -> int:
    """The dice that an attacker of some arm loses against a side's unit in a hex."""
    ground, by = hex_at(battle, cell), unsigned(arm)
    protection = ground.protection[unsigned(side)]
    lasting = protection.cover_from_hill[by] if from_hill else protection.cover[by]
    return max(lasting, battle.settings.sandbags.cover[by] * ground.sandbags, 0)


@inline
def modified_dice(battle: Battle, unit: Unit, cell: int, target: Unit, bonus: int) -> int:
    """The dice of a unit that stands in a hex, or would. With none, or fewer, there is no battle."""
    ground, arm = hex_at(battle, cell), unsigned(unit.arm)
    dice = unit.dice[unsigned(cell_distance(target.hex, cell))]
    penalty = ground.penalty[arm] + battle.settings.wire_penalty[arm] * ground.wire
    return (dice > 0) * (
        dice + bonus - penalty - cover(battle, target.side, target.hex, unit.arm, ground.hill_group > 0)
    )


@kernel
def attack_dice_from(battle: Battle, unit: Unit, cell: int, target: Unit) -> int:
    """The dice of an ordered unit's attack, or 0 if it is not allowed. Next to an enemy, it may not fire farther."""
    order = unit.order
    if cell_distance(cell, target.hex) == 1:
        return max(modified_dice(battle, unit, cell, target, order.close_bonus), 0) * order.may_assault
    dice = modified_dice(battle, unit, cell, target, order.far_bonus)
    is_allowed = dice > 0 and order.may_fire and not is_engaged(battle, unit, cell)
    return dice if is_allowed and has_line_of_sight(battle, unit, cell, target.hex) else 0


@inline
def attack_dice(battle: Battle, unit: Unit, target: Unit) -> int:
    return attack_dice_from(battle, unit, unit.hex, target)


@kernel
def ambush_dice(battle: Battle, defender: Unit, attacker: Unit) -> int:
    if not hex_at(battle, defender.hex).battle:
        return 0
    return max(modified_dice(battle, defender, defender.hex, attacker, 0), 0)

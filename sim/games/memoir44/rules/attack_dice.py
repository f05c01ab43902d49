"""Who may attack whom, and with how many dice: range, cover, and the ban on fire when next to an enemy."""

from sim.engine.state import NOBODY
from sim.games.memoir44.enums import Arm, Level
from sim.games.memoir44.rules.hexes import OFF_BOARD, STEPS
from sim.games.memoir44.rules.line_of_sight import has_line_of_sight
from sim.games.memoir44.rules.night import can_see
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at, widened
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
def terrain_allows_battle(battle: Battle, unit: Unit, cell: int, moved: int) -> bool:
    longest = hex_at(battle, cell).battle_after[unsigned(unit.arm)]
    return moved * (not unit.battles_on_entry) <= longest


@inline
def may_overrun_from(battle: Battle, unit: Unit, cell: int) -> bool:
    """After a step into a hex beside it."""
    return terrain_allows_battle(battle, unit, cell, 1) and not hex_at(battle, unit.hex).bogs[unsigned(unit.arm)]


@inline
def may_battle_from(battle: Battle, unit: Unit, cell: int, moved: int) -> bool:
    """A charge is a longer move that ends next to an enemy."""
    longest, is_allowed = unit.order.move_and_battle, terrain_allows_battle(battle, unit, cell, moved)
    if unit.charge and is_allowed and 0 < longest < moved <= unit.charge:
        return is_engaged(battle, unit, cell)
    return (moved <= longest) & is_allowed


@kernel
def may_battle(battle: Battle, unit: Unit) -> bool:
    return unit.hex != OFF_BOARD and may_battle_from(battle, unit, unit.hex, unit.moved)


@inline
def cover(battle: Battle, side: int, cell: int, arm: int, level: int) -> int:
    """The dice that an attacker of some arm and level loses against a side's unit in a hex."""
    ground, by = hex_at(battle, cell), unsigned(arm)
    lasting = ground.protection[unsigned(side)].cover[unsigned(3 * level + arm)]
    return max(lasting, battle.settings.sandbags.cover[by] * ground.sandbags, 0)


@inline
def _level_against(battle: Battle, cell: int, end: int) -> int:
    """A mountain counts as higher than a hill only within its own range."""
    here = hex_at(battle, cell)
    if here.level == Level.MOUNTAIN and here.hill_group != hex_at(battle, end).hill_group:
        return Level.HILL.value
    return widened(here.level)


@inline
def modified_dice(battle: Battle, unit: Unit, cell: int, target: Unit, bonus: int) -> int:
    """The dice of a unit that stands in a hex, or would. With none, or fewer, there is no battle."""
    ground, arm, gap = hex_at(battle, cell), unsigned(unit.arm), cell_distance(target.hex, cell)
    dice = unit.dice[unsigned(gap)] * unit.may_attack[unsigned(target.arm)]
    penalty = ground.penalty[arm] + battle.settings.wire_penalty[arm] * ground.wire
    bonus += unit.ranging_dice * target.is_ranged_in
    covered = cover(battle, target.side, target.hex, unit.arm, _level_against(battle, cell, target.hex))
    return (dice > 0) * (dice + bonus - penalty - min(covered, unit.cover_limit[unsigned(gap > 1)]))


@inline
def _close_dice(battle: Battle, unit: Unit, cell: int, target: Unit, bonus: int) -> int:
    bonus += unit.full_strength_dice * (unit.figures == unit.full_figures)
    return max(modified_dice(battle, unit, cell, target, bonus), 0)


@inline
def _is_out_of_view(battle: Battle, unit: Unit, cell: int, end: int) -> bool:
    """For fire at range: by night, or because one end is sunken and the other is not."""
    is_across_bank = (hex_at(battle, cell).level == Level.SUNKEN) != (hex_at(battle, end).level == Level.SUNKEN)
    return (is_across_bank and unit.arm != Arm.ARTILLERY) or not can_see(battle, cell_distance(cell, end))


@kernel
def attack_dice_from(battle: Battle, unit: Unit, cell: int, target: Unit) -> int:
    """The dice of an ordered unit's attack, or 0 if it is not allowed. Next to an enemy, it may not fire farther."""
    order = unit.order
    if cell_distance(cell, target.hex) == 1:
        return _close_dice(battle, unit, cell, target, order.close_bonus) * order.may_assault
    dice = modified_dice(battle, unit, cell, target, order.far_bonus)
    is_allowed = dice > 0 and order.may_fire and not _is_out_of_view(battle, unit, cell, target.hex)
    is_allowed = is_allowed and not is_engaged(battle, unit, cell)
    return dice if is_allowed and has_line_of_sight(battle, unit, cell, target.hex) else 0


@inline
def attack_dice(battle: Battle, unit: Unit, target: Unit) -> int:
    return attack_dice_from(battle, unit, unit.hex, target)


@kernel
def ambush_dice(battle: Battle, defender: Unit, attacker: Unit) -> int:
    if not terrain_allows_battle(battle, defender, defender.hex, 0):
        return 0
    return _close_dice(battle, defender, defender.hex, attacker, 0)

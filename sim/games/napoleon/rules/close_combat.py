"""The close-combat phase. Each pair of enemies in contact fights once a round, and again only by a double action."""

from sim.dice.streams import derive
from sim.engine.recording import note
from sim.engine.state import Tables
from sim.games.napoleon.enums import EventKind
from sim.games.napoleon.rules import dice_pools
from sim.games.napoleon.rules.casualties import kill
from sim.games.napoleon.rules.rolls import Purpose, pairs_won, roll_d6s, roll_key
from sim.games.napoleon.state import Battle, Combat, Unit, may_be_within, nth_unit, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, touch

combat_pool, combat_modifier = inline(dice_pools.combat_pool), inline(dice_pools.combat_modifier)


@inline
def combat_dice_of(unit: Unit) -> int:
    return combat_pool(unit.arm, unit.men, unit.combat_dice)


@inline
def modifiers_of(unit: Unit, enemy: Unit, is_charging: bool, is_charged: bool) -> tuple[int, int]:
    """What each unit adds to its dice. Chargers and grenadiers win ties, unless both would."""
    ours, theirs = is_charging | (unit.wins_ties != 0), is_charged | (enemy.wins_ties != 0)
    bonus, their_bonus = unit.combat_bonus, enemy.combat_bonus
    return combat_modifier(bonus, ours, their_bonus, theirs), combat_modifier(their_bonus, theirs, bonus, ours)


@inline
def member_of(battle: Battle, combat: Combat, side: int) -> Unit:
    return unit_at(battle, combat.attacker if unit_at(battle, combat.attacker).side == side else combat.defender)


@inline
def is_charging(unit: Unit, combat: Combat) -> bool:
    """Only in the round of the charge, and only against the unit that it charged."""
    return (unit.has_charged != 0) & (combat.attacker == unit.number)


@kernel
def engage(battle: Battle, attacker: Unit, defender: Unit) -> None:
    combat = battle.combats[battle.combat_count]
    combat.attacker, combat.defender, combat.is_due, combat.fights = attacker.number, defender.number, 1, 0
    battle.combat_count += 1
    attacker.combats += 1
    defender.combats += 1


@kernel
def engage_those_touching(battle: Battle) -> None:
    """Enemies that were placed in contact start in close combat, with neither as the charger."""
    for place in range(battle.sides[0].end):
        for other_place in range(battle.sides[1].first, battle.sides[1].end):
            unit, enemy = nth_unit(battle, place), nth_unit(battle, other_place)
            is_near = may_be_within(unit, enemy, EPSILON) and not (unit.combats and enemy.combats)
            if is_near and touch(block_of(unit.at), block_of(enemy.at)):
                engage(battle, unit, enemy)


@inline
def _roll_against(battle: Battle, unit: Unit, enemy: Unit, combat: Combat) -> int:
    """A unit has other dice for each enemy and each fight, whichever side called for it."""
    key = roll_key(battle, unit.dice_key, Purpose.CLOSE_COMBAT, combat.fights)
    return roll_d6s(derive(key, enemy.dice_key), combat_dice_of(unit))


@kernel
def fight(battle: Battle, tables: Tables, combat: Combat, side: int, is_extra: bool) -> None:
    """Fight a combat once, as the action of a side. After an extra fight, the round's own is still due."""
    unit, enemy = member_of(battle, combat, side), member_of(battle, combat, 1 - side)
    ours, theirs = _roll_against(battle, unit, enemy, combat), _roll_against(battle, enemy, unit, combat)
    combat.fights += 1
    if not is_extra:
        combat.is_due = 0
    modifier, their_modifier = modifiers_of(unit, enemy, is_charging(unit, combat), is_charging(enemy, combat))
    dead = min(pairs_won(ours, theirs, modifier), enemy.men)
    lost = min(pairs_won(theirs, ours, their_modifier), unit.men)
    facts = dead, enemy.men - dead, lost, unit.men - lost
    note(battle.core, tables, EventKind.CLOSE_COMBAT, side, unit.number, enemy.number, facts)
    kill(battle, tables, unit, enemy, dead)
    kill(battle, tables, enemy, unit, lost)


@kernel
def fight_remaining(battle: Battle, tables: Tables) -> None:
    """Combats are fought even if both units have spent their actions. A death renumbers them, so the loop restarts."""
    index = 0
    while index < battle.combat_count:
        combat = battle.combats[index]
        index += 1
        if combat.is_due:
            fight(battle, tables, combat, unit_at(battle, combat.attacker).side, False)
            index = 0

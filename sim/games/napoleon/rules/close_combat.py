"""The close-combat phase. Each pair of enemies in contact fights once a round, and again only by a double action."""

from sim.dice.streams import derive
from sim.engine.recording import note
from sim.engine.state import Tables
from sim.games.napoleon.enums import Happening
from sim.games.napoleon.rules import profiles
from sim.games.napoleon.rules.casualties import kill
from sim.games.napoleon.rules.rolls import Purpose, key_for, pairs_won, roll_d6s
from sim.games.napoleon.state import Battle, Combat, Unit, in_line, may_be_within, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, touch

combat_pool, combat_edge = inline(profiles.combat_pool), inline(profiles.combat_edge)


@inline
def pool_of(unit: Unit) -> int:
    return combat_pool(unit.arm, unit.men, unit.combat_dice)


@inline
def edges_of(unit: Unit, enemy: Unit, is_charging: bool, is_charged: bool) -> tuple[int, int]:
    """Each one's edge. Chargers and grenadiers win ties, unless both would."""
    ours, theirs = is_charging | (unit.wins_ties != 0), is_charged | (enemy.wins_ties != 0)
    bonus, their_bonus = unit.combat_bonus, enemy.combat_bonus
    return combat_edge(bonus, ours, their_bonus, theirs), combat_edge(their_bonus, theirs, bonus, ours)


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
    combat.attacker, combat.defender, combat.is_due, combat.bouts = attacker.number, defender.number, 1, 0
    battle.combat_count += 1
    attacker.combats += 1
    defender.combats += 1


@kernel
def engage_those_touching(battle: Battle) -> None:
    """Enemies that were placed in contact start in close combat, with neither as the charger."""
    first, second = battle.sides[0], battle.sides[1]
    for place in range(first.first, first.last):
        for other_place in range(second.first, second.last):
            unit, enemy = in_line(battle, place), in_line(battle, other_place)
            is_near = may_be_within(unit, enemy, EPSILON) and not (unit.combats and enemy.combats)
            if is_near and touch(block_of(unit.at), block_of(enemy.at)):
                engage(battle, unit, enemy)


@inline
def _roll_against(battle: Battle, unit: Unit, enemy: Unit, bout: int) -> int:
    """A unit has other dice for each enemy and each bout, whichever side called for it."""
    return roll_d6s(derive(key_for(battle, unit.salt, Purpose.CLOSE_COMBAT, bout), enemy.salt), pool_of(unit))


@kernel
def fight(battle: Battle, tables: Tables, combat: Combat, side: int, is_extra: bool) -> None:
    """One bout, at the bidding of a side. An extra one leaves the round's own bout still to be fought."""
    unit, enemy = member_of(battle, combat, side), member_of(battle, combat, 1 - side)
    ours, theirs = _roll_against(battle, unit, enemy, combat.bouts), _roll_against(battle, enemy, unit, combat.bouts)
    combat.bouts += 1
    if not is_extra:
        combat.is_due = 0
    edge, their_edge = edges_of(unit, enemy, is_charging(unit, combat), is_charging(enemy, combat))
    dead, lost = min(pairs_won(ours, theirs, edge), enemy.men), min(pairs_won(theirs, ours, their_edge), unit.men)
    facts = dead, enemy.men - dead, lost, unit.men - lost
    note(battle.core, tables, Happening.CLOSE_COMBAT, side, unit.number, enemy.number, facts)
    kill(battle, tables, unit, enemy, dead)
    kill(battle, tables, enemy, unit, lost)


@kernel
def fight_the_rest(battle: Battle, tables: Tables) -> None:
    """Combats whose units both spent their actions elsewhere. A death renumbers them, so each search starts afresh."""
    index = 0
    while index < battle.combat_count:
        combat = battle.combats[index]
        index += 1
        if combat.is_due:
            fight(battle, tables, combat, unit_at(battle, combat.attacker).side, False)
            index = 0

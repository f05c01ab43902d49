"""Wounds, and leaving the table. Bases that are lost in a step go on acting until they are taken off."""

from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.fire_and_sword.enums import Happening
from sim.games.fire_and_sword.rules.events import report_deed
from sim.games.fire_and_sword.rules.formation import form_up, formed
from sim.games.fire_and_sword.rules.special_manoeuvres import may_split
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, in_turn, side_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import Quadrant, block_of
from sim.tabletop.unit_index import unindex_unit


@inline
def wound(battle: Battle, attacker: Unit, target: Unit, wounds: int) -> int:
    """The bases that some wounds cost. Spare wounds stay on the unit."""
    target.wounds = max(target.wounds - wounds, 0)
    lost = 0
    while target.wounds <= (target.standing - 1) * target.wounds_each:
        target.standing -= 1
        lost += 1
    attacker.kills += lost
    target.fallen_rounds += lost
    side_of(battle, target).casualties += lost
    side_of(battle, target).survivors -= lost
    battle.has_losses |= lost > 0
    return lost


@inline
def disengage(battle: Battle, unit: Unit) -> None:
    """Take a unit out of its melee. Those who fought it turn to anyone who is fighting them."""
    if unit.foe == NOBODY:
        return
    ours, theirs = side_of(battle, unit), enemy_of(battle, unit)
    unit.foe, unit.flanks, unit.doings.is_charging = NOBODY, False, False
    for number in range(theirs.first, theirs.end):
        enemy = unit_at(battle, number)
        if enemy.foe == unit.number:
            enemy.foe, enemy.flanks = NOBODY, False
            for friend in range(ours.first, ours.end):
                if unit_at(battle, friend).foe == number:
                    enemy.foe = friend


@kernel
def leave(battle: Battle, tables: Tables, unit: Unit, fate: Fate) -> None:
    """A unit that has no bases left is destroyed, however it goes."""
    side = side_of(battle, unit)
    disengage(battle, unit)
    side.survivors -= unit.standing
    side.fighters -= unit.fights
    if fate == Fate.DESTROYED:
        side.casualties += unit.standing
        unit.standing = 0
    unit.is_present, unit.must_flee, unit.bases = False, False, unit.standing
    unindex_unit(battle.unit_index, unit.number)
    unit.fate = fate if unit.standing else Fate.DESTROYED
    report_deed(battle, tables, Happening.LEAVE, unit, unit.standing)


@inline
def take_off_losses(battle: Battle, tables: Tables) -> None:
    """Bases go from the rear rank, so the front stays where it is."""
    battle.has_losses = False
    for place in range(battle.rules.unit_count):
        unit = in_turn(battle, place)
        if unit.bases == unit.standing:
            continue
        if unit.standing == 0:
            leave(battle, tables, unit, Fate.DESTROYED)
            continue
        unit.bases, frontage = unit.standing, min(unit.frontage, unit.standing)
        form_up(battle, unit, formed(battle, block_of(unit.at), unit.bases, frontage), frontage)
        if not may_split(unit, unit.second_front):
            unit.second_front = Quadrant.FRONT.value

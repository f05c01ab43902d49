"""Wounds, and leaving the table. Bases that are lost in a step go on acting until they are taken off."""

from sim.engine.recording import count
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.fire_and_sword.enums import Counter, EventKind
from sim.games.fire_and_sword.rules.events import log_value
from sim.games.fire_and_sword.rules.formation import form_up, formed
from sim.games.fire_and_sword.rules.special_manoeuvres import may_split
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, side_of, unit_at, unit_in_order
from sim.jit import inline, kernel
from sim.tabletop.geometry import Quadrant, block_of
from sim.tabletop.unit_index import unindex_unit


@inline
def apply_wounds(battle: Battle, tables: Tables, attacker: Unit, target: Unit, hits: int, wounds: int) -> int:
    """Count an attack's hits and wounds, and return the bases lost. Spare wounds stay on the unit."""
    count(battle.core, tables, Counter.HITS.value, attacker.side, hits)
    count(battle.core, tables, Counter.WOUNDS.value, attacker.side, wounds)
    target.wounds = max(target.wounds - wounds, 0)
    lost = 0
    while target.wounds <= (target.bases_left - 1) * target.wounds_each:
        target.bases_left -= 1
        lost += 1
    attacker.kills += lost
    target.fallen_rounds += lost
    side_of(battle, target).casualties += lost
    side_of(battle, target).survivors -= lost
    battle.has_losses |= lost > 0
    return lost


@inline
def disengage(battle: Battle, unit: Unit) -> None:
    """Take a unit out of its melee. Each enemy that fought it turns to another unit that is attacking that enemy."""
    if unit.foe == NOBODY:
        return
    ours, theirs = side_of(battle, unit), enemy_of(battle, unit)
    unit.foe, unit.flanks, unit.turn_flags.is_charging = NOBODY, False, False
    for number in range(theirs.first, theirs.end):
        enemy = unit_at(battle, number)
        if enemy.foe == unit.number:
            enemy.foe, enemy.flanks = NOBODY, False
            for friend in range(ours.first, ours.end):
                if unit_at(battle, friend).foe == number:
                    enemy.foe = friend


@kernel
def remove_unit(battle: Battle, tables: Tables, unit: Unit, fate: Fate) -> None:
    """Take a unit off the table. One with no bases left counts as destroyed, whatever `fate` is."""
    side = side_of(battle, unit)
    disengage(battle, unit)
    side.survivors -= unit.bases_left
    side.fighters -= unit.fights
    if fate == Fate.DESTROYED:
        side.casualties += unit.bases_left
        unit.bases_left = 0
    unit.is_present, unit.must_flee, unit.bases = False, False, unit.bases_left
    unindex_unit(battle.unit_index, unit.number)
    unit.fate = fate if unit.bases_left else Fate.DESTROYED
    log_value(battle, tables, EventKind.LEAVE, unit, unit.bases_left)


@inline
def remove_losses(battle: Battle, tables: Tables) -> None:
    """Bases go from the rear rank, so the front stays where it is."""
    battle.has_losses = False
    for place in range(battle.settings.unit_count):
        unit = unit_in_order(battle, place)
        if unit.bases == unit.bases_left:
            continue
        if unit.bases_left == 0:
            remove_unit(battle, tables, unit, Fate.DESTROYED)
            continue
        unit.bases, frontage = unit.bases_left, min(unit.frontage, unit.bases_left)
        form_up(battle, unit, formed(battle, block_of(unit.at), unit.bases, frontage), frontage)
        if not may_split(unit, unit.second_front):
            unit.second_front = Quadrant.FRONT.value

"""Losing men, morale, and what follows when a unit leaves the table."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.napoleon.enums import Arm, Counter, Happening
from sim.games.napoleon.rules.collision import resized, stand_at
from sim.games.napoleon.rules.guards import find_wards
from sim.games.napoleon.rules.rolls import Purpose, d6, key_for
from sim.games.napoleon.state import Battle, Unit, on_the_table, side_at, unit_at
from sim.jit import inline, kernel
from sim.tabletop.unit_index import unindex_unit


@inline
def _leave_line(battle: Battle, unit: Unit) -> None:
    kept = 0
    for place in range(on_the_table(battle)):
        battle.line[kept] = battle.line[place]
        kept += battle.line[place] != unit.number
    battle.sides[1].last = kept
    battle.sides[0].last = battle.sides[1].first = battle.sides[0].last - (unit.side == 0)


@inline
def _end_combats(battle: Battle, unit: Unit) -> None:
    kept = 0
    for index in range(battle.combat_count):
        combat = battle.combats[index]
        if combat.attacker == unit.number or combat.defender == unit.number:
            unit_at(battle, combat.attacker).combats -= 1
            unit_at(battle, combat.defender).combats -= 1
        else:
            battle.combats[kept] = combat
            kept += 1
    battle.combat_count = kept


@kernel
def remove(battle: Battle, tables: Tables, unit: Unit, fate: int) -> None:
    """A command unit takes its side's abilities with it."""
    unit.fate = fate
    _leave_line(battle, unit)
    unindex_unit(battle.unit_index, unit.number)
    _end_combats(battle, unit)
    if unit.arm == Arm.COMMAND:
        ours = side_at(battle, unit.side)
        ours.rerolls = ours.has_double_actions = ours.has_merging = 0
        for arm in range(len(ours.double_actions)):
            ours.double_actions[arm] = 0
        count(battle.core, tables, Counter.COMMAND_UNITS_LOST, unit.side, 1)
        note(battle.core, tables, Happening.COMMAND_LOST, unit.side, unit.number, NOBODY, (0, 0, 0, 0))
    if unit.arm >= Arm.ARTILLERY or unit.is_guard:
        find_wards(battle, tables, unit.side, unit.number)


@kernel
def kill(battle: Battle, tables: Tables, killer: Unit, unit: Unit, dead: int) -> None:
    """`dead` is no more than it has. The unit keeps its ground until the round ends, so no range changes."""
    if dead:
        killer.kills += dead
        side_at(battle, unit.side).casualties += dead
        unit.men -= dead
        battle.shaken[battle.shaken_count] = unit.number
        battle.shaken_count += not unit.took_losses
        unit.took_losses = 1
        if not unit.men:
            remove(battle, tables, unit, Fate.DESTROYED.value)


@kernel
def check_morale(battle: Battle, tables: Tables, unit: Unit) -> None:
    roll = d6(key_for(battle, unit.salt, Purpose.MORALE, 0))
    kind = Happening.FLEE if roll <= unit.flees_on else Happening.STAND
    note(battle.core, tables, kind, unit.side, unit.number, NOBODY, (roll, unit.men, 0, 0))
    if kind == Happening.FLEE:
        count(battle.core, tables, Counter.UNITS_FLED, unit.side, 1)
        remove(battle, tables, unit, Fate.FLED.value)


@kernel
def close_ranks(battle: Battle, tables: Tables) -> None:
    """At the end of a round, a unit that took losses shrinks from the rear. Below half its starting size, it tests."""
    for index in range(battle.shaken_count):
        unit = unit_at(battle, battle.shaken[index])
        unit.took_losses = 0
        if unit.men:
            stand_at(battle, unit, resized(unit, unit.men, unit.is_marching != 0))
            if 2 * unit.men < unit.full_men:
                check_morale(battle, tables, unit)
    battle.shaken_count = 0

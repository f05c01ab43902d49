"""Losing men, and what follows when a unit leaves the table."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.napoleon.enums import Arm, Counter, EventKind
from sim.games.napoleon.rules.guards import reassign_guards
from sim.games.napoleon.state import Battle, Unit, side_at, standing_count, unit_at
from sim.jit import inline, kernel
from sim.tabletop.unit_index import unindex_unit


@inline
def _remove_from_standing(battle: Battle, unit: Unit) -> None:
    kept = 0
    for place in range(standing_count(battle)):
        battle.standing_units[kept] = battle.standing_units[place]
        kept += battle.standing_units[place] != unit.number
    battle.sides[1].end = kept
    battle.sides[0].end = battle.sides[1].first = battle.sides[0].end - (unit.side == 0)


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
    _remove_from_standing(battle, unit)
    unindex_unit(battle.unit_index, unit.number)
    _end_combats(battle, unit)
    if unit.arm == Arm.COMMAND:
        ours = side_at(battle, unit.side)
        ours.rerolls = ours.has_double_actions = ours.has_merging = 0
        for arm in range(len(ours.double_actions)):
            ours.double_actions[arm] = 0
        count(battle.core, tables, Counter.COMMAND_UNITS_LOST, unit.side, 1)
        note(battle.core, tables, EventKind.COMMAND_LOST, unit.side, unit.number, NOBODY, (0, 0, 0, 0))
    if unit.arm >= Arm.ARTILLERY or unit.is_guard:
        reassign_guards(battle, tables, unit.side, unit.number)


@kernel
def kill(battle: Battle, tables: Tables, killer: Unit, unit: Unit, dead: int) -> None:
    """`dead` must not exceed its men. The unit keeps its footprint until the round ends, so no range changes."""
    if dead:
        killer.kills += dead
        side_at(battle, unit.side).casualties += dead
        unit.men -= dead
        battle.damaged[battle.damaged_count] = unit.number
        battle.damaged_count += not unit.took_losses
        unit.took_losses = 1
        if not unit.men:
            remove(battle, tables, unit, Fate.DESTROYED.value)

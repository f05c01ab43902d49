"""Shooting: all of a unit's weapons that reach, at one enemy."""

from sim.dice.sampling import draw_without_guide
from sim.engine.recording import count, note, note_odds
from sim.engine.state import Tables
from sim.games.custom_table.enums import Counter, EventKind, Flag, Purpose
from sim.games.custom_table.rules.attacks import NO_ATTACK, attack_table, flag, state_flags
from sim.games.custom_table.rules.auras import is_shielded
from sim.games.custom_table.rules.casualties import inflict
from sim.games.custom_table.rules.lookup import in_ticks
from sim.games.custom_table.rules.morale import check_after_attack
from sim.games.custom_table.rules.rolls import roll_key
from sim.games.custom_table.rules.terrain import can_see, has_cover
from sim.games.custom_table.state import Battle, Unit, gap, mark_changed
from sim.jit import inline, kernel


@kernel
def aim(battle: Battle, tables: Tables, unit: Unit, target: Unit, weapon_set: int) -> tuple[int, int]:
    """The table and the flags of a shot. The table is NO_ATTACK if the rules forbid it."""
    if unit.engaged or target.engaged or (target.may_be_shielded and is_shielded(battle, target)):
        return NO_ATTACK, 0
    is_unseen = not can_see(battle, unit, target)
    if is_unseen and not battle.settings.flag_strides[Flag.UNSEEN.value]:
        return NO_ATTACK, 0
    flags = (
        state_flags(unit, target)
        | flag(Flag.UNSEEN, int(is_unseen))
        | flag(Flag.COVER, int(has_cover(battle, target, unit)))
    )
    return attack_table(battle, tables, unit, target, weapon_set, flags, max(in_ticks(gap(unit, target)), 1)), flags


@kernel
def resolve_shot(battle: Battle, tables: Tables, unit: Unit, target: Unit, flags: int, wounds: int) -> None:
    core = battle.core
    taken, kills = inflict(battle, tables, target, wounds)
    unit.kills += kills
    mark_changed(battle, target)
    count(core, tables, Counter.SHOTS, unit.side, 1)
    count(core, tables, Counter.SHOTS_AT_COVER, unit.side, flags >> Flag.COVER.value & 1)
    count(core, tables, Counter.SHOOTING_WOUNDS, unit.side, taken)
    note(
        core, tables, EventKind.SHOOT, unit.side, unit.number, target.number, (taken, kills, target.models_left, flags)
    )
    check_after_attack(battle, tables, target)


@inline
def shoot(battle: Battle, tables: Tables, unit: Unit, target: Unit, weapon_set: int) -> None:
    table, flags = aim(battle, tables, unit, target, weapon_set)
    if table != NO_ATTACK:
        note_odds(battle.core, tables, table, target.wounds_left)
        wounds = draw_without_guide(tables.words, table, roll_key(battle, unit, Purpose.SHOOT, 0))
        resolve_shot(battle, tables, unit, target, flags, wounds)

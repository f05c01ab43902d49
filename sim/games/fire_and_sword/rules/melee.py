"""Melee: a round, its result, and pursuit. Units that are linked by their foes win or lose together."""

from sim.engine.recording import note_odds
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import Arm, Counter, EventKind, MoraleState
from sim.games.fire_and_sword.rules.blocking_and_passing import clear_path, move_along
from sim.games.fire_and_sword.rules.casualties import apply_wounds
from sim.games.fire_and_sword.rules.charges import engage, fall_back
from sim.games.fire_and_sword.rules.events import log_event, log_position, log_value, pack_fields, tally
from sim.games.fire_and_sword.rules.formation import leave_position
from sim.games.fire_and_sword.rules.melee_dice import impetus_against, melee_dice
from sim.games.fire_and_sword.rules.morale import take_morale_test
from sim.games.fire_and_sword.rules.order_points import buy_boost
from sim.games.fire_and_sword.rules.rolls import clamp_needed, roll_attack, roll_key
from sim.games.fire_and_sword.state import Battle, MeleeTotals, Unit, is_active, unit_at, unit_in_order
from sim.jit import inline, kernel
from sim.tabletop.geometry import direction


@inline
def _totals_holder(battle: Battle, unit: Unit) -> int:
    """The unit that holds the totals of this unit's melee. Following foes leads to a pair who fight each other."""
    one, other = unit.number, unit.foe
    while unit_at(battle, other).foe != one:
        one, other = other, unit_at(battle, other).foe
    return min(one, other)


@inline
def _strike(battle: Battle, tables: Tables, unit: Unit, purpose: int) -> None:
    foe, totals, side = unit_at(battle, unit.foe), unit_at(battle, unit.totals_holder).totals, unit.side
    is_charging = unit.turn_flags.is_charging
    dice, needed, save = melee_dice(battle, unit, foe, is_charging)
    totals.bases[side] += unit.bases
    totals.flank[side] |= unit.flanks
    if is_charging:
        totals.impetus[side] = max(totals.impetus[side], impetus_against(unit, foe, unit.flanks))
    unit.has_lance &= not is_charging
    if dice:
        boost = buy_boost(battle, tables, unit, reactions.melee_boost(battle, unit))
        key, first_needed = roll_key(battle, unit, purpose), clamp_needed(needed + boost)
        hits, wounds = roll_attack(tables.words, key, dice, needed, first_needed, save)
        lost = apply_wounds(battle, tables, unit, foe, hits, wounds)
        totals.wounds[side] += wounds
        values = boost, pack_fields(dice, needed, hits, wounds), pack_fields(lost, foe.bases_left, 0, 0), 0
        note_odds(battle.core, tables, first_needed, save)
        log_event(battle, tables, EventKind.STRIKE, unit, unit.foe, values)


@inline
def _result(battle: Battle, totals: MeleeTotals, side: int) -> int:
    numbers = battle.settings.numbers_bonus * (totals.bases[side] > totals.bases[1 - side])
    return totals.wounds[side] + totals.impetus[side] + numbers + battle.settings.flank_bonus * totals.flank[side]


@inline
def fight_round(battle: Battle, tables: Tables, purpose: int) -> bool:
    """All units strike at once, and each one's `lead` is set. False if no unit is in melee."""
    is_fought = False
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        unit.lead, unit.last_foe = 0, unit.foe
        if unit.foe != NOBODY:
            is_fought, unit.totals_holder, totals = True, _totals_holder(battle, unit), unit.totals
            for side in range(2):
                totals.wounds[side] = totals.bases[side] = totals.impetus[side] = totals.flank[side] = 0
    if not is_fought:
        return False
    for place in range(battle.settings.unit_count):
        if unit_in_order(battle, place).foe != NOBODY:
            _strike(battle, tables, unit_in_order(battle, place), purpose)
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        if unit.foe != NOBODY:
            totals = unit_at(battle, unit.totals_holder).totals
            unit.lead = _result(battle, totals, unit.side) - _result(battle, totals, 1 - unit.side)
            unit.turn_flags.is_charging, unit.turn_flags.target = False, NOBODY
    return True


@kernel
def resolve_round(battle: Battle, tables: Tables) -> None:
    """Each loser that still has a foe tests Morale, and falls back unless it flees. A fleeing unit runs on."""
    for place in range(battle.settings.unit_count):
        unit = unit_in_order(battle, place)
        if unit.foe != NOBODY and unit.morale_state == MoraleState.FLEEING:
            unit.must_flee = battle.has_routs = True
        elif unit.foe != NOBODY and unit.lead < 0:
            tally(battle, tables, unit, Counter.MELEES_LOST)
            log_value(battle, tables, EventKind.MELEE_LOST, unit, -unit.lead)
            take_morale_test(battle, tables, unit, min(-unit.lead, battle.settings.defeat_penalty))
            if is_active(unit):
                fall_back(battle, tables, unit)


@inline
def _pursue(battle: Battle, tables: Tables, unit: Unit, foe: Unit) -> None:
    """A winner follows its foe, if half a move will bring it into contact again."""
    x, y = unit.at.x, unit.at.y
    ux, uy, _ = direction(foe.at.x - x, foe.at.y - y)
    path = clear_path(battle, unit, ux, uy, unit.speed.move / 2, 0.0, True)
    if path.met == foe.number and (unit.speed.arm == Arm.FOOT or unit.speed.arm == Arm.HORSE):
        move_along(battle, tables, unit, path)
        leave_position(unit)
        engage(battle, unit, foe, x, y)
        tally(battle, tables, unit, Counter.PURSUITS)
        log_position(battle, tables, EventKind.PURSUE, unit, foe.number, path.run)


@kernel
def resolve_pursuits(battle: Battle, tables: Tables) -> None:
    for place in range(battle.settings.unit_count):
        unit = unit_in_order(battle, place)
        is_free = unit.lead > 0 and unit.foe == NOBODY and is_active(unit)
        if is_free and unit_at(battle, unit.last_foe).is_present and reactions.would_pursue(battle, unit):
            _pursue(battle, tables, unit, unit_at(battle, unit.last_foe))

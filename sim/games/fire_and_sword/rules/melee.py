"""A round of melee and its result. Units that are linked by their foes are in one melee, and win or lose together."""

from sim.engine.recording import count
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import Counter, Happening, Spirit
from sim.games.fire_and_sword.rules.casualties import wound
from sim.games.fire_and_sword.rules.charges import fall_back, pursue
from sim.games.fire_and_sword.rules.command import buy_boost
from sim.games.fire_and_sword.rules.events import report, report_deed, tally, together
from sim.games.fire_and_sword.rules.melee_dice import blows, impetus_against
from sim.games.fire_and_sword.rules.morale import take_morale_test
from sim.games.fire_and_sword.rules.rolls import attack, key_for, limited
from sim.games.fire_and_sword.state import Battle, Fray, Unit, in_turn, is_steady, unit_at
from sim.jit import inline, kernel


@inline
def _keeper(battle: Battle, unit: Unit) -> int:
    """Following foes always leads to a pair who fight each other."""
    one, other = unit.number, unit.foe
    while unit_at(battle, other).foe != one:
        one, other = other, unit_at(battle, other).foe
    return min(one, other)


@inline
def _strike(battle: Battle, tables: Tables, unit: Unit, purpose: int) -> None:
    foe, fray, side = unit_at(battle, unit.foe), unit_at(battle, unit.keeper).fray, unit.side
    is_charging = unit.doings.is_charging
    dice, needed, save = blows(battle, unit, foe, is_charging)
    fray.bases[side] += unit.bases
    fray.flank[side] |= unit.flanks
    if is_charging:
        fray.impetus[side] = max(fray.impetus[side], impetus_against(unit, foe, unit.flanks))
    unit.has_lance &= not is_charging
    if dice:
        boost = buy_boost(battle, tables, unit, reactions.melee_boost(battle, unit))
        key = key_for(battle, unit, purpose)
        hits, wounds = attack(tables.words, key, dice, needed, limited(needed + boost), save)
        lost = wound(battle, unit, foe, wounds)
        fray.wounds[side] += wounds
        count(battle.core, tables, Counter.HITS.value, side, hits)
        count(battle.core, tables, Counter.WOUNDS.value, side, wounds)
        values = boost, together(dice, needed, hits, wounds), together(lost, foe.standing, 0, 0), 0
        report(battle, tables, Happening.STRIKE, unit, unit.foe, values)


@inline
def result(battle: Battle, fray: Fray, side: int) -> int:
    numbers = battle.rules.numbers_bonus * (fray.bases[side] > fray.bases[1 - side])
    return fray.wounds[side] + fray.impetus[side] + numbers + battle.rules.flank_bonus * fray.flank[side]


@inline
def fight_round(battle: Battle, tables: Tables, purpose: int) -> bool:
    """All strike at once, and each learns its side's `lead`. False if there is nobody to fight."""
    is_fought = False
    for number in range(battle.rules.unit_count):
        unit = unit_at(battle, number)
        unit.lead, unit.last_foe = 0, unit.foe
        if unit.foe != NOBODY:
            is_fought, unit.keeper, fray = True, _keeper(battle, unit), unit.fray
            for side in range(2):
                fray.wounds[side] = fray.bases[side] = fray.impetus[side] = fray.flank[side] = 0
    if not is_fought:
        return False
    for place in range(battle.rules.unit_count):
        if in_turn(battle, place).foe != NOBODY:
            _strike(battle, tables, in_turn(battle, place), purpose)
    for number in range(battle.rules.unit_count):
        unit = unit_at(battle, number)
        if unit.foe != NOBODY:
            fray = unit_at(battle, unit.keeper).fray
            unit.lead = result(battle, fray, unit.side) - result(battle, fray, 1 - unit.side)
            unit.doings.is_charging, unit.doings.target = False, NOBODY
    return True


@kernel
def settle_round(battle: Battle, tables: Tables) -> None:
    """Each loser that still has a foe tests Morale, and falls back if it holds. One caught in flight runs on."""
    for place in range(battle.rules.unit_count):
        unit = in_turn(battle, place)
        if unit.foe != NOBODY and unit.spirit == Spirit.FLEEING:
            unit.must_flee = battle.has_routs = True
        elif unit.foe != NOBODY and unit.lead < 0:
            tally(battle, tables, unit, Counter.MELEES_LOST)
            report_deed(battle, tables, Happening.MELEE_LOST, unit, -unit.lead)
            take_morale_test(battle, tables, unit, min(-unit.lead, battle.rules.defeat_penalty))
            if is_steady(unit):
                fall_back(battle, tables, unit)


@kernel
def follow_up(battle: Battle, tables: Tables) -> None:
    for place in range(battle.rules.unit_count):
        unit = in_turn(battle, place)
        is_free = unit.lead > 0 and unit.foe == NOBODY and is_steady(unit)
        if is_free and unit_at(battle, unit.last_foe).is_present and reactions.would_pursue(battle, unit):
            pursue(battle, tables, unit, unit_at(battle, unit.last_foe))

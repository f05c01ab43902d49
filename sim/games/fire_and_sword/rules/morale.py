"""Morale tests: rallying, disorder and rout."""

from sim.dice.streams import derive, pick
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import Counter, Happening, Order, Spirit
from sim.games.fire_and_sword.rules.command import buy_boost, spend
from sim.games.fire_and_sword.rules.events import report, report_deed, tally
from sim.games.fire_and_sword.rules.rolls import Phase, Purpose, d10, key_for, limited, take_up_dice
from sim.games.fire_and_sword.state import Battle, Unit, is_steady, unit_at
from sim.jit import inline, kernel, unsigned


@inline
def morale_of(battle: Battle, unit: Unit) -> int:
    return unit.morale - battle.rules.half_strength_penalty * (2 * unit.standing <= unit.full_bases)


@inline
def failure(die: int, needed: int) -> int:
    """By how much a test is failed, or 0 if it is passed."""
    return 0 if die <= limited(needed) else max(die - needed, 1)


@inline
def _set_spirit(battle: Battle, unit: Unit, spirit: Spirit) -> None:
    unit.spirit = spirit
    battle.in_action[unsigned(unit.number)] = unit.fights & (spirit != Spirit.FLEEING)


@inline
def _roll_morale(battle: Battle, tables: Tables, unit: Unit, penalty: int, is_rally: bool) -> tuple[int, int, int]:
    """The die, the number needed, and the boost in that. A boost is bought before the roll."""
    needed = morale_of(battle, unit) - penalty
    boost = buy_boost(battle, tables, unit, reactions.morale_boost(battle, unit, needed, is_rally))
    unit.doings.tests += 1
    return d10(key_for(battle, unit, Purpose.MORALE.value), unit.doings.tests), needed + boost, boost


@inline
def take_morale_test(battle: Battle, tables: Tables, unit: Unit, penalty: int) -> bool:
    """A failure drops a unit one state, and a bad one routs it. It runs once all the tests of the moment are taken."""
    die, needed, boost = _roll_morale(battle, tables, unit, penalty, False)
    failed = failure(die, needed)
    if failed >= battle.rules.rout_margin or (failed and unit.spirit == Spirit.DISORGANISED):
        _set_spirit(battle, unit, Spirit.FLEEING)
        unit.order = Order.NONE.value
        unit.must_flee = battle.has_routs = True
        tally(battle, tables, unit, Counter.ROUTS)
    elif failed:
        _set_spirit(battle, unit, Spirit.DISORGANISED)
    report(battle, tables, Happening.MORALE, unit, NOBODY, (die, needed, boost, unit.spirit * (failed > 0)))
    return failed == 0


@inline
def may_rally(unit: Unit) -> bool:
    return unit.is_present and unit.spirit != Spirit.GOOD_ORDER and unit.foe == NOBODY


@inline
def rally(battle: Battle, tables: Tables, unit: Unit) -> None:
    """It costs a point from an officer within 20 cm. A failure does no further harm."""
    if not spend(battle, unit, 1):
        return
    take_up_dice(battle, Phase.ORDERS)
    die, needed, boost = _roll_morale(battle, tables, unit, 0, True)
    tally(battle, tables, unit, Counter.RALLIES_TRIED)
    if not failure(die, needed):
        _set_spirit(battle, unit, Spirit.GOOD_ORDER)
        tally(battle, tables, unit, Counter.RALLIES)
    report(battle, tables, Happening.RALLY, unit, NOBODY, (die, needed, boost, unit.spirit))


@kernel
def panic(battle: Battle, tables: Tables, side: int) -> None:
    """One of a surprised side's units, drawn by lot, is disorganised."""
    take_up_dice(battle, Phase.SET_UP)
    ours, candidates = battle.sides[side], 0
    for number in range(ours.first, ours.end):
        candidates += unit_at(battle, number).fights and is_steady(unit_at(battle, number))
    lot = pick(derive(battle.phase_dice, side), candidates)
    for number in range(ours.first, ours.end):
        unit = unit_at(battle, number)
        if unit.fights and is_steady(unit):
            if lot == 0:
                _set_spirit(battle, unit, Spirit.DISORGANISED)
                report_deed(battle, tables, Happening.PANIC, unit, 0)
            lot -= 1

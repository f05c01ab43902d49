"""Morale tests: rallying, disorder and rout."""

from sim.dice.streams import derive, pick
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import Counter, EventKind, MoraleState, Order
from sim.games.fire_and_sword.rules.events import log_event, log_value, tally
from sim.games.fire_and_sword.rules.order_points import buy_boost, spend
from sim.games.fire_and_sword.rules.rolls import Phase, Purpose, clamp_needed, d10, phase_key, roll_key, set_phase_key
from sim.games.fire_and_sword.state import Battle, Unit, is_active, unit_at
from sim.jit import inline, kernel, unsigned


@inline
def morale_of(battle: Battle, unit: Unit) -> int:
    return unit.morale - battle.settings.half_strength_penalty * (2 * unit.bases_left <= unit.full_bases)


@inline
def failure_margin(die: int, needed: int) -> int:
    """By how much a test is failed, or 0 if it is passed."""
    return 0 if die <= clamp_needed(needed) else max(die - needed, 1)


@inline
def _set_morale_state(battle: Battle, unit: Unit, morale_state: MoraleState) -> None:
    unit.morale_state = morale_state
    battle.active_fighters[unsigned(unit.number)] = unit.fights & (morale_state != MoraleState.FLEEING)


@inline
def _roll_morale(battle: Battle, tables: Tables, unit: Unit, penalty: int, is_rally: bool) -> tuple[int, int, int]:
    """The die, the number needed, and the boost included in that number. A boost is bought before the roll."""
    needed = morale_of(battle, unit) - penalty
    boost = buy_boost(battle, tables, unit, reactions.morale_boost(battle, unit, needed, is_rally))
    unit.turn_flags.tests += 1
    return d10(roll_key(battle, unit, Purpose.MORALE.value), unit.turn_flags.tests), needed + boost, boost


@inline
def take_morale_test(battle: Battle, tables: Tables, unit: Unit, penalty: int) -> bool:
    """True if passed. A failure drops a unit one state, and a bad one routs it. It runs in `resolve_routs`."""
    die, needed, boost = _roll_morale(battle, tables, unit, penalty, False)
    failed = failure_margin(die, needed)
    if failed >= battle.settings.rout_margin or (failed and unit.morale_state == MoraleState.DISORGANISED):
        _set_morale_state(battle, unit, MoraleState.FLEEING)
        unit.order = Order.NONE.value
        unit.must_flee = battle.has_routs = True
        tally(battle, tables, unit, Counter.ROUTS)
    elif failed:
        _set_morale_state(battle, unit, MoraleState.DISORGANISED)
    log_event(battle, tables, EventKind.MORALE, unit, NOBODY, (die, needed, boost, unit.morale_state * (failed > 0)))
    return failed == 0


@inline
def may_rally(unit: Unit) -> bool:
    return unit.is_present and unit.morale_state != MoraleState.GOOD_ORDER and unit.foe == NOBODY


@inline
def rally(battle: Battle, tables: Tables, unit: Unit) -> None:
    """A try costs a point from an officer within 20 cm. A failure does no further harm."""
    if not spend(battle, unit, 1):
        return
    set_phase_key(battle, Phase.ORDERS)
    die, needed, boost = _roll_morale(battle, tables, unit, 0, True)
    tally(battle, tables, unit, Counter.RALLIES_TRIED)
    if not failure_margin(die, needed):
        _set_morale_state(battle, unit, MoraleState.GOOD_ORDER)
        tally(battle, tables, unit, Counter.RALLIES)
    log_event(battle, tables, EventKind.RALLY, unit, NOBODY, (die, needed, boost, unit.morale_state))


@kernel
def panic(battle: Battle, tables: Tables, side: int) -> None:
    """One of a surprised side's units, drawn by lot, is disorganised."""
    set_phase_key(battle, Phase.SET_UP)
    ours, candidates = battle.sides[side], 0
    for number in range(ours.first, ours.end):
        candidates += unit_at(battle, number).fights and is_active(unit_at(battle, number))
    lot = pick(derive(phase_key(battle), side), candidates)
    for number in range(ours.first, ours.end):
        unit = unit_at(battle, number)
        if unit.fights and is_active(unit):
            if lot == 0:
                _set_morale_state(battle, unit, MoraleState.DISORGANISED)
                log_value(battle, tables, EventKind.PANIC, unit, 0)
            lot -= 1
